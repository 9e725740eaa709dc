#pragma once
// The patterns that the variations dla_wf and snowflake_wf grow before they draw. Both give a table of GrownPoints.

#include <vector>

namespace kiln {

/// Diffusion-limited aggregation on a grid with `size` cells a side, until `particles` have stuck. Throws Error if that
/// would take more than a few seconds.
std::vector<float> grow_aggregate(double size, double particles, double seed);

struct SnowflakeSettings {
    double size, steps, seed;
    double background, noise; ///< The cells start at `background`, give or take `noise`.
    double freeze_speed, diffusion_speed, asymmetry;
    double threshold; ///< Cells above this level are drawn.
};

/// Reiter's automaton on a hexagonal grid. Throws Error if it would take more than a few seconds.
std::vector<float> grow_snowflake(const SnowflakeSettings& settings);

} // namespace kiln
