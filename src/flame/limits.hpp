#pragma once
// Kiln refuses input beyond these limits, which docs/files.md lists.

#include <cstddef>

namespace kiln::limits {

inline constexpr std::size_t file_bytes = std::size_t(1) << 30;
inline constexpr std::size_t inflated_bytes = std::size_t(256) << 20; ///< The sum over the files of one archive.
inline constexpr std::size_t archive_files = 100'000;
inline constexpr std::size_t flames = 1'000'000;
inline constexpr std::size_t nesting = 10'000;
inline constexpr std::size_t layers = 256;
inline constexpr std::size_t xforms = 2048;      ///< The limit for all of a flame's layers together.
inline constexpr std::size_t final_xforms = 100; ///< The limit for one layer.
inline constexpr int sub_flame_depth = 4;
inline constexpr std::size_t variations = 1024; ///< The limit for one xform.
inline constexpr std::size_t palette_entries = 65'536;
inline constexpr std::size_t curve_points = 1024;
inline constexpr std::size_t spline_points = 65'536;
inline constexpr std::size_t curve_parents = 16; ///< The longest chain of parents of one motion curve.
inline constexpr int blur_length = 1000;
inline constexpr int picture_side = 65'536;
inline constexpr int supersample = 16;
inline constexpr int passes = 10'000;
inline constexpr int orbit_steps = 1'000'000'000;
inline constexpr double radius = 100;           ///< In pixels, for the filter, the density estimator and post blur.
inline constexpr int radial_filter_cells = 129; ///< The width of the jwildfire look's filter, whose cost is its square.
inline constexpr double samples = 1e18;

} // namespace kiln::limits
