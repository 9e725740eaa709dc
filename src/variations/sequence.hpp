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
};

/// A variation that is ready for apply_variation(). `values` holds the members of its struct.
struct PreparedVariation {
    const VariationType* type;
    Stage stage;
    std::vector<double> values;
};

struct VariationSequence {
    std::vector<PreparedVariation> operations; ///< The operations in running order. With none, the sum is 0.
    bool reads_z = false;                      ///< Whether x, y or the colour depend on z.
    bool writes_colour = false;
    bool remembers = false; ///< Whether XformState::memory must last from one use of the xform to the next.
    std::vector<std::string> warnings;
};

/// Takes `variations` in the file's order. Throws Error if one has the wrong number of parameters.
VariationSequence make_sequence(std::span<const Variation> variations, const Affine<double>& affine,
                                const SequenceOptions& options);

} // namespace kiln
