#pragma once

#include "flame/flame.hpp"

#include <pugixml.hpp>

namespace kiln::flam3 {

/// Writes flames as XML the way that scripts expect from flam3, with every setting present and one element to a line.
/// Any thread may use a Printer.
class Printer {
public:
    /// Reads the variables flam27, intpalette, hexpalette and print_edit_depth. `extras` is XML attributes to add to
    /// each <flame>.
    explicit Printer(std::string_view extras = {});

    /// Returns the flame's XML, with `edit` in place of the flame's own <edit> elements.
    std::string operator()(Flame flame, pugi::xml_node edit = {}) const;

private:
    void add_palette(pugi::xml_node flame, const Palette& palette) const;

    bool for_flam27_, rounds_colours_, in_hex_;
    int edit_depth_;
    pugi::xml_document extras_;
};

} // namespace kiln::flam3
