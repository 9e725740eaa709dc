#pragma once
// The entries of the panels that change and save the flame.

#include "apps/viewer/panels/ui.hpp"

namespace kiln::viewer {

struct TriangleOptions {
    bool post = false;  ///< Which of the selected xform's two is edited.
    bool others = true; ///< Whether the other xforms' are shown.
};

void draw_xforms_panel(Ui& ui);
void draw_xform_buttons(ViewerState& state);
void draw_variations(Ui& ui);
void draw_xaos_panel(Ui& ui);
/// These change the selected xform.
void edit_xform(Ui& ui, const std::string& what, const std::function<void(Xform&)>& change);
void set_affine(Ui& ui, const std::string& what, const Affine<double>& affine);

bool triangles_are_shown(const Ui& ui);
/// Draws them over the last item, which is the picture. Returns whether they have taken the mouse.
bool handle_triangles(Ui& ui);
/// Zooms the view out from the frame until every triangle is in it.
void show_whole_triangles(Ui& ui);

void draw_colour_panel(Ui& ui);
void draw_palette_browser(Ui& ui);
void open_palette_pack(Ui& ui, const std::filesystem::path& path);
void take_palette_from_picture(Ui& ui, const std::filesystem::path& path);

/// By its extension: a flame, a palette pack, or a picture to take colours from.
void open_dropped(Ui& ui, const std::filesystem::path& path);

/// Asks for a name if it needs one, and before overwriting another program's changes.
void save(Ui& ui);
void draw_save_dialogs(Ui& ui);

} // namespace kiln::viewer
