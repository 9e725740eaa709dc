#pragma once

#include "util/kernel/portable.hpp"

namespace kiln {

/// When a variation acts: on the input of the sum, as a term of it, or on its result.
enum class Stage : u8 { pre, regular, post };

} // namespace kiln
