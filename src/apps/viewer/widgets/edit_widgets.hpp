#pragma once
// The pieces that only the editing panels use.

#include "apps/viewer/widgets/widgets.hpp"
#include "flame/flame.hpp"

namespace kiln::viewer {

/// What tells an xform from the others. The final xform comes last.
ImU32 colour_of_xform(const Flame& flame, std::size_t xform);
std::string label_of_xform(const Flame& flame, std::size_t xform);

ImU32 opaque(const Rgba& colour);
void draw_palette(const Palette& palette, ImVec2 corner, ImVec2 size);

struct RowButton {
    const char *label, *help;
    bool enabled = true, lit = false;
};

/// Buttons that share the panel's width. Returns the one clicked, if any.
std::optional<std::size_t> button_row(std::initializer_list<RowButton> buttons);

/// A square one with no face until the pointer is on it.
bool quiet_button(const char* label, std::string_view help);

} // namespace kiln::viewer
