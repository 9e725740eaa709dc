#pragma once

#include "flame/flame.hpp"

#include <span>
#include <string>

namespace kiln {

/// One <flame> element that reads back with the same numbers, the same look and all that Kiln kept unread.
std::string to_xml(const Flame& flame);

/// A pack: the flames inside <flames>.
std::string to_xml(std::span<const Flame> flames);

} // namespace kiln
