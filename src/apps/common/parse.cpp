// The only source that includes CLI11, which is slow to compile.

#include "apps/common/subcommand.hpp"

#include <CLI/CLI.hpp>

namespace kiln::cli {
namespace {

constexpr int bad_usage = 2;

CLI::Option* declare(CLI::App& app, const Option& option) {
    if (option.kind == Option::Kind::flag) return app.add_flag(option.names, *option.flag, option.help);
    const auto set = [&option](const CLI::results_t& texts) { return option.set(texts), true; };
    CLI::Option* declared = app.add_option(option.names, CLI::callback_t(set), option.help)->type_name(option.form);
    if (option.kind == Option::Kind::value) return declared;
    declared->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args(option.is_positional());
    if (option.kind == Option::Kind::list)
        declared->delimiter(',')->type_name(option.form.empty() ? "" : option.form + ",");
    return declared;
}

void declare(CLI::App& app, const Subcommand& command) {
    for (const Option& option : command.options) declare(app, option)->required(option.is_required);
    for (const Option& option : command.options) {
        for (const std::string& other : option.needed) app.get_option(option.name())->needs(other);
        for (const std::string& other : option.excluded) app.get_option(option.name())->excludes(other);
    }
    if (command.takes_one_option) app.require_option(1);
    app.require_subcommand(0, 1);
    for (const Subcommand& child : command.subcommands) declare(*app.add_subcommand(child.name, child.summary), child);
    app.footer(command.footer); // Last, or the children would inherit it.
}

/// `parents` are the names before the command's own, for its help.
int run(const CLI::App& app, Subcommand& command, const std::string& parents) {
    for (Option& option : command.options) option.given = app.count(option.name()) > 0;
    for (Subcommand& child : command.subcommands)
        if (app.got_subcommand(child.name))
            return run(*app.get_subcommand(child.name), child, parents + (parents.empty() ? "" : " ") + command.name);
    if (command.action) return command.action();
    fmt::print(stderr, "{}", app.help(parents));
    return bad_usage;
}

} // namespace

int parse_and_run(Subcommand& program, int count, const char* const* arguments) {
    for (const Subcommand& child : program.subcommands) {
        if (!child.pass_on || count < 2 || child.name != arguments[1]) continue;
        child.pass_on({arguments + 2, arguments + count});
        return 0;
    }
    CLI::App app(program.summary, program.name);
    app.set_version_flag("--version", "kiln " KILN_VERSION);
    declare(app, program);
    try {
        app.parse(count, arguments);
        return run(app, program, "");
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : bad_usage;
    } catch (const UsageError& error) {
        app.exit(CLI::ValidationError(error.what()));
        return bad_usage;
    }
}

} // namespace kiln::cli
