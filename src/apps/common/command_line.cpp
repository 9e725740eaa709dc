#include "apps/common/command_line.hpp"

namespace kiln::cli {

int run_command_line(const std::string& name, const std::string& description, int count, const char* const* arguments,
                     const std::function<void(CLI::App&)>& declare) {
    constexpr int bad_usage = 2;
    CLI::App program(description, name);
    program.set_version_flag("--version", "kiln " KILN_VERSION);
    program.require_subcommand(0, 1);
    declare(program);
    try {
        program.parse(count, arguments);
    } catch (const CLI::RuntimeError& error) {
        return error.get_exit_code();
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : bad_usage;
    } catch (const UsageError& error) {
        program.exit(CLI::ValidationError(error.what()));
        return bad_usage;
    }
    const CLI::App* chosen = &program;
    while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
    if (chosen->get_subcommands({}).empty()) return 0;
    // The arguments stop short of a subcommand. The help lists those that could follow.
    fmt::print(stderr, "{}", program.help());
    return bad_usage;
}

} // namespace kiln::cli
