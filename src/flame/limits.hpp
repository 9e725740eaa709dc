#pragma once
// Kiln refuses input beyond these limits, which docs/files.md lists.

#include <cstddef>

namespace kiln::limits {

inline constexpr std::size_t file_bytes = std::size_t(1) << 30;
inline constexpr std::size_t inflated_bytes = std::size_t(256) << 20; ///< The sum over the files of one archive.
inline constexpr std::size_t archive_files = 100'000;
inline constexpr std::size_t flames = 1'000'000;
inline constexpr std::size_t nesting = 10'000;
inline constexpr std::size_t xforms = 2048;
inline constexpr std::size_t variations = 1024; ///< The limit for one xform.
inline constexpr std::size_t palette_entries = 65'536;
inline constexpr std::size_t curve_points = 1024;
inline constexpr int picture_side = 65'536;
inline constexpr int supersample = 16;
inline constexpr int passes = 10'000;
inline constexpr int orbit_steps = 1'000'000'000;
inline constexpr double radius = 100; ///< In pixels, for the filter and for the density estimator.
inline constexpr double samples = 1e18;

} // namespace kiln::limits
