#pragma once
// The pieces that panels are made of. Text given to these is drawn as it is, so it may be the user's.

#include "apps/viewer/rendering/camera.hpp"
#include "apps/viewer/widgets/number_fields.hpp"
#include "apps/viewer/window/theme.hpp"

#include <map>
#include <span>
#include <string>

namespace kiln::viewer {

inline ImVec2 to_imgui(Position position) { return {float(position.x), float(position.y)}; }
inline Position from_imgui(ImVec2 position) { return {position.x, position.y}; }

/// The flags for a panel in which Tab steps through the fields while one is being typed, and is otherwise a shortcut.
ImGuiWindowFlags tab_key_flags();
/// Begins a fixed panel; end it with ImGui::End().
void begin_panel(const char* id, const Rect& place, ImGuiWindowFlags flags = 0);
/// The same for one that takes the size of its contents, with the point `pivot` of it (0 to 1 each way) at `anchor`.
void begin_floating_panel(const char* id, Position anchor, ImVec2 pivot, ImGuiWindowFlags flags = 0);
/// Begins a modal dialog. If it returns true, end it with ImGui::EndPopup().
bool begin_dialog(const char* title, bool open, float width);
/// Begins a menu below a point, or the last item, opening it if `clicked`. If it returns true, end it with end_menu().
bool begin_menu(const char* id, bool clicked, std::optional<ImVec2> below = {});
void end_menu();
/// Cancel and `action`, at the right of the last item. Returns whether the one clicked, if any, was the action.
std::optional<bool> dialog_buttons(const char* action);

void text(std::string_view words, Font face = Font::body, ImU32 tint = colour::text);
/// Wrapped at `width` pixels, or at the panel's edge.
void paragraph(std::string_view words, Font face = Font::small, ImU32 tint = colour::muted, float width = 0);
/// Against the right edge of the panel or the table's cell.
void text_at_right(std::string_view words, Font face = Font::body, ImU32 tint = colour::text);
/// Anywhere, without taking part in the layout; cut short with an ellipsis if wider than `width`.
void text_at(ImVec2 corner, std::string_view words, Font face, ImU32 tint, float width = FLT_MAX);
float width_of(std::string_view words, Font face = Font::body);
void heading(std::string_view words);
/// For the last item.
void tooltip(std::string_view words);

bool button(const char* label, float width = 0);
bool primary_button(const char* label, float width = 0);
/// A row of buttons of which one is lit. Returns the one clicked, if any. With no width, each fits its label.
std::optional<std::size_t> segments(std::span<const char* const> labels, std::optional<std::size_t> lit,
                                    float width = 0);

/// Starts a row with its label, leaving the rest for the next item, and returns an id for that.
std::string field(const char* label, std::string_view help = {});

/// The middles of the named items in view this frame, so that tests can click on them.
std::map<std::string, Position>& named_items();
/// Names the last item.
void name_item(const std::string& name);

} // namespace kiln::viewer
