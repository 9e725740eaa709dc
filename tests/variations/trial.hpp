#pragma once
// Runs variations at each precision and on each device, so that one test body serves them all.

#include "variations/sequence.hpp"
#include "variations/trial_kernel.hpp"

#include <array>
#include <string>
#include <vector>

namespace kiln::test {

enum class Arithmetic { host_double, host_float, gpu_float };
inline constexpr Arithmetic all_arithmetics[] = {Arithmetic::host_double, Arithmetic::host_float,
                                                 Arithmetic::gpu_float};

inline std::string name_of(Arithmetic arithmetic) { return std::array{"Double", "Float", "Gpu"}[int(arithmetic)]; }

inline constexpr SequenceOptions apophysis{Dialect::apophysis}, fractorium{Dialect::fractorium},
    jwildfire{Dialect::jwildfire};

struct Trial {
    VariationSequence sequence;
    double x = 0, y = 0, z = 0, colour = 0;
    u32 draws = 1;
    std::vector<double> variates; ///< These variates are drawn first, before seeded ones.
    Summary summary = Summary::means;
};

/// Why this machine cannot run trials in that arithmetic; empty if it can.
std::string why_unavailable(Arithmetic arithmetic);

std::vector<Moments> run_trials(Arithmetic arithmetic, std::span<const Trial> trials);

/// One form of every variation that the dialect's program has, with its default parameters.
std::vector<Variation> plain_forms(Dialect dialect, double weight);

/// Reads attributes in the form "julian=0.5 julian_power=3". As in JWildfire's files, texts are hexadecimal.
std::vector<Variation> variations_from(const std::string& attributes, Dialect dialect);

/// Options with all that variations may ask for. Entry k of the palette is (k, 255 - k, k^2 / 256).
SequenceOptions complete_options(Dialect dialect, bool preserves_z = false);

VariationSequence sequence_from(const std::string& attributes, const SequenceOptions& options = {},
                                const Affine<double>& affine = {});

} // namespace kiln::test
