#include "viewer/window/command_line.hpp"

#include "picture/looks.hpp"

#include <CLI/CLI.hpp>

namespace kiln::viewer {
namespace {

/// An option that takes one of some names.
template <class Target>
void add_choice(CLI::App& app, const std::string& flag, Target& target, const std::map<std::string, Target>& choices,
                const std::string& help) {
    app.add_option_function<std::string>(
           flag, [&target, choices](const std::string& name) { target = choices.at(name); }, help)
        ->check(CLI::IsMember(choices));
}

/// CLI::Range lets NaN through.
CLI::Validator number_from(double least, double greatest) {
    const CLI::Validator is_number(
        [](const std::string& text) { return std::isnan(std::strtod(text.c_str(), nullptr)) ? "is not a number" : ""; },
        "");
    return CLI::Range(least, greatest) & is_number;
}

std::array<int, 2> parse_size(const std::string& text) {
    std::istringstream stream(text);
    std::array<int, 2> size{};
    char cross = 0;
    if (!(stream >> size[0] >> cross >> size[1]) || (cross != 'x' && cross != 'X') || !stream.eof() ||
        size[0] < least_window_width || size[1] < least_window_height || std::ranges::max(size) > greatest_window_side)
        throw CLI::ValidationError("--size",
                                   fmt::format("must be WxH, from {}x{} to {}x{}", least_window_width,
                                               least_window_height, greatest_window_side, greatest_window_side));
    return size;
}

void add_options(CLI::App& app, Options& options) {
    std::map<std::string, std::optional<Mode>> modes;
    for (const ModeChoice& choice : mode_choices) modes.emplace(name_of(choice.mode), choice.mode);
    std::map<std::string, std::optional<Look>> looks{{"auto", std::nullopt}};
    for (const Look look : {Look::flam3, Look::apophysis, Look::fractorium}) looks.emplace(name_of(look), look);

    app.add_option("FILE", options.file, "A flame file, or a PNG that carries its flame. Without one: the examples");
    app.add_option("--flame", options.flame, "The flame to show first: its name, or its number from 0");
    app.add_option_function<std::string>(
        "--size", [&](const std::string& text) { options.window_size = parse_size(text); }, "The window's size, WxH");
    app.add_option_function<double>(
           "--quality", [&](double quality) { options.quality = quality; }, "Samples per pixel to stop at")
        ->check(number_from(least_quality, greatest_quality));
    add_choice(app, "--mode", options.mode, modes, "How samples are accumulated");
    add_choice(app, "--look", options.overrides.look, looks, "Whose picture to draw");
    add_choice(app, "--randomness", options.overrides.randomness,
               {{"box-muller", Randomness::box_muller}, {"flam3", Randomness::flam3}}, "In place of the flame's own");
    add_choice(app, "--backend", options.backend,
               {{"auto", std::nullopt}, {"cuda", Backend::cuda}, {"cpu", Backend::cpu}}, "What renders");
    app.add_option("--threads", options.threads, "CPU threads; 0 for all cores")->check(CLI::Range(0, 4096));
    app.add_option("--seed", options.seed, "Chooses the samples");
    app.add_option("--jitter", options.load.jitter, "Standard deviation of each splat's offset, in pixels")
        ->check(number_from(0, greatest_jitter));
    app.add_option("--box-muller-rounds", options.load.box_muller_rounds, "Draws added to each iteration as load")
        ->check(CLI::Range(0, most_box_muller_rounds));
    app.set_version_flag("--version", "kiln " KILN_VERSION);
}

} // namespace

int run_with_options(int argc, char** argv, const std::string& name, const std::string& description,
                     const std::function<void(const Options&)>& run) {
    Options options;
    CLI::App app(description, name);
    add_options(app, options);
    try {
        app.parse(argc, argv);
        run(options);
        return 0;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", name, message_of(error));
        return 1;
    }
}

} // namespace kiln::viewer
