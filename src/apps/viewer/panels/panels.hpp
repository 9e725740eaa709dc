#pragma once
// What the files of this folder offer each other. Tabs and docks need no entry here: see AddPanel.

#include "apps/viewer/panels/ui.hpp"

namespace kiln::viewer {

extern const Dialog open_second_dialog, rename_dialog;
extern const Dialog open_dialog, open_palettes_dialog, open_picture_dialog, save_as_dialog, export_picture_dialog,
    export_flames_dialog, export_video_dialog, keys_dialog, lab_dialog;

void run_shortcut(Ui& ui, const KeyPress& pressed);
void draw_menus(Ui& ui);
/// Draws the items of the Pack menu, which a list of flames offers too.
void draw_pack_menu(Ui& ui);

/// Shows the thumbnails, and hides the sidebar if it leaves no room for this many lists.
void show_flame_lists(Ui& ui, int lists);
void toggle_flame_lists(Ui& ui);
// The next commands act on ViewerState::active_pack().
void start_flame_search(Ui& ui);
/// Marks all the flames that the list's search finds.
void mark_listed_flames(Ui& ui);
void copy_flames(Ui& ui);
void paste_flames(Ui& ui);
void copy_to_other_pack(Ui& ui);

/// Opens a flame, a palette pack or a picture to take colours from, as the file's extension says.
void open_dropped(Ui& ui, const std::filesystem::path& path);
/// Saves the document, asking for a name if it needs one, and asking before it overwrites another program's changes.
void save(Ui& ui);
/// Opens the dialog for any question about quitting or unsaved edits that the state is waiting on.
void ask_pending_question(Ui& ui);

/// Words a time as roughly as an estimate deserves, such as "about 3 min".
std::string rough_duration(double seconds);
/// What is being exported, and how much is left; empty if nothing is.
std::string export_status(const Exporter& exporter);
/// Draws the running export's progress bar and buttons.
void draw_export_controls(Ui& ui);

void draw_canvas(Ui& ui);
/// Draws the messages at the top of the viewport, and returns where they end.
double draw_messages(Ui& ui);
/// Draws the labels and the legend of a comparison, from `top` down.
void draw_comparison(Ui& ui, double top);
/// The running mode's work since its kernel last changed, from which its speed is taken.
Throughput current_throughput(const LiveStatus& status);
void draw_plots(const ModeStatistics& statistics);

/// Draws the grid over the viewport from `top` down, if it is shown. Returns whether it is.
bool draw_breeding_grid(Ui& ui, double top);
void toggle_breeding_grid(Ui& ui);
void make_random_flame(Ui& ui);

/// Copies the selected xforms to the clipboard, or adds those that it holds to the flame.
void copy_xforms(Ui& ui);
void paste_xforms(Ui& ui);

bool triangles_are_shown(const Ui& ui);

void open_palette_pack(Ui& ui, const std::filesystem::path& path);
void take_palette_from_picture(Ui& ui, const std::filesystem::path& path);

} // namespace kiln::viewer
