#include "apps/viewer/window/command_line.hpp"

#include "apps/viewer/arguments.hpp"

namespace kiln::viewer {

int run_with_options(int argc, char** argv, const std::string& name, const std::string& description,
                     const std::function<void(const Options&)>& run,
                     const std::function<void(cli::Subcommand&)>& add_more) {
    cli::Subcommand program{name, description};
    const Options& options = add_options(program);
    if (add_more) add_more(program);
    program.on_run([&] { run(options); });
    try {
        return cli::parse_and_run(program, argc, argv);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", name, message_of(error));
        return 1;
    }
}

} // namespace kiln::viewer
