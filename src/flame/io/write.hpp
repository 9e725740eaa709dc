#pragma once

#include "flame/flame.hpp"

#include <span>
#include <string>

namespace kiln {

/// Whose names to write where programs name a setting differently, as with `symmetry` and `color_speed`.
enum class Spellings {
    all,   ///< Enough names for flam3, Apophysis, Fractorium and JWildfire to read the setting.
    flam3, ///< Only the usual name, which is flam3's where flam3 has the setting.
    own    ///< The name in the flame's own program; `all` for a flame of flam3 or Kiln.
};

/// One <flame> element that reads back with the same numbers, the same look and all that Kiln kept unread.
/// Equal flames give the same text.
std::string to_xml(const Flame& flame, Spellings spellings = Spellings::all);

/// A pack: the flames inside <flames>.
std::string to_xml(std::span<const Flame> flames);

/// The flame as a shared picture may carry it: with its credit, but without notes, edit history or file paths.
Flame without_private_text(Flame flame);

/// The attributes that name the flame's artist and licence.
std::vector<Attribute> credit_of(const Flame& flame);

} // namespace kiln
