#pragma once
// Colours and weights under motion blur. Bins are summed long after their samples' times are forgotten, so one table
// has to serve the whole shutter. It is cut into up to 16 slices, each with the mean palette and opacities of its time.

#include "engine/amount_tables.hpp"

namespace kiln {

class ShutterTables {
public:
    /// `flame` is the picture's own, and must outlive this.
    ShutterTables(const Flame& flame, Look look, u64 orbit_count);

    /// Takes in the next instant.
    void add(const Flame& moved, u64 first_orbit, u64 orbit_count);

    struct Result {
        ColourTable colours;
        WeightTable weights;
        std::vector<u32> colour_pages;         ///< By instant.
        std::vector<std::vector<u32>> classes; ///< By instant and xform.
    };
    Result finish() const;

private:
    struct Seen {
        double place, share; ///< Of the shutter's orbits: where its middle is, and how many it has.
        std::vector<std::optional<double>> visibilities;
    };

    void sort_into_classes(Result& result, u32 slices) const;

    const Flame& flame_;
    Look look_;
    double orbit_count_;
    std::vector<Seen> seen_;
    std::size_t most_xforms_ = 0;
    bool palette_changes_ = false;
    std::vector<Palette> page_sums_;
    std::vector<double> page_shares_;
};

} // namespace kiln
