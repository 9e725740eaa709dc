#pragma once
// The widgets that only the editing panels use.

#include "apps/viewer/widgets/widgets.hpp"
#include "flame/flame.hpp"

namespace kiln::viewer {

/// The colour and the label that identify an xform. The final xform's index follows the others.
ImU32 colour_of_xform(const Layer& layer, std::size_t xform);
std::string label_of_xform(const Layer& layer, std::size_t xform);

/// Draws a labelled row for a colour, and returns whether the colour has changed.
bool colour_field(const char* label, Rgb& colour);

/// Draws a labelled row with a check box or with a line of text, and returns whether the value has changed.
bool check_field(const char* label, bool& value, std::string_view help = {});
bool text_field(const char* label, std::string& value, const char* hint = "");
/// Draws two numbers that share the rest of the row, and returns whether either has changed.
bool number_pair(const std::array<std::string, 2>& names, double& first, double& second, double speed,
                 double minimum = -DBL_MAX);

/// Draws a heading that a click opens and closes, and returns whether it is open.
bool section(const char* title, bool starts_open = true);

ImU32 opaque(const Rgba& colour);
void draw_palette(const Palette& palette, ImVec2 corner, ImVec2 size);

struct RowButton {
    const char *label, *help;
    bool enabled = true, selected = false;
};

/// Draws buttons that share the panel's width, and returns the one clicked.
std::optional<std::size_t> button_row(std::initializer_list<RowButton> buttons);

/// Draws a small button that has no background until the pointer is on it.
bool quiet_button(const char* label, std::string_view help);

} // namespace kiln::viewer
