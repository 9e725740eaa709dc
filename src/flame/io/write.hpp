#pragma once

#include "flame/flame.hpp"

#include <span>
#include <string>

namespace kiln {

/// Where programs name a setting differently, such as `symmetry` and `color_speed`: whose names to write.
enum class Spellings { all, flam3 };

/// One <flame> element that reads back with the same numbers, the same look and all that Kiln kept unread.
/// Flames that are the same give the same text.
std::string to_xml(const Flame& flame, Spellings spellings = Spellings::all);

/// A pack: the flames inside <flames>.
std::string to_xml(std::span<const Flame> flames);

/// The flame as a shared picture may carry it: with its credit, but without notes, edit history or file paths.
Flame without_private_text(Flame flame);

/// The attributes that name the flame's artist and licence.
std::vector<Attribute> credit_of(const Flame& flame);

} // namespace kiln
