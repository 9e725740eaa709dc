#pragma once

#include "apps/viewer/panels/ui.hpp"
#include "render/devices.hpp"

namespace kiln::viewer {

/// The whole viewer. Members are destroyed in reverse order: the GL objects before the threads whose pictures they
/// hold, and those threads before the window that they wake.
class App {
public:
    App(const Options& options, const Settings& settings);

    /// Waits until there is a reason to draw, or a moment has passed, and draws if there is one.
    void step();
    /// Draws one frame. The benchmark reads its pixels back in `before_present`.
    void draw(const std::function<void()>& before_present = {});

    /// Whether the picture on screen was rendered for the current ViewSpec.
    bool up_to_date() const;

    Window window;
    OpenedDevice opened;
    ViewerState state;
    Display display;
    Ui ui;

private:
    void wait_for_picture();
    void submit(bool visible);

    Stopwatch since_change_; ///< Since a frame last changed the ViewSpec.
    int frames_owed_ = 0;    ///< Frames still to be drawn even if nothing more happens.
    u64 frames_drawn_ = 0;
};

/// If $KILN_VIEW_REPORT names a file, writes the viewer's state there for the tests, a name and a value a line.
void write_report(const App& app, bool at_rest);

} // namespace kiln::viewer
