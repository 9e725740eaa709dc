#pragma once
// Kiln's library, which docs/library.md describes. This header and those that it includes are installed, so they may
// need nothing but the standard library.

#include "render/movie.hpp"

namespace kiln {

/// Such as "0.1.0".
std::string_view version();

} // namespace kiln
