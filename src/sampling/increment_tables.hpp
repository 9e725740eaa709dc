#pragma once
// Builds the tables that increment_of() reads.

#include "accumulation/bins.hpp"
#include "sampling/components.hpp"

#include <cmath>
#include <optional>
#include <span>
#include <vector>

namespace kiln {

/// How a colour coordinate finds its place in a palette.
struct PaletteLookup {
    /// The position is the colour coordinate times `scale`, plus `bias`, plus a uniform variate up to `spread`.
    double scale = 0, bias = 0, spread = 0;
    u32 last_position = 0;
    double wrap_below = -HUGE_VAL; ///< Positions up to this take the last colour.
    double positions_per_entry = 1;
};

PaletteLookup lookup_of(const Layer& layer, Look look);

/// The palette as bytes. Each position is stored several times, rounded at evenly spaced thresholds, and a sample
/// picks one at random: so sums have 2 to 4 more bits of precision than a byte.
struct ColourTable : PaletteLookup {
    std::vector<u32> entries; ///< colour_code_count of them.
    u32 dither_mask = 0;
    u32 dithers = 1;
    double full_colour = 1, full_alpha = 1; ///< What a byte of 255 stands for.
    bool has_alpha = false;                 ///< Whether alpha varies or differs from 1.
};

ColourTable make_colour_table(const Flame& flame, Look look);

/// The table for a palette that changes while the shutter is open. It holds one of `pages` in place of each dither.
/// Every page has the length of the flame's palette.
ColourTable make_colour_table(const Flame& flame, Look look, std::vector<Palette> pages);

/// The table of the codes that rgb_code() gives, whose last step stands for `full_level`.
ColourTable make_rgb_table(double full_level);

/// The colour at an index that need not be whole. The palette is taken to go on with a black entry.
Rgba colour_at(const Palette& palette, double index);

/// Xforms of equal visibility share a class. Class 0 is invisible.
struct WeightTable {
    std::vector<u32> class_of_xform;
    std::vector<u32> weights;   ///< By class, up to full_weight.
    double full_visibility = 1; ///< What full_weight stands for.
    bool thins = false;         ///< See StepFeatures::thins.
};

/// Components that plot RGB all get the same weights, since they plot each step in full or not at all.
WeightTable make_weight_table(const Component& component, Look look, bool plots_rgb);

/// How much an xform's samples weigh. It is empty for an xform that is never chosen, which should not cost a class.
std::optional<double> visibility_of(const Xform& xform, Look look);

WeightTable make_weight_table(std::span<const std::optional<double>> visibilities);

} // namespace kiln
