#include "apps/viewer/arguments.hpp"

#include "apps/common/command_line.hpp"
#include "apps/common/console.hpp"
#include "apps/common/render_syntax.hpp"
#include "apps/viewer/state/settings.hpp"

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

void add_options(CLI::App& command, const std::function<void(const Options&)>& run) {
    using cli::add_option, cli::any_text, cli::number;
    const auto options = std::make_shared<Options>();
    add_option(command, "FILE", options->file, any_text(""),
               "A flame file, or a PNG that carries its flame. Without one: the examples");
    add_option(command, "--flame", options->flame, any_text("INDEX|NAME"), "The flame to show first; counts from 0");
    add_option(command, "--size", options->window_size, window_size_syntax(), "The window's size");
    add_option(command, "--quality", options->quality, number("Q", min_quality, max_quality),
               "Samples per pixel to stop at");
    add_option(command, "--mode", options->mode, cli::mode_syntax(), "How samples are accumulated");
    add_option(command, "--look", options->render.look, cli::look_syntax(), "Whose picture to draw");
    add_option(command, "--randomness", options->render.randomness, cli::randomness_syntax(),
               "In place of the flame's own");
    add_option(command, "--backend", options->device.backend, cli::backend_syntax(), "What renders");
    add_option(command, "--threads", options->device.threads, number("N", 0, 4096), "CPU threads; 0 for all cores");
    add_option(command, "--seed", options->render.seed, number<u64>("S", 0, ~0ULL), "Chooses the samples");
    add_option(command, "--jitter", options->render.jitter, number("PIXELS", 0.0, max_jitter),
               "Standard deviation of each splat's offset");
    add_option(command, "--box-muller-rounds", options->render.box_muller_rounds,
               number<u32>("N", 0, max_box_muller_rounds), "Draws added to each iteration as load");
    command.callback([options, run] { run(*options); });
}

int run_with_options(int argc, char** argv, const std::string& name, const std::string& description,
                     const std::function<void(const Options&)>& run, const std::function<void(CLI::App&)>& add_more) {
    try {
        return cli::run_command_line(name, description, argc, argv, [&](CLI::App& program) {
            add_options(program, run);
            if (add_more) add_more(program);
        });
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", name, cli::message_of(error));
        return 1;
    }
}

} // namespace kiln::viewer
