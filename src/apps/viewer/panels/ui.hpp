#pragma once
// What all panels share, and how a panel joins the window. Panels draw the ViewerState and keep no copy of it.

#include "apps/viewer/state/viewer_state.hpp"
#include "apps/viewer/widgets/widgets.hpp"
#include "apps/viewer/window/display.hpp"
#include "apps/viewer/window/window.hpp"

#include <typeindex>

namespace kiln::viewer {

struct Ui;

inline constexpr float sidebar_width = 348;
/// The space between docks, and round them, in points.
inline constexpr float dock_gap = 10;

/// A modal dialog. It is open while Ui::dialog points to it.
struct Dialog {
    const char* title;
    float width; ///< In points.
    void (*draw)(Ui&);
};

/// A tab of the Create workspace's sidebar.
struct SidebarTab {
    const char* name;
    int row, column; ///< Row 0 has the tabs that edit the flame, and row 1 those that render it.
    void (*draw)(Ui&);
};

/// A panel along one side of the viewport, which shrinks to make room for it.
struct Dock {
    enum class Side { top, status, right, left, bottom };

    Side side;               ///< Docks take their room in the order of their sides. `status` is below all others.
    float (*thickness)(Ui&); ///< In pixels; 0 hides the dock. Ui::viewport is the room that is still free.
    void (*draw)(Ui&, const Rect& place);
};

/// Defining one of these at file scope adds a panel to the window.
struct AddPanel {
    explicit AddPanel(const SidebarTab& tab);
    explicit AddPanel(const Dock& dock);
};

struct Ui {
    ViewerState& state;
    Window& window;
    const Display& display;

    Rect viewport;          ///< The part of the window that the docks leave free.
    std::string why_no_gpu; ///< Empty unless the viewer looked for a GPU and started on the CPU.
    double frame_seconds = 0;
    bool picture_only = false; ///< Whether all docks are hidden.
    const Dialog* dialog = nullptr;
    std::map<std::type_index, std::shared_ptr<void>> locals;

    /// What a panel remembers between frames, in a type of its own. It is made on first use.
    template <class Local> Local& local() {
        std::shared_ptr<void>& slot = locals[typeid(Local)];
        if (!slot) slot = std::make_shared<Local>();
        return *static_cast<Local*>(slot.get());
    }

    bool shows_tab(std::string_view name) const {
        return !picture_only && state.settings.show_sidebar && state.settings.sidebar_tab == name;
    }
    void show_tab(std::string_view name);
};

/// Fills the rest of a panel with a region whose scroll bar is in the panel's margin; end it with ImGui::EndChild().
void begin_scrolling_contents(const char* id);

/// Acts on the frame's input, lays the window out and draws every panel.
void draw_ui(Ui& ui, const FrameInput& input);

} // namespace kiln::viewer
