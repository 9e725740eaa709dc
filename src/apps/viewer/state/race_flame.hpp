#pragma once

#include "flame/flame.hpp"

namespace kiln::viewer {

/// A flame on which the updates that `+=` loses are plain to see. Its samples crowd into few bins, and its gamma is
/// low, so a bin that loses updates is much darker.
Flame race_flame();

/// The histogram's resolution for race_flame(), as in ViewSpec. Larger bins are hit by more threads at once.
inline constexpr double race_resolution = 0.25;
/// The quality for race_flame() on a GPU. A low one has too few orbits to keep the threads busy, so they would not
/// race.
inline constexpr double race_gpu_quality = 50'000;

} // namespace kiln::viewer
