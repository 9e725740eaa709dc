// Measures how the viewer feels.

#include "apps/common/command_line.hpp"
#include "apps/viewer/arguments.hpp"
#include "apps/viewer/bench/driver.hpp"

#include <glad/gl.h>

namespace kiln::viewer {
namespace {

using Part = void (*)(Driver&);

const std::vector<std::pair<std::string_view, Part>> parts{
    {"viewing", measure_viewing},
    {"editing", measure_editing},
    {"breeding", measure_breeding},
    {"working", measure_working},
};

void print_path(const Display& display) {
    print_row("Path to the screen",
              display.through_host() ? "through the host: " + display.why_through_host() : "interop");
}

void measure(const Options& options, Part only) {
    Driver driver(options);
    const Document& document = driver.state.document();
    const ViewSpec& spec = driver.state.spec();
    print_row("Device", driver.state.device().name());
    print_row("OpenGL", reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    print_row("Flame", fmt::format("{} at {}x{}", document.name(document.index()), spec.width, spec.height));
    print_path(driver.app.display);
    for (const auto& [name, part] : parts) {
        if (only && part != only) continue;
        driver.state.set_mode(options.mode.value_or(Mode::automatic));
        part(driver);
    }
    print_path(driver.app.display);
}

} // namespace
} // namespace kiln::viewer

int main(int argc, char** argv) {
    using namespace kiln::viewer;
    Part only = nullptr;
    return run_with_options(
        argc, argv, "kiln-view-bench", "Measures the viewer. Saves screenshots in $KILN_SCREENSHOTS, if that is set.",
        [&](const Options& options) { measure(options, only); },
        [&](CLI::App& command) {
            kiln::cli::add_option(command, "--only", only, kiln::cli::choice(parts), "The one part to measure");
        });
}
