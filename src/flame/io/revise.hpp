#pragma once
// Saving an edited flame into the text that it was read from.

#include "flame/flame.hpp"

#include <string_view>

namespace kiln {

/// The bytes of one flame's element, changed no more than it takes for them to read as `flame`. `time` is what the
/// element's time is if it states none. Where no such change exists, as for a flame with other layers, the element is
/// written anew.
std::string revised(std::string_view bytes, const std::string& encoding, double time, const Flame& flame);

} // namespace kiln
