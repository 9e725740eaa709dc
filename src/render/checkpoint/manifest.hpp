#pragma once
// What a checkpoint says about its totals.

#include "image/image.hpp"
#include "render/checkpoint/coverage.hpp"
#include "sampling/plan.hpp"

#include <set>

namespace kiln {

/// One of `count` equal and disjoint parts of a render's samples, counted from 0.
struct Share {
    static constexpr u32 most = 65'536;

    u32 index = 0, count = 1;

    SampleRange of(u64 samples) const {
        const auto cut = [&](u64 part) { return samples / count * part + samples % count * part / count; };
        return {cut(index), cut(index + 1)};
    }
    bool operator==(const Share&) const = default;
};

struct Manifest {
    Flame flame; ///< As rendered. Its quality is the one that was asked for.
    Look look = Look::flam3;
    SampleOptions sampling; ///< The seed to go on with, the frame, the jitter, and a precision that is not automatic.
    Share share;
    HistogramFormat format;
    std::set<std::string> makers; ///< A maker_of() for everything that has added samples.
    std::vector<Coverage> passes;
    bool transparent = false; ///< How the picture was asked for, like `depth`.
    Depth depth = Depth::eight;
    double seconds_left = 0; ///< The time that a render by time alone still had when it was saved.
};

double samples_per_quality(const Flame& flame, Look look);

/// That of the samples that there are.
double quality_held(const Manifest& manifest);

/// Whether the first manifest lists every sample that the second does.
bool includes(const Manifest& more, const Manifest& less);

/// Samples give the same bits whenever this text is the same, unless it names float bins.
std::string maker_of(const std::string& kind_of_device, bool float_bins);

/// A sentence for the user if there is more than one maker; otherwise empty.
std::string mixed_makers(const Manifest& manifest);

/// Why the totals of the two cannot be added, as a clause such as "the flames differ"; empty if they can.
/// Tone, filters, names, qualities and seeds may differ.
std::string mismatch(const Manifest& a, const Manifest& b);

} // namespace kiln
