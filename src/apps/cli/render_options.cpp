#include "apps/cli/render_options.hpp"

#include "apps/cli/inputs.hpp"
#include "flame/io/write.hpp"
#include "render/checkpoint/file.hpp"
#include "render/recipe.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln::cli {
namespace {

Syntax<std::array<double, 3>> colour_syntax() {
    return {"R,G,B", "three numbers from 0 to 1, such as 1,0.5,0",
            [](std::string_view text) -> std::optional<std::array<double, 3>> {
                std::array<double, 3> colour{};
                if (std::ranges::count(text, ',') != 2) return std::nullopt;
                for (double& channel : colour) {
                    const auto value = read_number(trimmed(text.substr(0, text.find(','))), 0.0, 1.0);
                    if (!value) return std::nullopt;
                    channel = *value;
                    text.remove_prefix(text.find(',') + 1);
                }
                return colour;
            }};
}

void add_tone(CLI::App& command, RenderArguments& tone) {
    constexpr double max = 1e9;
    add_option(command, "--brightness", tone.brightness, number("X", 0.0, max), "In place of the flame's");
    add_option(command, "--gamma", tone.gamma, positive<double>("X"), "In place of the flame's");
    add_option(command, "--gamma-threshold", tone.gamma_threshold, number("X", 0.0, max), "In place of the flame's");
    add_option(command, "--vibrancy", tone.vibrancy, number("X", -max, max), "In place of the flame's");
    add_option(command, "--highlight-power", tone.highlight_power, number("X", -max, max), "In place of the flame's");
    add_option(command, "--background", tone.background, colour_syntax(), "In place of the flame's; each from 0 to 1");
}

void add_long_renders(CLI::App& command, RenderOptions& options) {
    add_option(command, "--time", options.seconds, positive<double>("SECONDS"),
               "Samples for this long; with --quality, until the first of the two");
    add_option(command, "--checkpoint", options.checkpoint, any_text("FILE"),
               "Saves the histogram at intervals, on Ctrl-C and at the end; a rerun goes on from it");
    add_option(command, "--checkpoint-interval", options.checkpoint_seconds, positive<double>("SECONDS"),
               "300 by default");
    add_option(command, "--resume", options.resume, any_text("FILE"),
               "Goes on from a checkpoint, and saves to it again");
    add_option(command, "--share", options.shard, shard_syntax(Shard::max_count),
               "Makes only part I of N of the samples, for kiln merge")
        ->needs("--checkpoint")
        ->excludes("--resume");
}

void replace_tone(Tone& tone, const RenderArguments& typed) {
    tone.brightness = typed.brightness.value_or(tone.brightness);
    tone.gamma = typed.gamma.value_or(tone.gamma);
    if (typed.gamma_threshold) tone.gamma_threshold = typed.gamma_threshold;
    tone.vibrancy = typed.vibrancy.value_or(tone.vibrancy);
    if (typed.highlight_power) tone.highlight_power = typed.highlight_power;
    tone.background = typed.background.value_or(tone.background);
}

/// Takes from the recipe what was not typed. A typed value wins even if it is the default.
RenderOptions adopt(const RenderOptions& recipe, const RenderArguments& arguments, const CLI::App& command) {
    const RenderOptions& typed = arguments.options;
    RenderOptions options = with_recipe(typed, recipe);
    if (command.count("--look") > 0) options.look = typed.look;
    if (command.count("--seed") > 0) options.seed = typed.seed;
    if (command.count("--jitter") > 0) options.jitter = typed.jitter;
    if (command.count("--precision") > 0) options.precision = typed.precision;
    options.transparent = typed.transparent || (recipe.transparent && !arguments.opaque);
    options.depth = recipe.depth;
    return options;
}

/// Takes from the checkpoint what was not typed, into the options and into the flame.
RenderOptions adopt(const Manifest& saved, Flame& flame, const RenderArguments& arguments, const CLI::App& command) {
    RenderOptions options = adopt(saved.options, arguments, command);
    if (options.look == Look::automatic) options.look = saved.options.look;
    if (options.precision == Precision::automatic) options.precision = saved.options.precision;
    if (options.width == 0)
        std::tie(options.width, options.height) = std::tie(saved.flame.camera.width, saved.flame.camera.height);
    flame.sampling.quality = saved.flame.sampling.quality;
    flame.sampling.supersample = saved.flame.sampling.supersample;
    flame.sampling.randomness = saved.flame.sampling.randomness;
    return options;
}

} // namespace

void add_render_options(CLI::App& command, RenderArguments& arguments) {
    add_option(command, "-o,--output", arguments.output, any_text("OUT"),
               "A .png, .jpg, .exr, .ppm, .bmp or .tga file; for many pictures, a folder will do");
    add_option(command, "--flame", arguments.which, any_text("INDEX|NAME|all"),
               "Counts from 0; by default the first of one file, and all of many");
    add_repeated(command, "FILE", arguments.inputs, any_text(""),
                 "Flame files, folders of them, PNGs that carry their flames, or one checkpoint to draw as it is");
    add_size_and_quality(command, arguments.options);
    add_rendering(command, arguments);
    command
        .add_flag("--opaque", arguments.opaque, "Draws the background of a picture or checkpoint that was transparent")
        ->excludes("--transparent");
    add_tone(command, arguments);
    add_long_renders(command, arguments.options);
}

void check_arguments(RenderArguments& arguments, const CLI::App& command) {
    RenderOptions& options = arguments.options;
    // An unset variable in a script must not turn saving off.
    if (command.count("--checkpoint") > 0 && options.checkpoint.empty())
        throw make_error<UsageError>("--checkpoint must name a file");
    if (command.count("--resume") > 0 && options.resume.empty())
        throw make_error<UsageError>("--resume must name a file");
    if (!arguments.inputs.empty()) arguments.file = arguments.inputs.front();
    if (arguments.file.empty() && options.resume.empty()) throw make_error<UsageError>("FILE is required");
    // A pattern in a shell may match one file or many, and that must not change what a folder of outputs gets.
    const bool writes_folder = arguments.output.ends_with('/') || is_folder(arguments.output);
    arguments.takes_many = arguments.inputs.size() > 1 || is_folder(arguments.file) ||
                           (writes_folder && arguments.which != "all" && !is_checkpoint(arguments.file));
    if (arguments.takes_many && !(options.checkpoint.empty() && options.resume.empty()))
        throw make_error<UsageError>(
            "a checkpoint holds one flame, so it goes with one input file and one output file");
    if (options.checkpoint.empty()) options.checkpoint = options.resume;
    if (arguments.output.empty() && options.checkpoint.empty()) throw make_error<UsageError>("--output is required");
    if (options.checkpoint.empty() && command.count("--checkpoint-interval") > 0)
        throw make_error<UsageError>("--checkpoint-interval requires --checkpoint or --resume");

    if (!arguments.takes_many && is_checkpoint(arguments.file)) {
        for (const char* name : {"--quality", "--time", "--seed", "--checkpoint", "--resume"})
            if (command.count(name) > 0)
                throw make_error<UsageError>(
                    "{} does not apply to drawing a checkpoint; to add samples, use --resume {}", name, arguments.file);
        options.resume = std::exchange(arguments.file, {});
        options.adds_samples = false;
    }
    if (arguments.which == "all" && !options.checkpoint.empty())
        throw make_error<UsageError>("a checkpoint holds one flame, so it does not go with --flame all");
    if (!options.resume.empty()) arguments.saved = Checkpoint(options.resume).manifest();
}

FlameFile open_flames(const RenderArguments& arguments) {
    if (!arguments.saved || !arguments.file.empty()) return FlameFile::open(arguments.file);
    return FlameFile::parse(to_xml(arguments.saved->flame), arguments.options.resume);
}

RenderJob job_for(const FlameFile& file, std::size_t index, const RenderArguments& arguments, const CLI::App& command) {
    Flame flame = file.flame(index, arguments.file.empty() ? ReadAs::drawn : reading_for(arguments.options));
    replace_tone(flame.tone, arguments);
    RenderOptions options = arguments.options;
    if (arguments.saved)
        options = adopt(*arguments.saved, flame, arguments, command);
    else if (const auto recipe = recipe_of(flame))
        options = adopt(*recipe, arguments, command);
    if (arguments.bits) options.depth = arguments.bits == 16 ? Depth::sixteen : Depth::eight;
    RenderJob job = make_job(std::move(flame), options);
    std::ranges::copy(advice_on(job.flame, options), std::back_inserter(job.warnings));
    return job;
}

} // namespace kiln::cli
