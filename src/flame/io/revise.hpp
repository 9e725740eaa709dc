#pragma once
// Saving an edited flame into the text that it was read from.

#include "flame/flame.hpp"

#include <string_view>

namespace kiln {

/// The bytes of one <flame> element, changed as little as possible so that they read as `flame`. `time` is the time
/// that the element inherits if it states none. If small changes cannot do it, as when the flame has other layers, the
/// whole element is rewritten.
std::string revised(std::string_view bytes, const std::string& encoding, double time, const Flame& flame);

} // namespace kiln
