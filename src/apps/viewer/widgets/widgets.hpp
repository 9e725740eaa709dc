#pragma once
// The widgets that panels are made of. They draw text as it is, with no formatting, so it may be the user's.

#include "apps/viewer/rendering/camera.hpp"
#include "apps/viewer/widgets/number_fields.hpp"
#include "apps/viewer/window/theme.hpp"

#include <functional>
#include <map>
#include <span>
#include <string>

namespace kiln::viewer {

inline ImVec2 to_imgui(Position position) { return {float(position.x), float(position.y)}; }
inline Position from_imgui(ImVec2 position) { return {position.x, position.y}; }

inline constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
/// The flags for a panel in which Tab steps through the fields while one is being typed, and is otherwise a shortcut.
ImGuiWindowFlags tab_key_flags();
/// Begins a fixed panel; end it with ImGui::End().
void begin_panel(const char* id, const Rect& place, ImGuiWindowFlags flags = 0);
/// Begins a panel that takes the size of its contents, with its point `pivot` (0 to 1 each way) at `anchor`.
void begin_floating_panel(const char* id, Position anchor, ImVec2 pivot, ImGuiWindowFlags flags = 0);
/// Opens and begins a modal dialog. If this returns true, end the dialog with ImGui::EndPopup().
bool begin_dialog(const char* title, float width);
/// Begins a menu below a point or the last item, and opens it if `clicked`. If this returns true, call end_menu().
bool begin_menu(const char* id, bool clicked, std::optional<ImVec2> below = {});
void end_menu();
/// Draws Cancel and `action` to the right of the last item. Returns true if the action was clicked, false for Cancel.
std::optional<bool> dialog_buttons(const char* action);

void text(std::string_view words, Font face = Font::body, ImU32 tint = colour::text);
/// Draws text that wraps at `width` pixels, or at the panel's edge.
void paragraph(std::string_view words, Font face = Font::small, ImU32 tint = colour::muted, float width = 0);
/// Draws text against the right edge of the panel or the table's cell.
void text_at_right(std::string_view words, Font face = Font::body, ImU32 tint = colour::text);
/// Draws text outside the layout, cut short with an ellipsis if it is wider than `width`.
void text_at(ImVec2 corner, std::string_view words, Font face, ImU32 tint, float width = FLT_MAX);
float width_of(std::string_view words, Font face = Font::body);
void heading(std::string_view words);
/// Gives the last item a tooltip.
void tooltip(std::string_view words);

/// Draws a line, in dashes about `dash` pixels long unless that is 0.
void draw_line(ImVec2 from, ImVec2 to, ImU32 tint, float thickness, float dash = 0);

bool button(const char* label, float width = 0);
bool primary_button(const char* label, float width = 0);
/// Draws a row of buttons of which one is selected, and returns the one clicked. With no width, each fits its label.
std::optional<std::size_t> segments(std::span<const char* const> labels, std::optional<std::size_t> selected,
                                    float width = 0);

/// Draws a labelled row with a drop-down list, and returns the entry that was chosen.
std::optional<std::size_t> drop_down(const char* label, std::span<const std::string> entries, std::size_t selected,
                                     std::string_view help = {});

/// Calls `draw_row` for just those of a long list's rows that are in view. A `row_height` of -1 is measured.
void draw_visible_rows(std::size_t count, float row_height, const std::function<void(std::size_t)>& draw_row);

/// Starts a row with a label, and returns an ImGui id for the item that fills the rest of the row.
std::string field(const char* label, std::string_view help = {});

/// The middles of the named items that are in view on this frame, so that tests can click on them.
std::map<std::string, Position>& named_items();
/// Adds the last item to named_items().
void name_item(const std::string& name);

} // namespace kiln::viewer
