#pragma once
// What Kiln adds to CLI11: options that are read by a Syntax, and Kiln's exit statuses.

#include "apps/common/syntax.hpp"

#include <CLI/CLI.hpp>

namespace kiln::cli {

/// Adds an option with one value. `names` is such as "--size", "-o,--output", or "FILE" for a positional option.
template <class Target, class T>
CLI::Option* add_option(CLI::App& command, const std::string& names, Target& target, const Syntax<T>& syntax,
                        const std::string& help) {
    const CLI::callback_t store = [&target, syntax, name = names.substr(names.find(',') + 1)](const auto& texts) {
        target = syntax.parse(name, texts.front());
        return true;
    };
    return command.add_option(names, store, help)->type_name(syntax.form);
}

/// Adds an option that may be repeated or, if it is positional, take several words. Its values replace the target's.
template <class T>
CLI::Option* add_repeated(CLI::App& command, const std::string& name, std::vector<T>& target, const Syntax<T>& syntax,
                          const std::string& help) {
    const CLI::callback_t store = [&target, syntax, name](const auto& texts) {
        target.clear();
        for (const std::string& text : texts) target.push_back(syntax.parse(name, text));
        return true;
    };
    CLI::Option* option = command.add_option(name, store, help)->type_name(syntax.form);
    return option->expected(1, -1)->allow_extra_args(option->get_positional());
}

/// Like add_repeated(), but commas separate values too.
template <class T>
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<T>& target, const Syntax<T>& syntax,
                      const std::string& help) {
    return add_repeated(command, name, target, syntax, help)->delimiter(',')->type_name(syntax.form + ',');
}

/// Parses the arguments with the options and subcommands that `declare` adds, and so runs the chosen callback.
/// Returns the exit status: 2 for a mistake in the arguments or a UsageError, and that of a CLI::RuntimeError.
int run_command_line(const std::string& name, const std::string& description, int count, const char* const* arguments,
                     const std::function<void(CLI::App&)>& declare);

} // namespace kiln::cli
