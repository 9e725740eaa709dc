#pragma once

#include "picture/device.hpp"

namespace kiln::viewer {

/// The flame with its centre and scale set so that nearly all of its samples fall in its frame, as a few small
/// renders find them. Throws Error if it draws nothing.
Flame fit_to_frame(Device& device, Flame flame, Look look);

} // namespace kiln::viewer
