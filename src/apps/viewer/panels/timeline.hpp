#pragma once
// The timeline under the picture, and the commands that go with it.

#include "apps/viewer/panels/ui.hpp"

namespace kiln::viewer {

/// In points; 0 while it is hidden.
float timeline_height(Ui& ui);
void draw_timeline(Ui& ui, const Rect& place);
/// Keeps the animation going, even while the panels are hidden, and draws the dialog for a video.
void run_player(Ui& ui);

void toggle_timeline(Ui& ui, int /*which*/);
void toggle_playing(Ui& ui, int /*which*/);
/// 0 steps on and 1 back.
void step_frame(Ui& ui, int which);
/// These pause the animation, so that the picture to export stands still and the export has the device to itself.
void ask_to_export_picture(Ui& ui, int /*which*/);
void ask_to_export_video(Ui& ui, int /*which*/);

} // namespace kiln::viewer
