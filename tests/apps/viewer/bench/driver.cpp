#include "apps/viewer/bench/driver.hpp"

#include "image/writer.hpp"
#include "render/measure.hpp"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdio>

namespace kiln::viewer {
namespace {

constexpr double patience_seconds = 20, dragging_seconds = 2;

/// Reads back what has been drawn and not yet presented.
Image capture(int width, int height) {
    const std::size_t row_bytes = 4 * std::size_t(width);
    Image image{width, height, std::vector<u8>(row_bytes * height)};
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
    for (int row = 0; row < height / 2; ++row) {
        u8* upper = &image.rgba[row * row_bytes];
        std::swap_ranges(upper, upper + row_bytes, &image.rgba[(height - 1 - row) * row_bytes]);
    }
    for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) image.rgba[alpha] = 255;
    return image;
}

} // namespace

void print_row(std::string_view what, const std::string& found) {
    fmt::print("{:<34}{}\n", what, found);
    std::fflush(stdout);
}

void print_times(std::string_view what, const std::vector<double>& seconds) {
    const Spread spread = spread_of(seconds);
    print_row(what, fmt::format("median {:.1f} ms, slowest {:.1f} ms, of {}", 1000 * spread.median,
                                1000 * spread.highest, seconds.size()));
}

Driver::Driver(const Options& options) : app(options, Settings{.window_width = 1920, .window_height = 1080}) {
    state.documents.disable_recovery();
    app.window.wait_for_vertical_blank(false);
    await("the first picture", [&] { return app.up_to_date() && !state.thumbnails.busy(); });
}

void Driver::await(std::string_view what, const std::function<bool()>& done) {
    const Stopwatch watch;
    Window::wake();
    do {
        app.step();
        const std::string error = state.messages.error + state.status().error;
        if (!error.empty()) throw make_error("while waiting for {}: {}", what, error);
        if (watch.seconds() > patience_seconds) throw make_error("{} took over {} s", what, patience_seconds);
    } while (!done());
}

void Driver::pause(double seconds) {
    const Stopwatch watch;
    await("a pause", [&] { return !app.window.has_input() && watch.seconds() > seconds; });
}

double Driver::time_to_screen(const std::function<void()>& cause) {
    const ViewSpec before = state.spec();
    const Stopwatch watch;
    cause();
    await("a new picture", [&] { return state.spec() != before && app.up_to_date(); });
    return watch.seconds();
}

void Driver::press(int key) {
    app.window.on_key(key, 0, GLFW_PRESS, 0);
    app.window.on_key(key, 0, GLFW_RELEASE, 0);
}

void Driver::mouse_down(Position pixel) {
    app.window.on_pointer(pixel);
    app.window.on_button(GLFW_MOUSE_BUTTON_LEFT, true);
    pause(0);
}

void Driver::mouse_up() {
    app.window.on_button(GLFW_MOUSE_BUTTON_LEFT, false);
    pause(0);
}

Position Driver::find(const std::string& name) {
    await(name + " to come into view", [&] { return named_items().contains(name); });
    return named_items()[name];
}

void Driver::measure_dragging(std::string_view what, Position from, const std::function<void()>& each_frame) {
    mouse_down(from);
    const u64 restarts_before = state.status().restarts;
    std::vector<double> frames, samples;
    const Stopwatch watch;
    while (watch.seconds() < dragging_seconds) {
        const Stopwatch frame;
        const double along = double(std::abs(int(frames.size() + 25) % 100 - 50) - 25);
        app.window.on_pointer(from + Position{2 * along, along});
        if (each_frame) each_frame();
        app.step();
        frames.push_back(frame.seconds());
        if (const LivePicture* shown = app.display.picture())
            samples.push_back(double(shown->statistics[0].iterations) / shown->spec.width / shown->spec.height);
    }
    const double seconds = watch.seconds();
    print_row(what,
              fmt::format("{:.0f} frames/s (slowest {:.1f} ms), {:.0f} new renders/s, median {:.3g} samples/pixel",
                          double(frames.size()) / seconds, 1000 * spread_of(frames).highest,
                          double(state.status().restarts - restarts_before) / seconds, spread_of(samples).median));
    app.window.on_pointer(from);
    mouse_up();
}

void Driver::measure_latency(std::string_view what, int trials, const std::function<void(int)>& cause) {
    std::vector<double> times;
    for (int trial = 0; trial < trials; ++trial) {
        pause();
        times.push_back(time_to_screen([&] { cause(trial); }));
    }
    print_times(what, times);
}

void Driver::take_back_edits() {
    while (!state.document().to_undo().name.empty()) state.undo();
    pause();
}

void Driver::save_screenshot(const std::string& name) {
    const char* folder = std::getenv("KILN_SCREENSHOTS");
    if (!folder) return;
    await("a refined picture", [&] {
        const LivePicture* frame = app.display.picture();
        return app.up_to_date() && !frame->draft && (frame->finished || frame->statistics[0].iterate_seconds > 0.5);
    });
    Image image;
    for (int frame = 0; frame < 4; ++frame) app.draw([&] { image = capture(state.spec().width, state.spec().height); });
    std::filesystem::create_directories(folder);
    write_image(std::filesystem::path(folder) / (name + ".png"), image);
}

} // namespace kiln::viewer
