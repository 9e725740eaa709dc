#include "apps/cli/commands.hpp"
#include "apps/cli/figures.hpp"
#include "apps/cli/json.hpp"
#include "apps/cli/options.hpp"
#include "apps/common/console.hpp"
#include "flame/io/read.hpp"
#include "image/writer.hpp"
#include "render/picture_file.hpp"
#include "util/platform/process.hpp"

namespace kiln::cli {
namespace {

struct CompareOptions {
    std::string file, json, pictures;
    std::string which = "0";
    RenderOptions render{.specialise = Specialise::always};
    DeviceArguments device;
    int runs = 5;
    bool force = false, no_metadata = false;
};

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
                        percent(measurement.lost_fraction()), fmt::format("{:.3f}", error.rms),
                        std::to_string(error.largest), same_bits ? "exact" : "differs"});
    print_table(rows, 1);
}

void compare(const CompareOptions& options) {
    OpeningDevice opening(options.device);
    const FlameFile file = FlameFile::open(options.file);
    Flame chosen = file.flame(file.find(options.which), reading_for(options.render));
    chosen.sampling.passes = 1; // Losses are found by comparing one histogram with another.
    RenderJob job = make_job(std::move(chosen), options.render);
    const Flame& flame = job.flame;
    const Metadata metadata = options.no_metadata ? Metadata::none : Metadata::flame;
    claim_outputs(options);
    if (!options.pictures.empty()) fit_to_file(job.options, picture_path(options, modes[0]), flame, {}, metadata);
    warn(job.warnings);
    warn(advice_on(flame, options.render));

    Device& device = opening.get();
    for (const Mode mode : modes) device.prepare(job.plan, {.mode = mode, .specialise = job.options.specialise});
    ProgressiveRender render(device);
    const auto run = [&](std::string_view label, Mode mode, int runs) {
        Progress progress{std::string(label)};
        const Measurement measurement = measure(render, job, mode, runs, std::ref(progress));
        with_flame_location(flame, [&] { render.filter(); });
        return measurement;
    };
    run("the exact picture", Mode::automatic, 0);
    const Image exact_image = render.image();
    const Histogram exact = render.histogram();

    std::vector<ModeResult> results;
    for (const Mode mode : modes) {
        const Measurement measurement = run(name_of(mode), mode, options.runs);
        const Image image = render.image();
        const Histogram histogram = render.histogram();
        results.push_back({mode, measurement, picture_error(image, exact_image), histogram == exact});
        if (options.pictures.empty()) continue;
        const DeferInterrupt defer_interrupt;
        picture_file(picture_path(options, mode), flame, job.options, metadata)({image, true, flame.sampling.quality});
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
    add_picture(command, options->file, options->render);
    add_option(command, "-o,--pictures", options->pictures, any_text("FOLDER"),
               "Writes each mode's picture and loss map into this folder");
    add_measuring(command, options->runs, options->json);
    add_no_metadata(command, options->no_metadata);
    add_force(command, options->force);
    add_sampling(command, options->render, options->device);
    command.callback([options] { compare(*options); });
}

} // namespace kiln::cli
