#include "apps/viewer/arguments.hpp"

#include "apps/viewer/state/viewer_state.hpp"
#include "flame/look.hpp"

namespace kiln::viewer {
namespace {

using WindowSize = std::array<int, 2>;

cli::Syntax<WindowSize> window_size_syntax() {
    return {
        "WxH",
        fmt::format("WxH, from {}x{} to {}x{}", min_window_width, min_window_height, max_window_side, max_window_side),
        [](const std::string& text) {
            return cli::read_size<WindowSize>(text, min_window_width, min_window_height, max_window_side);
        }};
}

} // namespace

Options& add_options(cli::Subcommand& command) {
    using cli::any_text, cli::choice, cli::named, cli::number;
    auto& options = command.state<Options>();
    std::vector<std::pair<std::string_view, Mode>> modes;
    modes.reserve(mode_choices.size());
    for (const ModeChoice& entry : mode_choices) modes.emplace_back(name_of(entry.mode), entry.mode);

    command.add("FILE", options.file, any_text(""),
                "A flame file, or a PNG that carries its flame. Without one: the examples");
    command.add("--flame", options.flame, any_text("INDEX|NAME"), "The flame to show first; counts from 0");
    command.add("--size", options.window_size, window_size_syntax(), "The window's size");
    command.add("--quality", options.quality, number("Q", min_quality, max_quality), "Samples per pixel to stop at");
    command.add("--mode", options.mode, choice(modes), "How samples are accumulated");
    command.add("--look", options.overrides.look,
                named<std::optional<Look>>({Look::flam3, Look::apophysis, Look::fractorium}), "Whose picture to draw");
    command.add("--randomness", options.overrides.randomness,
                choice<Randomness>({{"box-muller", Randomness::box_muller}, {"flam3", Randomness::flam3}}),
                "In place of the flame's own");
    command.add("--backend", options.backend, named<std::optional<Backend>>({Backend::cuda, Backend::cpu}),
                "What renders");
    command.add("--threads", options.threads, number("N", 0, 4096), "CPU threads; 0 for all cores");
    command.add("--seed", options.seed, number<u64>("S", 0, ~0ULL), "Chooses the samples");
    command.add("--jitter", options.load.jitter, number("PIXELS", 0.0, max_jitter),
                "Standard deviation of each splat's offset");
    command.add("--box-muller-rounds", options.load.box_muller_rounds, number("N", 0, max_box_muller_rounds),
                "Draws added to each iteration as load");
    return options;
}

} // namespace kiln::viewer
