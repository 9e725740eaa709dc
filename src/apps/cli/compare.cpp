#include "apps/cli/compare.hpp"

#include "apps/cli/commands.hpp"
#include "apps/cli/figures.hpp"
#include "apps/cli/json.hpp"
#include "apps/common/console.hpp"
#include "flame/io/read.hpp"
#include "image/encode.hpp"
#include "render/picture_file.hpp"
#include "util/platform/process.hpp"

namespace kiln::cli {
namespace {

constexpr std::array modes{Mode::atomic, Mode::racy, Mode::packed, Mode::tiled, Mode::automatic};

std::filesystem::path picture_path(const CompareOptions& options, Mode mode, std::string_view kind = "") {
    return std::filesystem::path(options.pictures) / fmt::format("{}{}.png", name_of(mode), kind);
}

void claim_outputs(const CompareOptions& options) {
    OutputGuard guard(options.force);
    guard.add_input(options.file);
    if (!options.pictures.empty()) {
        make_folder(options.pictures);
        for (const Mode mode : modes)
            for (const char* kind : {"", "-loss"}) guard.claim(picture_path(options, mode, kind), FileKind::picture);
    }
    guard.claim(options.json, FileKind::report);
}

void print_results(const Device& device, const Flame& flame, const CompareOptions& options,
                   std::span<const ModeResult> results) {
    const Statistics& first = results.front().measurement.statistics;
    print_result("{}\n{}x{}, {} iterations, {} deposits, median of {}\n\n", device.name(), flame.camera.width,
                 flame.camera.height, first.iterations, first.deposits, counted(options.runs, "run"));
    std::vector<Row> rows{{"mode", "G it/s", "spread", "lost", "lost share", "RMS error", "largest", "histogram"}};
    for (const auto& [mode, measurement, error, same_bits] : results)
        rows.push_back({mode_label(mode, measurement.statistics.mode), billions(measurement.rate().median),
                        percent(measurement.rate().relative()), std::to_string(measurement.statistics.lost),
                        percent(measurement.lost_share()), fmt::format("{:.3f}", error.rms),
                        std::to_string(error.largest), same_bits ? "exact" : "differs"});
    print_table(rows, 1);
}

void compare(const CompareOptions& options) {
    OpeningDevice opening(options.device);
    const FlameFile file = FlameFile::open(options.file);
    Flame chosen = file.flame(file.find(options.which), reading_for(options.flame));
    chosen.sampling.passes = 1; // Losses are found by comparing one histogram with another.
    Job job = make_job(std::move(chosen), options.flame);
    add_advice(job, options.flame);
    const Flame& flame = job.flame;
    const Metadata metadata = options.no_metadata ? Metadata::none : Metadata::flame;
    claim_outputs(options);
    if (!options.pictures.empty()) fit_to_file(job.settings, picture_path(options, modes[0]), flame, {}, metadata);
    warn(job.warnings);

    Device& device = opening.get();
    const auto plan = make_plan(flame, job.settings);
    const auto accumulation = [&](Mode mode) {
        return Accumulation{.mode = mode, .specialise = options.device.kernel};
    };
    for (const Mode mode : modes) device.prepare(plan, accumulation(mode));
    Studio studio(device);
    job.settings.accumulation = accumulation(Mode::automatic);
    const Image exact_image = [&] {
        Progress progress("the exact picture");
        return studio.render(flame, job.settings, std::ref(progress)).value().image;
    }();
    const Histogram exact = studio.histogram();

    std::vector<ModeResult> results;
    for (const Mode mode : modes) {
        Progress progress(std::string(name_of(mode)));
        const Measurement measurement = measure(studio, plan, accumulation(mode), options.runs, std::ref(progress));
        const Image image = studio.tone_map(flame, job.settings, measurement.statistics).image;
        const Histogram histogram = studio.histogram();
        results.push_back({mode, measurement, picture_error(image, exact_image), histogram == exact});
        if (options.pictures.empty()) continue;
        const DeferInterrupt defer_interrupt;
        write_picture(picture_path(options, mode), image, flame, job.settings, metadata);
        write_image(picture_path(options, mode, "-loss"), loss_map(exact, histogram));
    }
    // The report comes first, so that a full stdout does not lose the figures.
    if (!options.json.empty()) write_comparison(options.json, device, flame, options.runs, results);
    print_results(device, flame, options, results);
}

} // namespace

void add_compare(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("compare", "Send the same samples through every mode");
    const auto options = std::make_shared<CompareOptions>();
    add_option(command, "--flame", options->which, any_text("INDEX|NAME"), "Counts from 0; the first by default");
    add_picture(command, options->file, options->flame);
    add_option(command, "-o,--pictures", options->pictures, any_text("FOLDER"),
               "Writes each mode's picture and loss map into this folder");
    add_measuring(command, options->runs, options->json);
    add_no_metadata(command, options->no_metadata);
    add_force(command, options->force);
    add_sampling(command, options->flame, options->device);
    command.callback([options] { compare(*options); });
}

} // namespace kiln::cli
