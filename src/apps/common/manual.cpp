#include "apps/common/documents.hpp"

#include <fmt/ranges.h>

namespace kiln::cli {
namespace {

std::string roff(std::string_view text) {
    std::string escaped = text.starts_with('.') ? "\\&" : "";
    for (const char letter : text) {
        switch (letter) {
        case '\\': escaped += "\\e"; break;
        case '-': escaped += "\\-"; break;
        case '\'': escaped += "\\(aq"; break;
        case '|': escaped += "|\\:"; break; // A long list of choices may break here.
        case '\n': escaped += "\n.br\n\\&"; break;
        default: escaped += letter;
        }
    }
    return escaped;
}

std::string spelling(const Option& option) {
    const bool many = option.kind == Option::Kind::list || option.kind == Option::Kind::repeated;
    if (option.is_positional()) return fmt::format("\\fI{}\\fR{}", roff(option.names), many ? "..." : "");
    const std::string names = roff(fmt::format("{}", fmt::join(option.spellings(), ", ")));
    if (option.kind == Option::Kind::flag) return fmt::format("\\fB{}\\fR", names);
    return fmt::format("\\fB{}\\fR \\fI{}\\fR{}", names, roff(option.form),
                       option.kind == Option::Kind::list ? ",..." : "");
}

std::string synopsis(const Subcommand& command, const std::string& path) {
    std::string line = fmt::format("\\fB{}\\fR", roff(path));
    bool has_more = false;
    for (const Option& option : command.options) {
        if (option.is_required && !option.is_positional())
            line += fmt::format(" \\fB{}\\fR \\fI{}\\fR", roff(option.spellings().front()), roff(option.form));
        has_more |= !option.is_required && !option.is_positional();
    }
    if (has_more) line += " [\\fIOPTIONS\\fR]";
    for (const Option& option : command.options)
        if (option.is_positional()) line += option.is_required ? " " + spelling(option) : " [" + spelling(option) + "]";
    return line + "\n.br\n";
}

std::string section(const Subcommand& command, const std::string& path) {
    std::string text = fmt::format(".SS {}\n{}.\n", roff(path), roff(command.summary));
    if (!command.footer.empty()) text += roff(command.footer) + '\n';
    for (const Option& option : command.options) {
        text += fmt::format(".TP\n{}\n{}.\n", spelling(option), roff(option.help));
        const auto add = [&](std::string_view lead, const std::vector<std::string>& names) {
            if (!names.empty()) text += roff(fmt::format("{} {}.", lead, fmt::join(names, ", "))) + '\n';
        };
        if (option.is_positional()) add("One of", option.choices);
        add("Needs", option.needed);
        add("Not with", option.excluded);
    }
    return text;
}

} // namespace

std::string manual_page(const Subcommand& program, std::string_view closing) {
    std::string synopses, sections;
    for (const auto& [path, command] : every_command(program)) {
        if (command == &program) continue;
        if (command->subcommands.empty()) synopses += synopsis(*command, path);
        sections += section(*command, path);
    }
    return fmt::format(R"(.TH {0} 1 "" "{0} {1}"
.nh
.ad l
.SH NAME
{0} \- {2}
.SH SYNOPSIS
{3}\fB{0} \-\-version\fR
.SH COMMANDS
Each takes \fB\-\-help\fR.
{4}{5})",
                       program.name, KILN_VERSION, roff(program.summary), synopses, sections, closing);
}

} // namespace kiln::cli
