#pragma once
// What the panels that edit a flame offer each other.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"
#include "flame/editing/controls.hpp"
#include "flame/editing/triangle.hpp"

namespace kiln::viewer {

/// Draws a group of the flame's controls. Those of an xform edit all the selected xforms.
void draw_controls(Ui& ui, editing::ControlGroup group);
/// Draws the group under a heading that folds it away. Draws nothing if the look has none of its controls.
void draw_control_section(Ui& ui, const char* title, editing::ControlGroup group, bool starts_open = false);
/// Draws a button that makes this look the flame's own, as an edit.
void draw_look_button(Ui& ui, const char* label, Look look);

struct CanvasOptions {
    editing::AffineSlot slot;      ///< The affine of the selected xforms that is edited.
    bool shows_others = true;      ///< Whether the triangles of the xforms that are not selected are shown.
    std::optional<Position> pivot; ///< The point that steps turn and scale about; empty for each corner O.
    bool orbits = false;           ///< Whether a plain drag in the Frame tab turns the 3D camera.
};

/// The affine that is edited. It is one of the plane xy unless the look has the other planes.
editing::AffineSlot edited_slot(Ui& ui);
/// Draws the triangles over the last item, which must be the picture. Returns whether one has taken the mouse.
bool handle_triangles(Ui& ui);
/// Zooms out from the frame until every triangle is in view.
void show_whole_triangles(Ui& ui);

void draw_xform_buttons(ViewerState& state);
void draw_transform(Ui& ui);
/// Draws the typed steps that rotate, move, scale and flip the selected triangles, and sets CanvasOptions::pivot.
void draw_steps(Ui& ui);
void draw_variations(Ui& ui);
/// Draws the list of all variations as a popup, and returns the one chosen. The previews show it in place of the
/// selected xform's variation at the index `replaced`, or else added to that xform.
std::optional<Variation> choose_variation(Ui& ui, bool open, std::optional<std::size_t> replaced = {});
/// Edits the xform that the Xforms tab shows, and not the others that are selected.
void edit_xform(Ui& ui, const std::string& what, const std::function<void(Xform&)>& change);

/// Draws nothing for a flame of one layer.
void draw_layer_chooser(ViewerState& state);
/// Says which of the controls below are overruled by these motion curves, if any are.
void draw_curve_note(ViewerState& state, const std::vector<MotionCurve>& curves);
void draw_tone_curves(Ui& ui);

void draw_palette_browser(Ui& ui);
extern const Dialog save_palettes_dialog;

} // namespace kiln::viewer
