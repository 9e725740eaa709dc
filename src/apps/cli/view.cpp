#include "apps/cli/view.hpp"

#include "apps/common/process.hpp"
#include "apps/viewer/arguments.hpp"
#include "util/error.hpp"
#include "util/platform/subprocess.hpp"
#include "util/text.hpp"

namespace kiln::cli {
namespace {

/// Becomes kiln-view, from the folder of this program. Throws Error if it is absent or cannot be loaded.
[[noreturn]] void view(std::vector<std::string> arguments) {
    const std::string viewer = own_program().replace_filename("kiln-view");
    // A missing library shows only after exec has succeeded, when it is too late to explain.
    constexpr int loader_failed = 127;
    const Outcome trial = run_command({{viewer, "--help"}});
    if (!trial.found)
        throw make_error(
            "the viewer is not installed: there is no {}. It needs GLFW, Dear ImGui, glad, FreeType, muparser "
            "and the font Inter (on Debian: libglfw3-dev libimgui-dev python3-glad libfreetype-dev "
            "libmuparser-dev fonts-inter); with those, build Kiln with -DKILN_VIEWER=ON",
            viewer);
    if (trial.status == loader_failed)
        throw make_error("the viewer cannot start without its libraries, OpenGL and GLFW: {}", trimmed(trial.output));
    arguments.insert(arguments.begin(), viewer);
    exec(std::move(arguments));
}

} // namespace

void add_view(Subcommand& program) {
    Subcommand& command = program.add_subcommand("view", "Open the desktop viewer");
    viewer::add_options(command);
    command.pass_on = view;
}

} // namespace kiln::cli
