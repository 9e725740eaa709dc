#include "apps/cli/bench.hpp"

#include "apps/cli/bench_flames.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/figures.hpp"
#include "apps/cli/json.hpp"
#include "apps/common/console.hpp"
#include "image/writer.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::cli {
namespace {

struct BenchOptions {
    std::vector<std::string> sources;
    std::string json;
    std::vector<Mode> modes{Mode::automatic};
    std::vector<Size> sizes{{1920, 1080}};
    RenderOptions render{.supersample = 1, .look = Look::flam3, .specialise = Specialise::always};
    DeviceArguments device;
    int runs = 5;
    bool noise = false, whole_command = false, force = false;
    double command_quality = 100;
};

using Entry = BenchFlames::Entry;

std::string size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

/// Traffic is counted only for a GPU's tiled mode.
std::string bytes_text(double bytes) { return bytes > 0 ? fmt::format("{:.1f}", bytes) : "-"; }

class BenchmarkRun {
public:
    BenchmarkRun(const BenchOptions& options, std::span<const Entry> flames, Device& device)
        : options_(options), flames_(flames), device_(device) {
        constexpr double on_gpu = 2000, on_cpu = 20;
        benchmark_.iterations_per_pixel = options.render.quality > 0          ? options.render.quality
                                          : device.backend() == Backend::cuda ? on_gpu
                                                                              : on_cpu;
    }

    const Benchmark& run() {
        // Every flame is checked before any is timed.
        for (const Size size : options_.sizes)
            for (const Entry& entry : flames_) warn(job_for(entry, size, benchmark_.iterations_per_pixel).warnings);
        print_result("{}\n{} iterations a pixel, median of {}\n", device_.name(), benchmark_.iterations_per_pixel,
                     counted(options_.runs, "run"));
        for (const Size size : options_.sizes) time_size(size);
        if (options_.noise) compare_noise();
        if (options_.whole_command) time_whole_commands();
        return benchmark_;
    }

private:
    RenderJob job_for(const Entry& entry, Size size, double iterations_per_pixel) const {
        RenderOptions chosen = options_.render;
        chosen.width = size.width;
        chosen.height = size.height;
        chosen.quality = iterations_per_pixel;
        Flame flame = without_zoom(entry.flame, chosen.look);
        flame.sampling.passes = 1;
        return make_job(std::move(flame), chosen);
    }

    void time_size(Size size) {
        ProgressiveRender render(device_);
        std::vector<std::vector<BenchResult>> by_mode(options_.modes.size());
        for (const Entry& entry : flames_) {
            const RenderJob job = job_for(entry, size, benchmark_.iterations_per_pixel);
            const auto time = [&](Mode mode) {
                Progress progress(fmt::format("{} at {}, {}", excerpt(entry.label), size_text(size), name_of(mode)));
                return measure(render, job, mode, options_.runs, std::ref(progress));
            };
            const double no_write_rate = time(Mode::discard).rate().median;
            for (std::size_t index = 0; index < by_mode.size(); ++index) {
                const Mode mode = options_.modes[index];
                BenchResult result{entry.label, job.plan->structure.has_xaos, size, mode, time(mode), no_write_rate};
                time_picture(render, result);
                by_mode[index].push_back(std::move(result));
            }
        }
        for (const std::vector<BenchResult>& results : by_mode) add_table(results);
    }

    void time_picture(ProgressiveRender& render, BenchResult& result) const {
        std::vector<double> filter, encode;
        for (int run = 0; run <= options_.runs; ++run) {
            render.filter();
            const Image image = render.image();
            const Stopwatch stopwatch;
            write_image("/dev/null", image);
            if (run == 0) continue;
            encode.push_back(stopwatch.seconds());
            filter.push_back(render.post_processor().seconds());
        }
        result.filter_seconds = spread_of(filter).median;
        result.encode_seconds = spread_of(encode).median;
    }

    /// Prints and keeps the results of one size and mode.
    void add_table(std::span<const BenchResult> results) {
        std::vector<double> rates, rates_without_xaos, no_write_rates, traffic;
        std::vector<Row> rows{
            {"flame", "size", "mode", "G it/s", "bytes/it", "spread", "lost", "no write", "filter ms", "encode ms"}};
        for (const BenchResult& result : results) {
            const Statistics& statistics = result.measurement.statistics;
            const Spread rate = result.measurement.rate();
            rates.push_back(rate.median);
            if (!result.has_xaos) rates_without_xaos.push_back(rate.median);
            no_write_rates.push_back(result.no_write_rate);
            if (statistics.traffic_bytes > 0) traffic.push_back(result.measurement.bytes_per_sample());
            rows.push_back({excerpt(result.flame), size_text(result.size), mode_label(result.mode, statistics.mode),
                            billions(rate.median), bytes_text(result.measurement.bytes_per_sample()),
                            percent(rate.relative()), std::to_string(statistics.lost), billions(result.no_write_rate),
                            milliseconds(result.filter_seconds), milliseconds(result.encode_seconds)});
        }
        BenchMean mean{results.front().size, results.front().mode, geometric_mean(rates),
                       geometric_mean(no_write_rates)};
        const std::string size = size_text(mean.size), mode(name_of(mean.mode));
        rows.push_back({"geometric mean", size, mode, billions(mean.rate), bytes_text(geometric_mean(traffic)), "", "",
                        billions(mean.no_write_rate)});
        if (!rates_without_xaos.empty()) mean.rate_without_xaos = geometric_mean(rates_without_xaos);
        if (mean.rate_without_xaos && rates_without_xaos.size() < rates.size())
            rows.push_back({"mean without xaos", size, mode, billions(*mean.rate_without_xaos)});
        print_result("\n");
        print_table(rows, 3);
        benchmark_.results.insert(benchmark_.results.end(), results.begin(), results.end());
        benchmark_.means.push_back(mean);
    }

    void compare_noise() {
        // At a higher quality, rounding to 8 bits would hide much of the noise.
        const double iterations_per_pixel = std::min(benchmark_.iterations_per_pixel, 100.0);
        const Size size = options_.sizes.front();
        Renderer renderer(device_);
        std::vector<Row> rows{{"flame", "orbits", "RMS error", "independent orbits'", "ratio"}};
        for (const Entry& entry : flames_) {
            const RenderJob job = job_for(entry, size, iterations_per_pixel);
            const Noise noise = measure_noise(renderer, job);
            benchmark_.noise.push_back({entry.label, noise});
            rows.push_back({excerpt(entry.label), job.plan->structure.is_paired ? "paired" : "single",
                            fmt::format("{:.3f}", noise.error), fmt::format("{:.3f}", noise.reference_error),
                            fmt::format("{:.3f}", noise.ratio())});
        }
        print_result("\nNoise at {}, {} iterations a pixel\n", size_text(size), iterations_per_pixel);
        print_table(rows, 2);
    }

    void time_whole_commands() {
        std::vector<double> ratios;
        std::vector<Row> rows{{"flame", "size", "kiln s", "flam3 s", "ratio"}};
        for (const Size size : options_.sizes) {
            for (const Entry& entry : flames_) {
                const CommandSeconds seconds = time_commands(job_for(entry, size, options_.command_quality),
                                                             device_.backend(), options_.device.threads, options_.runs);
                benchmark_.commands.push_back({entry.label, size, seconds});
                Row& row =
                    rows.emplace_back(Row{excerpt(entry.label), size_text(size), fmt::format("{:.3f}", seconds.kiln)});
                if (!seconds.flam3) continue;
                ratios.push_back(*seconds.flam3 / seconds.kiln);
                row.insert(row.end(), {fmt::format("{:.3f}", *seconds.flam3), fmt::format("{:.1f}", ratios.back())});
            }
        }
        if (ratios.empty()) {
            say("flam3-render is not installed, or rendered none of the flames");
        } else {
            benchmark_.speed_over_flam3 = geometric_mean(ratios);
            rows.push_back({"geometric mean", "", "", "", fmt::format("{:.1f}", *benchmark_.speed_over_flam3)});
        }
        print_result("\nWhole commands at {} iterations a pixel\n", options_.command_quality);
        print_table(rows, 2);
    }

    const BenchOptions& options_;
    std::span<const Entry> flames_;
    Device& device_;
    Benchmark benchmark_;
};

void bench(const BenchOptions& options) {
    OpeningDevice opening(options.device);
    const BenchFlames flames = read_bench_flames(options.sources);
    OutputGuard guard(options.force);
    for (const std::filesystem::path& file : flames.files) guard.add_input(file);
    guard.claim(options.json, FileKind::report);
    Device& device = opening.get();
    const Benchmark benchmark = BenchmarkRun(options, flames.entries, device).run();
    if (!options.json.empty()) write_benchmark(options.json, device, options.runs, benchmark);
}

} // namespace

void add_bench(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("bench", "Time flames by mode and size");
    const auto options = std::make_shared<BenchOptions>();
    add_repeated(command, "FLAMES", options->sources, any_text(""),
                 "FILE, FILE:INDEX or a .tsv table; the examples by default");
    add_list(command, "--mode", options->modes, mode_syntax(), "auto by default");
    add_list(command, "--size", options->sizes, size_syntax(), "1920x1080 by default");
    add_option(command, "--quality", options->render.quality, positive<double>("Q"),
               "Iterations a pixel, at any zoom; 2000 on a GPU and 20 on the CPU by default");
    command.add_flag("--noise", options->noise, "Also compares noise with that of independent orbits");
    command.add_flag("--whole-command", options->whole_command,
                     "Also times kiln render from start to exit, and flam3-render if it is installed");
    add_option(command, "--command-quality", options->command_quality, positive<double>("Q"),
               "Iterations a pixel for --whole-command; 100 by default");
    add_option(command, "--shared-memory", options->device.shared_memory, bytes_syntax(),
               "Caps each multiprocessor's shared memory, as on a smaller card: 64K or 100K for a GeForce");
    add_measuring(command, options->runs, options->json);
    add_force(command, options->force);
    add_sampling(command, options->render, options->device);
    command.footer(
        "Unless told otherwise, flames are timed at supersample 1, in the flam3 look, with specialised kernels.");
    command.callback([options] { bench(*options); });
}

} // namespace kiln::cli
