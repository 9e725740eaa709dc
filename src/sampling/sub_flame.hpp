#pragma once

#include <string>
#include <vector>

namespace kiln {

/// The number of points that stand for a sub-flame.
inline constexpr std::size_t sub_flame_points = std::size_t(1) << 21;

/// The FlameSampler of the variations that hold a flame: a table of SubFlamePoints, the same for the same text. Throws
/// Error if the flame cannot be drawn, or if it holds too many sub-flames in turn.
std::vector<float> sample_sub_flame(const std::string& text);

} // namespace kiln
