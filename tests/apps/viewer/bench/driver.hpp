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
    /// Drags to and fro for two seconds, and calls `each_frame`, if there is one, as part of every frame.
    void measure_dragging(std::string_view what, Position from, const std::function<void()>& each_frame = {});
    /// Measures `trials` changes, each during another render.
    void measure_latency(std::string_view what, int trials, const std::function<void(int)>& cause);
    void take_back_edits();

    /// Saves into $KILN_SCREENSHOTS, if that is set, once the picture is refined.
    void save_screenshot(const std::string& name);

    App app;
    ViewerState& state = app.state;
};

/// The parts of the benchmark.
void measure_viewing(Driver& driver);
void measure_editing(Driver& driver);
void measure_breeding(Driver& driver);
void measure_working(Driver& driver);

} // namespace kiln::viewer
