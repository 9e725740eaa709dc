#pragma once
// Runs the real viewer for the measurements, which hand its window their own events.

#include "apps/viewer/app.hpp"

namespace kiln::viewer {

void print_row(std::string_view what, const std::string& found);
/// Prints the median and the slowest.
void print_times(std::string_view what, const std::vector<double>& seconds);

class Driver {
public:
    /// Returns with the first picture on screen.
    explicit Driver(const Options& options);

    /// Runs the viewer until `done`. Throws Error if the viewer shows an error, or if it takes far too long.
    void await(std::string_view what, const std::function<bool()>& done);
    /// Lets a render get under way, for the next change to interrupt.
    void pause(double seconds = 0.03);
    /// The seconds from an input to a picture rendered for it being on screen.
    double time_to_screen(const std::function<void()>& cause);

    void press(int key);
    /// These two work the left button.
    void mouse_down(Position pixel);
    void mouse_up();
    /// The middle of a named item.
    Position find(const std::string& name);
    /// Drags to and fro for two seconds.
    void measure_dragging(std::string_view what, Position from);

    /// Saves into $KILN_SCREENSHOTS, if that is set, once the picture is refined.
    void save_screenshot(const std::string& name);

    App app;
    ViewerState& state = app.state;
};

/// The parts of the benchmark.
void measure_viewing(Driver& driver);
void measure_editing(Driver& driver);
void measure_breeding(Driver& driver);

} // namespace kiln::viewer
