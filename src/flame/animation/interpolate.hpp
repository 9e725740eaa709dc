#pragma once

#include "flame/flame.hpp"

namespace kiln {

/// The blend of two flames that is `from` where `x` is 0 and `to` where it is 1. `stagger`, from 0 to 1, is how far the
/// xforms move one after another instead of together. The result needs whatever either flame needs and Kiln lacks.
/// Throws Error for a flame that is not valid.
Flame interpolate(const Flame& from, const Flame& to, double x, double stagger = 0);

} // namespace kiln
