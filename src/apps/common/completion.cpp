#include "apps/common/documents.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace kiln::cli {
namespace {

bool takes_file(const Option& option) {
    return option.choices.empty() &&
           (option.form.empty() || option.form == "OUT" || option.form.find("FILE") != std::string::npos);
}

bool takes_folder(const Option& option) { return option.form == "FOLDER"; }

/// The commands that offer an option's values.
std::string bash_values(const Option& option) {
    if (takes_file(option)) return "compopt -o default; ";
    if (takes_folder(option)) return "compopt -o dirnames; ";
    return option.choices.empty() ? "" : fmt::format("words+=({}); ", fmt::join(option.choices, " "));
}

/// For use between single quotes, with a backslash before each of `special`.
std::string zsh_text(std::string_view text, std::string_view special = "[]:\\") {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '\'') escaped += "'\\'";
        if (special.find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

std::string zsh_values(const Option& option) {
    const std::string label = zsh_text(option.form.empty() ? option.names : option.form);
    if (takes_file(option)) return fmt::format(":{}:_files", label);
    if (takes_folder(option)) return fmt::format(":{}:_files -/", label);
    if (option.choices.empty()) return fmt::format(":{}: ", label);
    return fmt::format(":{}:({})", label, fmt::join(option.choices, " "));
}

std::string zsh_name(std::string path) {
    std::ranges::replace(path, ' ', '_');
    return '_' + path;
}

std::string zsh_function(const Subcommand& command, const std::string& path, bool is_program) {
    std::vector<std::string> entries{"'(- *)'{-h,--help}'[Shows the help]'"};
    if (is_program) entries.emplace_back("'(- *)--version[Shows the version]'");
    for (const Option& option : command.options) {
        const bool is_flag = option.kind == Option::Kind::flag;
        const char* const repeats = is_flag || option.kind == Option::Kind::value ? "" : "*";
        if (option.is_positional()) {
            entries.push_back(fmt::format("'{}{}'", repeats, zsh_values(option)));
            continue;
        }
        for (const std::string& name : option.spellings())
            entries.push_back(fmt::format("'{}{}{}[{}]{}'", repeats, name,
                                          !is_flag && name.starts_with("--") ? "=" : "", zsh_text(option.help),
                                          is_flag ? "" : zsh_values(option)));
    }
    const std::string options = fmt::format("{}", fmt::join(entries, " \\\n        "));
    if (command.subcommands.empty()) return fmt::format("{}() {{\n    _arguments {}\n}}\n", zsh_name(path), options);

    std::string children;
    for (const Subcommand& child : command.subcommands)
        children += fmt::format("\n        '{}:{}'", child.name, zsh_text(child.summary, "\\"));
    return fmt::format(R"({0}() {{
    local context state state_descr line subcommands=({1})
    typeset -A opt_args
    _arguments {2} ':command:->command' '*::argument:->argument' && return
    case $state in
    command) _describe command subcommands ;;
    argument) (($+functions[{0}_$words[1]])) && {0}_$words[1] ;;
    esac
}}
)",
                       zsh_name(path), children, options);
}

} // namespace

std::string bash_completion(const Subcommand& program) {
    std::vector<std::string> paths;
    std::string after_option, otherwise;
    for (const auto& [path, command] : every_command(program)) {
        paths.push_back('"' + path + '"');
        std::string names = command == &program ? "--help --version" : "--help", positional;
        for (const Subcommand& child : command->subcommands) positional += fmt::format("words+=({}); ", child.name);
        for (const Option& option : command->options) {
            if (option.is_positional()) {
                positional += bash_values(option);
                continue;
            }
            for (const std::string& name : option.spellings()) {
                names += ' ' + name;
                if (option.kind != Option::Kind::flag)
                    after_option += fmt::format("    \"{} {}\") {};;\n", path, name, bash_values(option));
            }
        }
        otherwise += fmt::format("        \"{}\") if [[ $2 == -* ]]; then words=({}); else {}fi ;;\n", path, names,
                                 positional.empty() ? ":; " : positional);
    }
    return fmt::format(R"(_{0}() {{
    local command={0} previous=$3 word words=()
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        case "$command $word" in {1}) command+=" $word" ;; esac
    done
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    case "$command $previous" in
{2}    *)
        case $command in
{3}        esac
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "${{words[*]}}" -- "$2")
}}
complete -F _{0} {0}
)",
                       program.name, fmt::join(paths, "|"), after_option, otherwise);
}

std::string zsh_completion(const Subcommand& program) {
    std::string functions;
    for (const auto& [path, command] : every_command(program))
        functions += zsh_function(*command, path, command == &program);
    return fmt::format(R"(#compdef {0}
{1}if [[ $funcstack[1] == _{0} ]]; then _{0} "$@"; else compdef _{0} {0}; fi
)",
                       program.name, functions);
}

} // namespace kiln::cli
