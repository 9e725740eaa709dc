#include "apps/cli/render_options.hpp"

#include "flame/io/write.hpp"
#include "flame/limits.hpp"
#include "render/recipe.hpp"
#include "util/platform/files.hpp"

#include <algorithm>

namespace kiln::cli {
namespace {

Syntax<std::size_t> bytes_syntax() {
    return {"SIZE", "a size such as 500M or 8G", [](const std::string& text) -> std::optional<std::size_t> {
                const std::string lower = lower_case(text);
                const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
                const auto count = read_number(std::string_view(lower).substr(0, digits), 0.0, 1e18);
                const std::string_view unit = trimmed(std::string_view(lower).substr(digits));
                double bytes = count.value_or(0);
                for (const std::string prefix : {"", "k", "m", "g", "t"}) {
                    if (unit == prefix || unit == prefix + 'b' || unit == prefix + "ib")
                        return bytes >= 1 && bytes < 1e19 ? std::optional(std::size_t(bytes)) : std::nullopt;
                    bytes *= 1024;
                }
                return std::nullopt;
            }};
}

Syntax<Share> share_syntax() {
    return {"I/N", fmt::format("such as 0/8: I counts from 0 and is below N, which is at most {}", Share::most),
            [](std::string_view text) -> std::optional<Share> {
                const std::size_t slash = text.find('/');
                if (slash == std::string_view::npos) return std::nullopt;
                const auto count = read_number(text.substr(slash + 1), 1U, Share::most);
                const auto index = count ? read_number(text.substr(0, slash), 0U, *count - 1) : std::nullopt;
                return index ? std::optional(Share{*index, *count}) : std::nullopt;
            }};
}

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

void add_tone(CLI::App& command, ToneOptions& tone) {
    constexpr double most = 1e9;
    add_option(command, "--brightness", tone.brightness, number("X", 0.0, most), "In place of the flame's");
    add_option(command, "--gamma", tone.gamma, positive<double>("X"), "In place of the flame's");
    add_option(command, "--gamma-threshold", tone.gamma_threshold, number("X", 0.0, most), "In place of the flame's");
    add_option(command, "--vibrancy", tone.vibrancy, number("X", -most, most), "In place of the flame's");
    add_option(command, "--highlight-power", tone.highlight_power, number("X", -most, most), "In place of the flame's");
    add_option(command, "--background", tone.background, colour_syntax(), "In place of the flame's; each from 0 to 1");
}

void add_long_renders(CLI::App& command, RenderOptions& options) {
    PressOptions& press = options.press;
    add_option(command, "--memory", press.memory, bytes_syntax(), "Caps the memory used, by rendering in strips");
    add_option(command, "--time", press.seconds, positive<double>("SECONDS"),
               "Samples for this long; with --quality, until the first of the two");
    add_option(command, "--checkpoint", press.checkpoint, any_text("FILE"),
               "Saves the histogram at intervals, on Ctrl-C and at the end; a rerun goes on from it");
    add_option(command, "--checkpoint-interval", press.checkpoint_seconds, positive<double>("SECONDS"),
               "300 by default");
    add_option(command, "--resume", options.resume, any_text("FILE"),
               "Goes on from a checkpoint, and saves to it again");
    add_option(command, "--share", press.share, share_syntax(), "Makes only part I of N of the samples, for kiln merge")
        ->needs("--checkpoint")
        ->excludes("--resume");
}

/// What the user has typed wins.
void adopt(RenderOptions& options, const Recipe& recipe, const CLI::App& command) {
    FlameOptions& flame = options.flame;
    if (command.count("--look") == 0) flame.look = recipe.look;
    flame.ignore_unknown |= recipe.ignore_unknown;
    flame.sampling.frame = recipe.sampling.frame;
    if (command.count("--seed") == 0) flame.sampling.seed = recipe.sampling.seed;
    if (command.count("--jitter") == 0) flame.sampling.jitter = recipe.sampling.jitter;
    if (command.count("--precision") == 0) flame.sampling.precision = recipe.sampling.precision;
    options.transparent |= recipe.transparent && !options.opaque;
    options.remembered_depth = recipe.depth;
}

void adopt(RenderOptions& options, const Manifest& saved, const CLI::App& command) {
    const Flame& flame = saved.flame;
    adopt(options, {saved.look, saved.sampling, saved.transparent, saved.depth, !flame.info.unsupported.empty()},
          command);
    FlameOptions& asked = options.flame;
    asked.size = asked.size.value_or(Size{flame.camera.width, flame.camera.height});
    asked.quality = asked.quality.value_or(flame.sampling.quality);
    asked.supersample = asked.supersample.value_or(flame.sampling.supersample);
    asked.look = asked.look.value_or(saved.look);
    asked.randomness = asked.randomness.value_or(flame.sampling.randomness);
    if (asked.sampling.precision == Precision::automatic) asked.sampling.precision = saved.sampling.precision;
}

} // namespace

Flame ToneOptions::applied_to(Flame flame) const {
    flame.tone.brightness = brightness.value_or(flame.tone.brightness);
    flame.tone.gamma = gamma.value_or(flame.tone.gamma);
    if (gamma_threshold) flame.tone.gamma_threshold = gamma_threshold;
    flame.tone.vibrancy = vibrancy.value_or(flame.tone.vibrancy);
    if (highlight_power) flame.tone.highlight_power = highlight_power;
    flame.tone.background = background.value_or(flame.tone.background);
    return flame;
}

void add_render_options(CLI::App& command, RenderOptions& options) {
    add_option(command, "-o,--output", options.output, any_text("OUT"),
               "A .png, .jpg, .exr, .ppm, .bmp or .tga file; with --flame all, a folder will do");
    add_option(command, "--flame", options.which, any_text("INDEX|NAME|all"), "Counts from 0; the first by default");
    add_picture(command, options.file, options.flame)
        ->description("A flame file, a PNG that carries its flame, or a checkpoint to draw as it is")
        ->required(false);
    command.add_flag("--transparent", options.transparent, "Writes alpha in place of the background");
    command
        .add_flag("--opaque", options.opaque, "Draws the background of a picture or checkpoint that was transparent")
        ->excludes("--transparent");
    add_option(command, "--depth", options.depth, choice<int>({{"8", 8}, {"16", 16}}),
               "Bits a channel of a PNG; 8 by default");
    add_option(command, "--mode", options.mode, mode_syntax(), "How samples are summed; only racy loses any");
    add_option(command, "--stats", options.stats, any_text("FILE"), "Writes counts and times to this JSON file");
    add_no_metadata(command, options.no_metadata);
    add_force(command, options.force);
    add_sampling(command, options.flame, options.device);
    add_tone(command, options.tone);
    add_long_renders(command, options);
}

void settle_options(RenderOptions& options, const CLI::App& command) {
    PressOptions& press = options.press;
    // An unset variable in a script must not turn saving off.
    if (command.count("--checkpoint") > 0 && press.checkpoint.empty())
        throw make_error<UsageError>("--checkpoint must name a file");
    if (command.count("--resume") > 0 && options.resume.empty())
        throw make_error<UsageError>("--resume must name a file");
    if (options.file.empty() && options.resume.empty()) throw make_error<UsageError>("FILE is required");
    if (press.checkpoint.empty()) press.checkpoint = options.resume;
    if (options.output.empty() && press.checkpoint.empty()) throw make_error<UsageError>("--output is required");
    if (press.checkpoint.empty() && command.count("--checkpoint-interval") > 0)
        throw make_error<UsageError>("--checkpoint-interval requires --checkpoint or --resume");
    press.time_alone = !options.flame.quality;

    if (is_checkpoint(options.file)) {
        for (const char* name : {"--quality", "--time", "--seed", "--checkpoint", "--resume"})
            if (command.count(name) > 0)
                throw make_error<UsageError>(
                    "{} does not apply to drawing a checkpoint; to add samples, use --resume {}", name, options.file);
        options.resume = std::exchange(options.file, {});
        press.iterates = false;
    }
    if (options.which == "all" && !press.checkpoint.empty())
        throw make_error<UsageError>("a checkpoint holds one flame, so it does not go with --flame all");
    options.reading = options.file.empty() ? ReadAs::drawn : reading_for(options.flame);
    if (options.resume.empty()) return;
    press.resume = std::make_shared<const Checkpoint>(options.resume);
    adopt(options, press.resume->manifest(), command);
}

FlameFile open_flames(RenderOptions& options, const CLI::App& command) {
    const auto& saved = options.press.resume;
    if (options.file.empty()) return FlameFile::parse(to_xml(saved->manifest().flame), saved->name());
    std::optional<std::string> piped;
    if (std::error_code absent; !std::filesystem::is_regular_file(options.file, absent))
        piped = read_file(options.file, limits::file_bytes);
    FlameFile file = piped ? FlameFile::parse(*piped, options.file) : FlameFile::open(options.file);
    if (auto recipe = piped ? recipe_in(*piped, options.file) : recipe_of_file(options.file); recipe && !saved) {
        // Single precision, which sufficed at the picture's own size, may not at another.
        if (options.flame.size && recipe->sampling.precision == Precision::float32)
            recipe->sampling.precision = Precision::automatic;
        adopt(options, *recipe, command);
    }
    return file;
}

} // namespace kiln::cli
