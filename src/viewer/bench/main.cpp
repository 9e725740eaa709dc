// Measures how the viewer feels, by running the real one and putting events into its input queue.

#include "image/encode.hpp"
#include "render/measure.hpp"
#include "viewer/model/wording.hpp"
#include "viewer/window/app.hpp"
#include "viewer/window/command_line.hpp"

#ifdef KILN_HAS_CUDA
#include "cuda/resources.hpp"
#endif

#include <GLFW/glfw3.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

namespace kiln::viewer {
namespace {

constexpr double patience_seconds = 20, refining_seconds = 2, dragging_seconds = 2;
constexpr double most_cycling_seconds = 60;
constexpr int latency_trials = 25, cycles = 1000, warm_up_cycles = 20;

void print_row(std::string_view what, const std::string& found) {
    fmt::print("{:<34}{}\n", what, found);
    std::fflush(stdout);
}

struct Memory {
    double host = 0, gpu = 0; ///< In MiB. The GPU's is that of all programs, OpenGL's share included.
};

Memory memory_in_use([[maybe_unused]] Backend backend) {
    constexpr double mebibyte = 1 << 20;
    double pages = 0, resident_pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> resident_pages;
    Memory memory{resident_pages * double(sysconf(_SC_PAGESIZE)) / mebibyte};
#ifdef KILN_HAS_CUDA
    if (backend == Backend::cuda) {
        std::size_t free = 0, total = 0;
        cuda::check(cudaMemGetInfo(&free, &total), "measuring its memory");
        memory.gpu = double(total - free) / mebibyte;
    }
#endif
    return memory;
}

class Benchmark {
public:
    explicit Benchmark(const Options& options) : app_(options, Settings{.window_width = 1920, .window_height = 1080}) {}

    void run() {
        app_.window.wait_for_vertical_blank(false);
        await("the first picture", [&] { return app_.up_to_date() && !session_.thumbnails.busy(); });
        size_ = app_.window.size();
        print_row("Device", session_.device().name());
        print_row("OpenGL", app_.window.gl_renderer());
        print_row("Flame", fmt::format("{} at {}x{}", session_.document().name(session_.document().index()), size_[0],
                                       size_[1]));
        print_path();

        measure_modes();
        take_screenshots();
        measure_refining();
        session_.quality() = greatest_quality;
        measure_dragging();
        measure_latency("Mode switch to screen", [&](int trial) { switch_mode(trial); });
        measure_latency("Camera move to screen",
                        [&](int trial) { app_.window.input.push(WheelEvent{trial % 2 ? -1.0 : 1.0}); });
        measure_memory();
        print_path();
    }

private:
    void print_path() const {
        print_row("Path to the screen",
                  app_.display.through_host() ? "through the host: " + app_.display.why_through_host() : "interop");
    }

    void await(std::string_view what, const std::function<bool()>& done) {
        const Stopwatch watch;
        Window::wake();
        do {
            app_.step();
            const std::string error = session_.error() + session_.status().error;
            if (!error.empty()) throw Error("while waiting for {}: {}", what, error);
            if (watch.seconds() > patience_seconds) throw Error("{} took over {} s", what, patience_seconds);
        } while (!done());
    }

    /// The seconds from an input to a picture rendered for it being on screen.
    double time_to_screen(const std::function<void()>& cause) {
        const Scene before = session_.scene();
        const Stopwatch watch;
        cause();
        await("a new picture", [&] { return session_.scene() != before && app_.up_to_date(); });
        return watch.seconds();
    }

    /// Starts from the first of the modes, which auto is not.
    void switch_mode(int trial) {
        const int key = GLFW_KEY_1 + trial % int(mode_choices.size());
        app_.window.input.push(KeyEvent{key});
        app_.window.input.push(KeyEvent{.key = key, .down = false});
    }

    void measure_modes() {
        session_.set_mode(Mode::automatic);
        session_.measure_all_modes();
        await("measuring all modes", [&] { return !session_.measuring(); });
        const Figures figures = session_.status().figures;
        auto_rate_ = figures.of(Mode::automatic).value_or(ModeRecord{}).pace.iteration_rate();
        for (const ModeChoice& choice : mode_choices)
            if (const auto& record = figures.of(choice.mode))
                print_row(name_of(choice.mode),
                          fmt::format("{} iterations/s, {} lost", abbreviated(record->pace.iteration_rate()),
                                      percentage(Tally::of(record->total).lost_share())));
    }

    /// Both times are the wall clock's, from asking to having the finished picture.
    void measure_refining() {
        session_.quality() =
            std::clamp(auto_rate_ * refining_seconds / size_[0] / size_[1], least_quality, greatest_quality);
        const Stopwatch in_viewer;
        await("a finished picture", [&] { return app_.up_to_date() && app_.display.frame()->finished; });
        const double viewer_seconds = in_viewer.seconds();

        Studio studio(session_.device());
        const RenderSettings settings{.look = session_.scene().look,
                                      .accumulation = {.specialise = Specialise::always}};
        const Flame flame = preview_flame(session_.scene());
        Flame warm_up = flame;
        warm_up.quality /= 10;
        studio.render(warm_up, settings);
        const Stopwatch headless;
        studio.render(flame, settings);
        const double headless_seconds = headless.seconds();

        const auto iterations = double(app_.display.frame()->statistics[0].iterations);
        print_row("Throughput while refining",
                  fmt::format("{} iterations/s, {:.0f}% of headless ({})", abbreviated(iterations / viewer_seconds),
                              100 * headless_seconds / viewer_seconds, abbreviated(iterations / headless_seconds)));
    }

    void take_screenshots() {
        const char* folder = std::getenv("KILN_SCREENSHOTS");
        if (!folder) return;
        std::filesystem::create_directories(folder);
        const auto save = [&](const std::string& name) {
            await("a refined picture", [&] {
                const Frame* frame = app_.display.frame();
                return app_.up_to_date() && !frame->draft &&
                       (frame->finished || frame->statistics[0].iterate_seconds > 0.5);
            });
            Image image;
            for (int frame = 0; frame < 4; ++frame) app_.draw(&image);
            write_image(std::filesystem::path(folder) / (name + ".png"), image);
        };
        save("viewer");
        session_.show_race();
        save("viewer-split");
        session_.set_view(View::difference);
        save("viewer-difference");
        session_.set_view(View::loss);
        app_.window.input.push(MoveEvent{app_.ui.stage.centre()});
        await("a pixel's counts", [&] { return session_.status().probed.has_value(); });
        save("viewer-loss");
        session_.set_view(View::picture);
        session_.set_mode(Mode::automatic);
        await("the single view", [&] { return app_.up_to_date(); });
    }

    void measure_dragging() {
        InputQueue& input = app_.window.input;
        const Position centre = app_.ui.stage.centre();
        input.push(MoveEvent{centre});
        input.push(ButtonEvent{GLFW_MOUSE_BUTTON_LEFT});
        await("the drag to start", [&] { return input.empty(); });

        const u64 restarts_before = session_.status().restarts;
        std::vector<double> frames;
        const Stopwatch watch;
        while (watch.seconds() < dragging_seconds) {
            const Stopwatch frame;
            const double along = double(std::abs(int(frames.size() + 25) % 100 - 50) - 25);
            input.push(MoveEvent{centre + Position{2 * along, along}});
            app_.step();
            frames.push_back(frame.seconds());
        }
        const double seconds = watch.seconds();
        print_row("Dragging", fmt::format("{:.0f} frames/s (slowest {:.1f} ms), {:.0f} new renders/s",
                                          double(frames.size()) / seconds, 1000 * spread_of(frames).highest,
                                          double(session_.status().restarts - restarts_before) / seconds));
        input.push(MoveEvent{centre});
        input.push(ButtonEvent{.button = GLFW_MOUSE_BUTTON_LEFT, .down = false});
    }

    void measure_latency(std::string_view what, const std::function<void(int)>& cause) {
        std::vector<double> times;
        for (int trial = 0; trial < latency_trials; ++trial) {
            // Each change interrupts a render that is under way.
            const Stopwatch pause;
            await("a pause", [&] { return app_.window.input.empty() && pause.seconds() > 0.03; });
            times.push_back(time_to_screen([&] { cause(trial); }));
        }
        const Spread spread = spread_of(times);
        print_row(what, fmt::format("median {:.1f} ms, slowest {:.1f} ms, of {}", 1000 * spread.median,
                                    1000 * spread.highest, times.size()));
    }

    /// Every twentieth is to the full size, which is where memory is read.
    void cycle(int index) {
        const bool full = index % warm_up_cycles == warm_up_cycles - 1;
        const std::array size = full ? size_
                                     : std::array{std::min(size_[0], least_window_width + index * 37 % 200),
                                                  std::min(size_[1], least_window_height + index * 23 % 150)};
        app_.window.resize(size[0], size[1]);
        session_.set_mode(mode_choices.at(std::size_t(index) % mode_choices.size()).mode);
        await("a resized picture", [&] {
            return std::array{session_.scene().width, session_.scene().height} == size && app_.up_to_date();
        });
    }

    void measure_memory() {
        const Backend backend = session_.device().backend();
        for (int index = 0; index < warm_up_cycles; ++index) cycle(index);
        std::vector<Memory> readings{memory_in_use(backend)};
        const Stopwatch watch;
        int done = 0;
        while (done < cycles && watch.seconds() < most_cycling_seconds) {
            for (int index = 0; index < warm_up_cycles; ++index) cycle(done++);
            readings.push_back(memory_in_use(backend));
        }
        print_row("Mode switches, each with a resize", fmt::format("{} in {:.1f} s", done, watch.seconds()));
        const auto print_memory = [&](std::string_view what, double Memory::*part) {
            print_row(what, fmt::format("{:.0f} MiB before, {:.0f} half way, {:.0f} after", readings.front().*part,
                                        readings[readings.size() / 2].*part, readings.back().*part));
        };
        print_memory("Host memory", &Memory::host);
        if (backend == Backend::cuda) print_memory("GPU memory", &Memory::gpu);
    }

    App app_;
    Session& session_ = app_.session;
    std::array<int, 2> size_{};
    double auto_rate_ = 0;
};

} // namespace
} // namespace kiln::viewer

int main(int argc, char** argv) {
    using namespace kiln::viewer;
    return run_with_options(argc, argv, "kiln-view-bench",
                            "Measures the viewer. Saves screenshots in $KILN_SCREENSHOTS, if that is set.",
                            [](const Options& options) { Benchmark(options).run(); });
}
