// The command line. CLI11 is slow to compile, so the subcommands' own files see only their options.

#include "base/text.hpp"
#include "cli/bench.hpp"
#include "cli/compare.hpp"
#include "cli/console.hpp"
#include "cli/info.hpp"
#include "cli/lab.hpp"
#include "cli/process.hpp"
#include "cli/render.hpp"
#include "cli/view.hpp"
#include "lab/lab.hpp"
#include "picture/looks.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <limits>

namespace kiln::cli {
namespace {

constexpr int failed = 1, bad_usage = 2;

/// How an option's text becomes a value. CLI11's own conversions take 010 for 8, and NaN for a number in any range.
template <class T> struct Syntax {
    std::string form, expected;
    std::function<std::optional<T>(const std::string&)> read;
};

template <class T> std::optional<T> read_number(std::string_view text, T least, T most) {
    T value{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool good = failure == std::errc() && end == text.data() + text.size() && value >= least && value <= most;
    return good ? std::optional(value) : std::nullopt;
}

template <class T> Syntax<T> number(std::string form, T least, T most) {
    return {std::move(form),
            fmt::format("a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "", least, most),
            [=](const std::string& text) { return read_number(text, least, most); }};
}

template <class T> Syntax<T> positive(std::string form) {
    using Limits = std::numeric_limits<T>;
    Syntax<T> syntax = number<T>(std::move(form), Limits::is_integer ? 1 : Limits::min(), Limits::max());
    syntax.expected = Limits::is_integer ? "a whole number above 0" : "a number above 0";
    return syntax;
}

Syntax<Size> size_syntax() {
    return {"WxH", "a size such as 1920x1080", [](const std::string& text) -> std::optional<Size> {
                const std::size_t cross = text.find_first_of("xX");
                if (cross == std::string::npos) return std::nullopt;
                const auto side = positive<int>({}).read;
                const auto width = side(text.substr(0, cross)), height = side(text.substr(cross + 1));
                return width && height ? std::optional(Size{*width, *height}) : std::nullopt;
            }};
}

template <class T> Syntax<T> choice(const std::vector<std::pair<std::string_view, T>>& choices) {
    std::string names;
    for (const auto& [name, value] : choices) names += fmt::format("{}{}", names.empty() ? "" : "|", name);
    return {names, "one of " + names, [choices](const std::string& text) -> std::optional<T> {
                for (const auto& [name, value] : choices)
                    if (name == lower_case(text)) return std::make_optional<T>(value);
                return std::nullopt;
            }};
}

/// Those that have a name_of(), after "auto" for an unset value if `T` can be unset.
template <class T, class Enum> Syntax<T> named(std::initializer_list<Enum> values) {
    std::vector<std::pair<std::string_view, T>> choices;
    if constexpr (!std::is_same_v<T, Enum>) choices.emplace_back("auto", std::nullopt);
    for (const Enum value : values) choices.emplace_back(name_of(value), value);
    return choice(choices);
}

Syntax<Mode> mode_syntax() {
    return named<Mode>({Mode::automatic, Mode::atomic, Mode::racy, Mode::packed, Mode::tiled});
}

template <class T> T parse(const Syntax<T>& syntax, const std::string& option, const std::string& text) {
    if (const std::optional<T> value = syntax.read(text)) return *value;
    throw CLI::ValidationError(fmt::format("{} must be {}, got \"{}\"", option, syntax.expected, excerpt(text)));
}

template <class Target, class T>
void add(CLI::App& command, const std::string& option, Target& target, const Syntax<T>& syntax,
         const std::string& help) {
    const auto set = [&target, syntax, option](const std::string& text) { target = parse(syntax, option, text); };
    command.add_option_function<std::string>(option, set, help)->type_name(syntax.form);
}

template <class T>
void add_list(CLI::App& command, const std::string& option, std::vector<T>& target, const Syntax<T>& syntax,
              const std::string& help) {
    const auto set = [&target, syntax, option](const std::vector<std::string>& texts) {
        target.clear();
        for (const std::string& text : texts) target.push_back(parse(syntax, option, text));
    };
    command.add_option_function<std::vector<std::string>>(option, set, help)
        ->type_name(syntax.form + ",")
        ->delimiter(',')
        ->allow_extra_args(false);
}

void add_sampling(CLI::App& command, FlameOptions& flame, DeviceOptions& device) {
    add(command, "--supersample", flame.supersample, positive<int>("N"), "Histogram cells to a pixel, each way");
    add(command, "--look", flame.look, named<std::optional<Look>>({Look::flam3, Look::apophysis, Look::fractorium}),
        "Whose picture to draw; auto follows the program that wrote the file");
    add(command, "--backend", device.backend, named<std::optional<Backend>>({Backend::cuda, Backend::cpu}),
        "Where to render; auto takes the GPU if there is one");
    add(command, "--threads", device.threads, number("N", 0, 4096), "CPU threads; 0, the default, uses every core");
    add(command, "--seed", flame.sampling.seed, number<u64>("S", 0, ~0ULL), "Picks the samples; 0 by default");
    add(command, "--randomness", flame.randomness,
        choice<Randomness>({{"box-muller", Randomness::box_muller}, {"flam3", Randomness::flam3}}),
        "The source of walkers' starts and Gaussian blurs, in place of the flame's");
    add(command, "--jitter", flame.sampling.jitter, number("PIXELS", 0.0, 1e6),
        "Moves each sample by a Box-Muller offset with this standard deviation");
    add(command, "--box-muller-rounds", flame.sampling.box_muller_rounds, number<u32>("N", 0, 100'000),
        "Adds this many draws to each iteration, as arithmetic load");
    add(command, "--kernel", device.kernel,
        choice<Specialise>(
            {{"auto", Specialise::when_it_pays}, {"general", Specialise::never}, {"specialised", Specialise::always}}),
        "Whether a GPU compiles a kernel for the flame; auto does if it pays");
    command.add_flag("--ignore-unknown", flame.ignore_unknown, "Leaves out what Kiln does not support");
}

void add_picture(CLI::App& command, std::string& file, FlameOptions& flame) {
    command.add_option("FILE", file, "A flame file, or a PNG that carries its flame")->required()->type_name("");
    add(command, "--size", flame.size, size_syntax(), "In pixels; keeps the horizontal field of view");
    add(command, "--quality", flame.quality, positive<double>("Q"), "Samples a pixel");
}

void add_measuring(CLI::App& command, int& runs, std::string& json) {
    add(command, "--runs", runs, number("N", 1, 10'000), "Timed runs after the warm-up; 5 by default");
    command.add_option("--json", json, "Also writes the figures to this file")->type_name("FILE");
}

void add_render(CLI::App& program, RenderOptions& options) {
    CLI::App& command = *program.add_subcommand("render", "Render a flame to PNG or JPEG");
    command.add_option("-o,--output", options.output, "A .png or .jpg file; with --flame all, a folder will do")
        ->required()
        ->type_name("OUT");
    command.add_option("--flame", options.which, "Counts from 0; the first by default")->type_name("INDEX|NAME|all");
    add_picture(command, options.file, options.flame);
    command.add_flag("--transparent", options.transparent, "Writes alpha in place of the background");
    add(command, "--mode", options.mode, mode_syntax(), "How samples are summed; only racy loses any");
    command.add_option("--stats", options.stats, "Writes counts and times to this JSON file")->type_name("FILE");
    add_sampling(command, options.flame, options.device);
    command.callback([&] { render(options); });
}

void add_compare(CLI::App& program, CompareOptions& options) {
    CLI::App& command = *program.add_subcommand("compare", "Send the same samples through every mode");
    command.add_option("--flame", options.which, "Counts from 0; the first by default")->type_name("INDEX|NAME");
    add_picture(command, options.file, options.flame);
    command.add_option("-o,--pictures", options.pictures, "Writes each mode's picture and loss map into this folder")
        ->type_name("FOLDER");
    add_measuring(command, options.runs, options.json);
    add_sampling(command, options.flame, options.device);
    command.callback([&] { compare(options); });
}

void add_bench(CLI::App& program, BenchOptions& options) {
    CLI::App& command = *program.add_subcommand("bench", "Time flames by mode and size");
    command.add_option("FLAMES", options.sources, "FILE, FILE:INDEX or a .tsv table; the examples by default")
        ->type_name("");
    add_list(command, "--mode", options.modes, mode_syntax(), "auto by default");
    add_list(command, "--size", options.sizes, size_syntax(), "1920x1080 by default");
    add(command, "--quality", options.flame.quality, positive<double>("Q"),
        "Iterations a pixel, at any zoom; 2000 on a GPU and 20 on the CPU by default");
    command.add_flag("--noise", options.noise, "Also compares noise with the double-precision reference's");
    command.add_flag("--whole-command", options.whole_command,
                     "Also times kiln render from start to exit, and flam3-render if it is installed");
    add(command, "--command-quality", options.command_quality, positive<double>("Q"),
        "Iterations a pixel for --whole-command; 100 by default");
    add_measuring(command, options.runs, options.json);
    add_sampling(command, options.flame, options.device);
    command.footer(
        "Unless told otherwise, flames are timed at supersample 1, in the flam3 look, with specialised kernels.");
    command.callback([&] { bench(options); });
}

void add_info(CLI::App& program, InfoOptions& options, int& status) {
    CLI::App& command = *program.add_subcommand("info", "List a file's flames, and what Kiln would not honour");
    command.add_option("FILE", options.files, "Flame files, or PNGs that carry their flames")->type_name("");
    command.add_flag("--variations", options.variations, "Lists the variations that Kiln has, one a line");
    command.require_option(1)->callback([&] { status = info(options); });
}

void add_lab(CLI::App& program, LabOptions& options, int& status) {
    CLI::App& command = *program.add_subcommand("lab", "Answer questions about atomics by measuring this GPU");
    std::vector<std::pair<std::string_view, std::string>> names{{"all", "all"}};
    for (const lab::Experiment& experiment : lab::experiments()) names.emplace_back(experiment.name, experiment.name);
    add_list(command, "NAME", options.names, choice(names), "The experiments to run; with none, lists them");
    CLI::Option* chosen = command.get_option("NAME")->allow_extra_args()->type_name("");
    command.add_option("--json", options.json, "Saves the data, with the device, driver and settings")
        ->type_name("FILE")
        ->needs(chosen);
    command.add_option("--report", options.report, "Writes one HTML page with charts")
        ->type_name("FILE")
        ->needs(chosen);
    add(command, "--backend", options.device.backend, named<std::optional<Backend>>({Backend::cuda, Backend::cpu}),
        "What to measure; auto takes the GPU if there is one. Only races runs on the CPU");
    command.callback([&] { status = run_lab(options); });
}

int run(int count, char** arguments) {
    // The viewer reads its own arguments.
    if (count > 1 && std::string_view(arguments[1]) == "view") view({arguments + 2, arguments + count});

    CLI::App program("Kiln renders fractal flames, and loses no sample.", "kiln");
    program.set_version_flag("--version", "kiln " KILN_VERSION);
    program.require_subcommand(0, 1);
    int status = 0;
    RenderOptions render_options;
    CompareOptions compare_options;
    InfoOptions info_options;
    BenchOptions bench_options;
    LabOptions lab_options;
    add_render(program, render_options);
    add_compare(program, compare_options);
    program.add_subcommand("view", "Open the desktop viewer");
    add_info(program, info_options, status);
    add_bench(program, bench_options);
    add_lab(program, lab_options, status);
    try {
        program.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : bad_usage;
    }
    if (program.get_subcommands().empty()) {
        fmt::print(stderr, "{}", program.help());
        return bad_usage;
    }
    if (std::fflush(stdout) != 0) throw Error("cannot write to stdout");
    return status;
}

} // namespace
} // namespace kiln::cli

int main(int count, char** arguments) try {
    kiln::cli::end_on_interrupt();
    return kiln::cli::run(count, arguments);
} catch (const std::exception& error) {
    kiln::cli::report(error);
    return kiln::cli::failed;
}
