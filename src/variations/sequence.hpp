#pragma once
// Turns an xform's variations, as a file lists them, into the operations that a back end runs.

#include "variations/catalog.hpp"

namespace kiln {

struct SequenceOptions {
    Dialect dialect = Dialect::flam3;
    /// Whether the file is from before `linear` carried z: it is not Fractorium's, and has no `new_linear`.
    bool implies_flatten = false;
    /// False if nothing in the flame reads z, which lets operations on z alone be left out.
    bool keeps_depth = true;
    bool preserves_z = false;       ///< JWildfire's preserve_z; see trait::flat.
    std::span<const float> palette; ///< See VariationInputs.
    FlameSampler sample_flame = nullptr;
};

/// A variation that is ready for apply_variation().
struct PreparedVariation {
    const VariationType* type;
    Placement placement;
    std::vector<double> values; ///< The members of the variation's struct.
    SharedTable table;
    u32 memory_size; ///< The number of Reals that must last from one step to the next.
};

struct VariationSequence {
    std::vector<PreparedVariation> operations; ///< The operations in running order. With none, the sum is 0.
    std::vector<std::string> warnings;

    /// Whether any operation has any of these traits.
    bool has(u32 traits) const {
        return std::ranges::any_of(operations, [&](const PreparedVariation& step) { return step.type->has(traits); });
    }
};

/// Takes `variations` in the file's order. Throws Error if Kiln cannot draw one with its parameters.
VariationSequence make_sequence(std::span<const Variation> variations, const Affine<double>& affine,
                                const SequenceOptions& options);

} // namespace kiln
