#include "apps/cli/commands.hpp"
#include "apps/viewer/arguments.hpp"
#include "util/platform/process.hpp"
#include "util/platform/subprocess.hpp"

namespace kiln::cli {
namespace {

/// Replaces this process with the kiln-view that is in the same folder as this program.
[[noreturn]] void exec_viewer(std::span<char*> arguments) {
    std::vector<std::string> words{own_program().replace_filename("kiln-view")};
    if (!std::filesystem::exists(words.front()))
        throw make_error(
            "the viewer is not installed: there is no {}. It needs GLFW, Dear ImGui, glad, FreeType, muparser "
            "and the font Inter (on Debian: libglfw3-dev libimgui-dev python3-glad libfreetype-dev "
            "libmuparser-dev fonts-inter); with those, build Kiln with -DKILN_VIEWER=ON",
            words.front());
    words.insert(words.end(), arguments.begin(), arguments.end());
    exec(std::move(words));
}

} // namespace

void add_view(CLI::App& program, std::span<char*> arguments) {
    CLI::App& command = *program.add_subcommand("view", "Open the desktop viewer");
    // The options are declared only for the man page and completion: kiln-view parses the arguments itself.
    viewer::add_options(command, nullptr);
    command.preparse_callback([arguments](std::size_t remaining) { exec_viewer(arguments.last(remaining)); });
}

} // namespace kiln::cli
