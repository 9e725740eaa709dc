#pragma once
// What the panels share, and each panel's entry. Panels draw the session and keep no copy of it.

#include "viewer/live/session.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/window/display.hpp"
#include "viewer/window/window.hpp"

namespace kiln::viewer {

enum class Dialog { none, open, export_picture, keys, lab };

struct OpenForm {
    struct Entry {
        std::string name;
        bool is_folder;
    };
    std::filesystem::path folder;
    std::vector<Entry> entries;
    std::string typed, problem;
    bool all_files = false;
};

struct ExportForm {
    std::string path, problem;
    std::array<int, 2> size{};
    double quality = 0;
    int supersample = 1;
    bool transparent = false;
};

struct FlameList {
    struct Tile {
        std::shared_ptr<const Thumbnail> thumbnail;
        std::unique_ptr<Texture> texture;
    };
    std::map<std::size_t, Tile> tiles; ///< Those in view.
    u64 scrolled_to = 0;               ///< The subject that was last brought into view.
};

struct Ui {
    Session& session;
    Window& window;
    const Display& display;

    Rect stage; ///< What the panels leave of the window.
    double frame_seconds = 0;
    bool bare = false; ///< Only the picture.
    Dialog dialog = Dialog::none;
    OpenForm open_form;
    ExportForm export_form;
    FlameList flame_list;
    std::size_t experiment = 0; ///< The one that the Lab window shows.
};

/// Lays the window out, acts on the frame's input and draws every panel.
void draw_ui(Ui& ui, const FrameInput& input);

void run_shortcut(Ui& ui, const KeyEvent& pressed);

void draw_canvas(Ui& ui);
/// `top` is where the messages end.
void draw_comparison(Ui& ui, double top);
void draw_toolbar(Ui& ui, const Rect& place);
void draw_flame_list(Ui& ui, const Rect& place);
void draw_accumulation_panel(Ui& ui);
void draw_plots(const Figures& figures);
void draw_picture_panel(Ui& ui);
/// Returns where those at the top of the stage end.
double draw_messages(Ui& ui);

/// Where the file dialogs begin.
std::filesystem::path starting_folder(const Session& session);
/// What a path typed into one of them means.
std::filesystem::path typed_path(const std::string& typed, const std::filesystem::path& folder);

void draw_open_dialog(Ui& ui);
void draw_export_dialog(Ui& ui);
void draw_key_list(Ui& ui);
void draw_lab_window(Ui& ui);

} // namespace kiln::viewer
