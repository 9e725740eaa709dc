#pragma once

#include "flame/flame.hpp"

namespace kiln {

/// Throws InputError, with the file and line, if the flame cannot be rendered or is past one of flame/limits.hpp.
/// What is in `unsupported` is left to the caller.
void validate(const Flame& flame);

} // namespace kiln
