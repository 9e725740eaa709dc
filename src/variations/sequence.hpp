#pragma once
// From an xform's variations as a file lists them to the operations that a back end runs.

#include "variations/catalog.hpp"
#include "variations/variation.hpp"

namespace kiln {

struct SequenceOptions {
    Dialect dialect = Dialect::flam3;
    /// The file is from before `linear` carried z: not Fractorium's, and without `new_linear`.
    bool implies_flatten = false;
    /// False if nothing in the flame reads z, which lets operations on z alone be left out.
    bool keeps_depth = true;
};

/// For apply_variation(): the members of the type's struct, and the stage to run it at.
struct PreparedVariation {
    const VariationType* type;
    Stage stage;
    std::vector<double> values;
};

struct VariationSequence {
    std::vector<PreparedVariation> operations; ///< In the order to run them. With none, the xform's sum is 0.
    bool reads_z = false;                      ///< Whether x, y or the colour depend on z.
    bool writes_colour = false;
    bool remembers = false; ///< Whether XformState::memory must last from one use of the xform to the next.
    std::vector<std::string> warnings;
};

/// `variations` are in file order.
VariationSequence make_sequence(std::span<const Variation> variations, const Affine<double>& affine,
                                const SequenceOptions& options);

} // namespace kiln
