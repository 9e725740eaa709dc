#pragma once
// Colours and weights under motion blur. Bins are summed long after their samples' times are forgotten, so one table
// has to serve the whole shutter. It is cut into up to 16 slices, each with the mean palette and opacities of its time.

#include "sampling/increment_tables.hpp"

namespace kiln {

/// The orbits that follow one time sample, as shares of the shutter's.
struct ShutterSpan {
    double middle, share;
};

class ShutterTables {
public:
    /// `flame` is the picture's own, and must outlive this.
    ShutterTables(const Flame& flame, Look look);

    /// Takes in the next time sample.
    void add(const Flame& moved, const ShutterSpan& span);

    struct Result {
        ColourTable colours;
        WeightTable weights; ///< Has a class for each xform in each slice.
        std::size_t pages, slices;

        u32 colour_page(const ShutterSpan& span) const;
        std::vector<u32> weight_classes(const ShutterSpan& span, std::size_t xform_count) const;
    };
    Result finish() const;

private:
    struct MeanVisibility {
        std::optional<double> mean;
        double share = 0;
    };
    /// By slice and xform.
    using Slicing = std::vector<std::vector<MeanVisibility>>;

    const Flame& flame_;
    Look look_;
    /// Fewer slices are better than losing the tiled mode, up to a point, so three ways to cut are kept.
    std::array<Slicing, 3> slicings_{Slicing(16), Slicing(8), Slicing(4)};
    std::size_t max_xforms_ = 0;
    bool palette_changes_ = false;
    std::vector<Palette> page_sums_;
    std::vector<double> page_shares_;
};

} // namespace kiln
