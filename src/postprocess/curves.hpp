#pragma once

#include "flame/look.hpp"

#include <vector>

namespace kiln {

inline constexpr int curve_steps = 4096;

/// For red, green and blue in turn, the overall curve and then the channel's own at `curve_steps + 1` even steps from
/// 0 to 1. Empty if the curves change nothing.
std::vector<float> tabulate_curves(const Curves& curves, CurveKind kind);

} // namespace kiln
