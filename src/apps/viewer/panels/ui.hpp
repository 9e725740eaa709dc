#pragma once
// What the panels share, and each panel's entry. Panels draw the session and keep no copy of it.

#include "apps/viewer/state/viewer_state.hpp"
#include "apps/viewer/widgets/widgets.hpp"
#include "apps/viewer/window/display.hpp"
#include "apps/viewer/window/window.hpp"

#include <typeindex>

namespace kiln::viewer {

enum class Dialog {
    none,
    open,
    open_palettes,
    open_picture,
    save_as,
    unsaved,
    overwrite,
    stop_export,
    export_picture,
    export_video,
    keys,
    lab
};

struct Ui {
    ViewerState& state;
    Window& window;
    const Display& display;

    Rect viewport;          ///< What the panels leave of the window.
    std::string why_no_gpu; ///< Empty unless a GPU was hoped for and the viewer started on the CPU.
    double frame_seconds = 0;
    bool picture_only = false; ///< Only the picture.
    Dialog dialog = Dialog::none;
    std::size_t experiment = 0; ///< The one that the Lab window shows.
    std::map<std::type_index, std::shared_ptr<void>> states;

    /// What a panel remembers between frames, in a type of its own. It is made when first asked for.
    template <class State> State& local() {
        std::shared_ptr<void>& slot = states[typeid(State)];
        if (!slot) slot = std::make_shared<State>();
        return *static_cast<State*>(slot.get());
    }
};

/// Lays the window out, acts on the frame's input and draws every panel.
void draw_ui(Ui& ui, const FrameInput& input);

void run_shortcut(Ui& ui, const KeyPress& pressed);
/// A button for each menu, in a row.
void draw_menus(Ui& ui);

/// Between the window and the plane of the document's flame.
ViewCamera document_camera(const Ui& ui);

void draw_canvas(Ui& ui);
/// `top` is where the messages end.
void draw_comparison(Ui& ui, double top);
void draw_toolbar(Ui& ui, const Rect& place);
void draw_flame_list(Ui& ui, const Rect& place);
void draw_accumulation_panel(Ui& ui);
void draw_plots(const ModeStatistics& mode_statistics);
void draw_picture_panel(Ui& ui);
/// Returns where those at the top of the viewport end.
double draw_messages(Ui& ui);

void draw_open_dialog(Ui& ui);
void draw_export_dialog(Ui& ui);
void draw_key_list(Ui& ui);
void draw_lab_dialog(Ui& ui);

} // namespace kiln::viewer
