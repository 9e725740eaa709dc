#pragma once
// Builds the tables that amounts_of() reads.

#include "engine/bins.hpp"
#include "engine/look.hpp"

#include <vector>

namespace kiln {

/// The palette as bytes. Each position is stored several times, rounded at evenly spaced thresholds, and a sample
/// picks one at random: so sums have 2 to 4 more bits of precision than a byte.
struct ColourTable {
    std::vector<u32> entries; ///< colour_code_count of them.
    /// The position is the colour coordinate times `scale`, plus `bias`, plus a uniform variate up to `spread`.
    double scale = 0, bias = 0, spread = 0;
    u32 last_position = 0;
    double wrap_below = 0;
    u32 dither_mask = 0;
    double full_colour = 1, full_alpha = 1; ///< What a byte of 255 stands for.
    bool has_alpha = false;                 ///< Whether alpha varies or differs from 1.
};

ColourTable make_colour_table(const Flame& flame, Look look);

/// Xforms of equal visibility share a class. Class 0 is invisible.
struct WeightTable {
    std::vector<u32> class_of_xform;
    std::vector<u32> weights;   ///< By class, up to full_weight.
    double full_visibility = 1; ///< What full_weight stands for.
};

WeightTable make_weight_table(const Flame& flame, Look look);

} // namespace kiln
