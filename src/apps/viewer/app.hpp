#pragma once

#include "apps/viewer/panels/ui.hpp"
#include "render/devices.hpp"

namespace kiln::viewer {

/// The viewer put together. Members go in reverse order: GL objects before the threads whose frames they hold, and
/// those before the window they wake.
class App {
public:
    App(const Options& options, const Settings& settings);

    /// Waits until there is a reason to draw, or a moment has passed, and draws if there is one.
    void step();
    /// `capture` receives the frame's pixels.
    void draw(Image* capture = nullptr);

    /// Whether what is on screen is of the scene as it now stands.
    bool up_to_date() const;

    Window window;
    OpenedDevice opened;
    ViewerState state;
    Display display;
    Ui ui;

private:
    void submit(bool visible);

    int frames_owed_ = 0;
    u64 frames_drawn_ = 0;
};

/// If $KILN_VIEW_REPORT names a file, writes the viewer's state there for the tests, a name and a value a line.
void write_report(const App& app, u64 frames_drawn, bool at_rest);

} // namespace kiln::viewer
