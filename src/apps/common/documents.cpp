#include "apps/common/documents.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace kiln::cli {
namespace {

/// Returns the command and all those below it, parents first, each with its words, such as "kiln render".
std::vector<std::pair<std::string, const CLI::App*>> every_command(const CLI::App& command) {
    std::vector<std::pair<std::string, const CLI::App*>> commands{{command.get_name(), &command}};
    for (const CLI::App* child : command.get_subcommands({}))
        for (const auto& [path, descendant] : every_command(*child))
            commands.emplace_back(command.get_name() + ' ' + path, descendant);
    return commands;
}

std::vector<std::string> spellings(const CLI::Option& option) {
    return CLI::detail::split(option.get_name(false, true), ',');
}

bool is_flag(const CLI::Option& option) { return option.get_expected_max() == 0; }

bool takes_file(const CLI::Option& option) {
    const std::string form = option.get_type_name();
    return form.empty() || form == "OUT" || form == "FILE";
}

bool takes_folder(const CLI::Option& option) { return option.get_type_name() == "FOLDER"; }

/// Returns the words that an option accepts, with spaces between them. A placeholder, which is in capitals, has none.
std::string choices(const CLI::Option& option) {
    std::string form = option.get_type_name();
    if (form.empty() || std::isupper(form.front())) return "";
    std::erase(form, ',');
    std::ranges::replace(form, '|', ' ');
    return form;
}

std::string roff_text(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) {
        switch (letter) {
        case '\\': escaped += "\\e"; break;
        case '-': escaped += "\\-"; break;
        case '\'': escaped += "\\(aq"; break;
        case '|': escaped += "|\\:"; break; // A long list of choices may break here.
        case '\n': escaped += ' '; break;
        default: escaped += letter;
        }
    }
    return escaped;
}

/// Returns the bash commands that offer an option's values.
std::string bash_values(const CLI::Option& option) {
    if (takes_file(option)) return "compopt -o default; ";
    if (takes_folder(option)) return "compopt -o dirnames; ";
    return fmt::format("words+=({}); ", choices(option));
}

/// Escapes text for use between single quotes, with a backslash before each character of `special`.
std::string zsh_text(std::string_view text, std::string_view special = "[]:\\") {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '\'') escaped += "'\\'";
        if (special.find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

std::string zsh_values(const CLI::Option& option) {
    const std::string label = zsh_text(option.get_single_name());
    if (takes_file(option)) return fmt::format(":{}:_files", label);
    if (takes_folder(option)) return fmt::format(":{}:_files -/", label);
    return choices(option).empty() ? fmt::format(":{}: ", zsh_text(option.get_type_name()))
                                   : fmt::format(":{}:({})", label, choices(option));
}

std::string zsh_name(std::string path) {
    std::ranges::replace(path, ' ', '_');
    return '_' + path;
}

std::string zsh_function(const CLI::App& command, const std::string& path) {
    std::vector<std::string> entries;
    for (const CLI::Option* option : command.get_options()) {
        const bool ends_line = option == command.get_help_ptr() || option == command.get_version_ptr();
        const char* const prefix = ends_line ? "(- *)" : option->get_expected_max() > 1 ? "*" : "";
        const std::string values = is_flag(*option) ? "" : zsh_values(*option);
        if (option->get_positional()) {
            entries.push_back(fmt::format("'{}{}'", prefix, values));
            continue;
        }
        for (const std::string& name : spellings(*option))
            entries.push_back(fmt::format("'{}{}{}[{}]{}'", prefix, name,
                                          !is_flag(*option) && name.starts_with("--") ? "=" : "",
                                          zsh_text(option->get_description()), values));
    }
    const std::string options = fmt::format("{}", fmt::join(entries, " \\\n        "));
    std::string children;
    for (const CLI::App* child : command.get_subcommands({}))
        children += fmt::format("\n        '{}:{}'", child->get_name(), zsh_text(child->get_description(), "\\"));
    if (children.empty()) return fmt::format("{}() {{\n    _arguments {}\n}}\n", zsh_name(path), options);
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

std::string manual_page(const CLI::App& program, std::string_view closing_sections) {
    const CLI::Formatter formatter;
    std::string synopses, sections;
    for (const auto& [path, command] : every_command(program)) {
        if (command == &program) continue;
        std::string synopsis = path + " [OPTIONS]";
        sections += fmt::format(".SS {}\n{}.\n{}\n", roff_text(path), roff_text(command->get_description()),
                                roff_text(command->get_footer()));
        for (const CLI::Option* option : command->get_options()) {
            if (option == command->get_help_ptr()) continue;
            if (option->get_positional()) synopsis += ' ' + formatter.make_option_usage(option);
            sections += fmt::format(
                ".TP\n\\fB{}\\fR{}\n{}.\n", roff_text(formatter.make_option_name(option, option->get_positional())),
                roff_text(formatter.make_option_opts(option)), roff_text(option->get_description()));
        }
        if (command->get_subcommands({}).empty()) synopses += roff_text(synopsis) + "\n.br\n";
    }
    return fmt::format(R"(.TH {0} 1 "" "{0} {1}"
.nh
.ad l
.SH NAME
{0} \- {2}
.SH SYNOPSIS
{3}{0} \-\-version
.SH COMMANDS
Each takes \fB\-\-help\fR.
{4}{5})",
                       program.get_name(), KILN_VERSION, roff_text(program.get_description()), synopses, sections,
                       closing_sections);
}

std::string bash_completion(const CLI::App& program) {
    std::vector<std::string> paths;
    std::string after_option, otherwise;
    for (const auto& [path, command] : every_command(program)) {
        paths.push_back('"' + path + '"');
        std::string names, positional;
        for (const CLI::App* child : command->get_subcommands({}))
            positional += fmt::format("words+=({}); ", child->get_name());
        for (const CLI::Option* option : command->get_options()) {
            if (option->get_positional()) {
                positional += bash_values(*option);
                continue;
            }
            for (const std::string& name : spellings(*option)) {
                names += ' ' + name;
                if (!is_flag(*option))
                    after_option += fmt::format("    \"{} {}\") {};;\n", path, name, bash_values(*option));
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
                       program.get_name(), fmt::join(paths, "|"), after_option, otherwise);
}

std::string zsh_completion(const CLI::App& program) {
    std::string functions;
    for (const auto& [path, command] : every_command(program)) functions += zsh_function(*command, path);
    return fmt::format(R"(#compdef {0}
{1}if [[ $funcstack[1] == _{0} ]]; then _{0} "$@"; else compdef _{0} {0}; fi
)",
                       program.get_name(), functions);
}

} // namespace kiln::cli
