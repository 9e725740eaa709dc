#pragma once
// Kiln's library, which docs/library.md describes. This header and those that it includes are installed, so they may
// need nothing but the standard library.

#include "breeding/breeding.hpp"
#include "flame/animation/interpolate.hpp"
#include "flame/editing/affines.hpp"
#include "flame/editing/by_name.hpp"
#include "flame/editing/transfer.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/gradient.hpp"
#include "flame/io/pack.hpp"
#include "flame/io/palette_pack.hpp"
#include "flame/settings.hpp"
#include "flame/validate.hpp"
#include "render/movie.hpp"

namespace kiln {

/// Such as "0.1.0".
std::string_view version();

} // namespace kiln
