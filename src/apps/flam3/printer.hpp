#pragma once

#include "flame/flame.hpp"

#include <pugixml.hpp>

namespace kiln::flam3 {

/// Spells flames as scripts expect them from flam3: every setting named, and one element to a line.
/// Any thread may use it.
class Printer {
public:
    /// Reads flam27, intpalette, hexpalette and print_edit_depth. `extras` are attributes for each <flame>, as XML.
    explicit Printer(std::string_view extras = {});

    /// An `edit` element takes the place of the flame's own.
    std::string operator()(Flame flame, pugi::xml_node edit = {}) const;

private:
    void add_palette(pugi::xml_node flame, const Palette& palette) const;

    bool for_flam27_, rounds_colours_, in_hex_;
    int edit_depth_;
    pugi::xml_document extras_;
};

} // namespace kiln::flam3
