// How quickly the picture refines and follows the camera and the mode, and whether memory grows.

#include "apps/viewer/bench/driver.hpp"
#include "apps/viewer/state/statistics_text.hpp"
#include "render/measure.hpp"

#ifdef KILN_HAS_CUDA
#include "backends/cuda/resources.hpp"
#endif

#include <GLFW/glfw3.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace kiln::viewer {
namespace {

constexpr double refining_seconds = 2;
constexpr double max_cycling_seconds = 60;
constexpr int latency_trials = 25, cycles = 1000, warm_up_cycles = 20;

struct Memory {
    double host = 0, gpu = 0; ///< In MiB. The GPU's figure covers all programs, and OpenGL.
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
    explicit Benchmark(Driver& driver) : driver_(driver) {}

    void run() {
        measure_modes();
        take_screenshots();
        measure_refining();
        state_.quality() = max_quality;
        driver_.measure_dragging("Dragging", app_.ui.viewport.centre());
        // The trials start from atomic, so that the first one is a change from auto.
        driver_.measure_latency("Mode switch to screen", latency_trials,
                                [&](int trial) { driver_.press(GLFW_KEY_1 + trial % int(mode_choices.size())); });
        driver_.measure_latency("Camera move to screen", latency_trials,
                                [&](int trial) { app_.window.on_wheel(trial % 2 ? -1.0 : 1.0); });
        measure_memory();
    }

private:
    void measure_modes() {
        state_.set_mode(Mode::automatic);
        state_.measure_all_modes();
        driver_.await("measuring all modes", [&] { return !state_.measuring(); });
        const ModeStatistics mode_statistics = state_.status().mode_statistics;
        auto_rate_ = mode_statistics.of(Mode::automatic).value_or(ModeRecord{}).throughput.iteration_rate();
        for (const ModeChoice& choice : mode_choices)
            if (const auto& record = mode_statistics.of(choice.mode))
                print_row(name_of(choice.mode),
                          fmt::format("{} iterations/s, {} lost", abbreviated(record->throughput.iteration_rate()),
                                      percentage(Throughput::of(record->total).lost_fraction())));
    }

    /// Both times are the wall clock's, from asking to having the finished picture.
    void measure_refining() {
        state_.quality() = std::clamp(auto_rate_ * refining_seconds / size_[0] / size_[1], min_quality, max_quality);
        const Stopwatch in_viewer;
        driver_.await("a finished picture", [&] { return app_.up_to_date() && app_.display.picture()->finished; });
        const double viewer_seconds = in_viewer.seconds();

        Renderer renderer(state_.device());
        ViewSpec spec = state_.spec();
        spec.options.specialise = Specialise::always;
        const RenderJob job = make_live_job(spec);
        spec.options.quality /= 10;
        renderer.render(make_live_job(spec));
        const Stopwatch headless;
        renderer.render(job);
        const double headless_seconds = headless.seconds();

        const auto iterations = double(app_.display.picture()->statistics[0].iterations);
        print_row("Throughput while refining",
                  fmt::format("{} iterations/s, {:.0f}% of headless ({})", abbreviated(iterations / viewer_seconds),
                              100 * headless_seconds / viewer_seconds, abbreviated(iterations / headless_seconds)));
    }

    void take_screenshots() {
        driver_.save_screenshot("viewer");
        state_.show_race();
        driver_.save_screenshot("viewer-split");
        state_.set_comparison(Comparison::difference);
        driver_.save_screenshot("viewer-difference");
        state_.set_comparison(Comparison::loss);
        app_.window.on_pointer(app_.ui.viewport.centre());
        driver_.await("a pixel's counts", [&] { return state_.status().probed.has_value(); });
        driver_.save_screenshot("viewer-loss");
        state_.set_comparison(Comparison::none);
        state_.set_mode(Mode::automatic);
        driver_.await("the single view", [&] { return app_.up_to_date(); });
    }

    /// Switches the mode and resizes. Every twentieth resize is to the full size, at which memory is read.
    void cycle(int index) {
        const bool full = index % warm_up_cycles == warm_up_cycles - 1;
        const std::array size = full ? size_
                                     : std::array{std::min(size_[0], min_window_width + index * 37 % 200),
                                                  std::min(size_[1], min_window_height + index * 23 % 150)};
        glfwSetWindowSize(glfwGetCurrentContext(), size[0], size[1]);
        state_.set_mode(mode_choices.at(std::size_t(index) % mode_choices.size()).mode);
        driver_.await("a resized picture", [&] {
            return std::array{state_.spec().width, state_.spec().height} == size && app_.up_to_date();
        });
    }

    void measure_memory() {
        const Backend backend = state_.device().backend();
        for (int index = 0; index < warm_up_cycles; ++index) cycle(index);
        std::vector<Memory> readings{memory_in_use(backend)};
        const Stopwatch watch;
        int done = 0;
        while (done < cycles && watch.seconds() < max_cycling_seconds) {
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

    Driver& driver_;
    App& app_ = driver_.app;
    ViewerState& state_ = app_.state;
    std::array<int, 2> size_{state_.spec().width, state_.spec().height};
    double auto_rate_ = 0;
};

} // namespace

void measure_viewing(Driver& driver) { Benchmark(driver).run(); }

} // namespace kiln::viewer
