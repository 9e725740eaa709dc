#pragma once

#include "flame/flame.hpp"

namespace kiln {

/// Throws InputError, with the file and line, if the flame cannot be rendered or is past one of flame/limits.hpp.
/// The caller decides what to do about what is unsupported.
void validate(const Flame& flame);

} // namespace kiln
