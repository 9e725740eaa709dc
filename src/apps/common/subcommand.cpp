#include "apps/common/subcommand.hpp"

namespace kiln::cli {

Option& Option::needs(std::string other) {
    needed.push_back(std::move(other));
    return *this;
}

Option& Option::excludes(std::string other) {
    excluded.push_back(std::move(other));
    return *this;
}

Option& Option::required() {
    is_required = true;
    return *this;
}

std::vector<std::string> Option::spellings() const {
    std::vector<std::string> each(1);
    for (const char letter : names) {
        if (letter == ',')
            each.emplace_back();
        else
            each.back() += letter;
    }
    return each;
}

Subcommand& Subcommand::add_subcommand(std::string child_name, std::string child_summary) {
    return subcommands.emplace_back(Subcommand{std::move(child_name), std::move(child_summary)});
}

Option& Subcommand::add_flag(std::string names, bool& target, std::string help) {
    return options.emplace_back(Option{.names = std::move(names), .help = std::move(help), .flag = &target});
}

bool Subcommand::given(std::string_view option_name) const {
    for (const Option& option : options)
        if (option.name() == option_name) return option.given;
    throw make_error("{} has no option {}", name, option_name);
}

std::vector<std::pair<std::string, const Subcommand*>> every_command(const Subcommand& program) {
    std::vector<std::pair<std::string, const Subcommand*>> commands{{program.name, &program}};
    for (const Subcommand& child : program.subcommands)
        for (const auto& [path, command] : every_command(child))
            commands.emplace_back(program.name + ' ' + path, command);
    return commands;
}

} // namespace kiln::cli
