#pragma once
// The entries of the panels that change and save the flame.

#include "viewer/panels/ui.hpp"

namespace kiln::viewer {

/// By its extension: a flame, a palette pack, or a picture to take colours from.
void open_dropped(Ui& ui, const std::filesystem::path& path);

/// Asks for a name if it needs one, and before overwriting another program's changes.
void save(Ui& ui);
void draw_save_dialogs(Ui& ui);

} // namespace kiln::viewer
