#pragma once
// A command line as plain data. The parser, the man page and the shells' completion all read it.

#include "apps/common/syntax.hpp"

#include <list>
#include <memory>

namespace kiln::cli {

struct Option {
    enum class Kind {
        flag,
        value,
        list,    ///< "a,b", and the option may be repeated. Without a dash it takes several words too.
        repeated ///< Like a list, but a comma is part of the value.
    };

    /// Each takes the name of another option of the same subcommand, which may be declared later.
    Option& needs(std::string other);
    Option& excludes(std::string other);
    Option& required();

    bool is_positional() const { return !names.starts_with('-'); }
    std::vector<std::string> spellings() const;
    std::string name() const { return spellings().back(); }

    Kind kind = Kind::flag;
    std::string names; ///< "--size", "-o,--output", or "FILE" for a positional one.
    std::string form, help;
    std::vector<std::string> choices, needed, excluded;
    bool is_required = false;
    bool given = false; ///< Known by the time that the action runs.
    bool* flag = nullptr;
    std::function<void(const std::vector<std::string>&)> set;
};

/// A program, or one of its subcommands at any depth. Options write to their targets, so keep those in its state().
struct Subcommand {
    Subcommand& add_subcommand(std::string child_name, std::string child_summary);

    /// A new `T` that lives as long as the subcommand.
    template <class T> T& state() { return *static_cast<T*>(states.emplace_back(std::make_shared<T>()).get()); }

    Option& add_flag(std::string names, bool& target, std::string help);

    template <class Target, class T>
    Option& add(std::string names, Target& target, const Syntax<T>& syntax, std::string help) {
        Option& option = options.emplace_back(
            Option{Option::Kind::value, std::move(names), syntax.form, std::move(help), syntax.choices});
        option.set = [&target, syntax, option_name = option.name()](const std::vector<std::string>& texts) {
            target = syntax.parse(option_name, texts.front());
        };
        return option;
    }

    /// What is given replaces what the target held.
    template <class T>
    Option& add_list(std::string names, std::vector<T>& target, const Syntax<T>& syntax, std::string help) {
        Option& option = add_repeated(std::move(names), target, syntax, std::move(help));
        option.kind = Option::Kind::list;
        return option;
    }

    template <class T>
    Option& add_repeated(std::string names, std::vector<T>& target, const Syntax<T>& syntax, std::string help) {
        Option& option = options.emplace_back(
            Option{Option::Kind::repeated, std::move(names), syntax.form, std::move(help), syntax.choices});
        option.set = [&target, syntax, option_name = option.name()](const std::vector<std::string>& texts) {
            target.clear();
            for (const std::string& text : texts) target.push_back(syntax.parse(option_name, text));
        };
        return option;
    }

    /// What the subcommand does. `work` returns the exit status, or nothing for 0, and may throw UsageError.
    template <class Work> void on_run(Work work) {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>)
            action = [work] { return work(), 0; };
        else
            action = work;
    }

    /// Whether the user typed the option with this name().
    bool given(std::string_view option_name) const;

    std::string name, summary;
    std::string footer;            ///< Ends the help.
    bool takes_one_option = false; ///< Exactly one must be given.
    std::list<Option> options;
    std::list<Subcommand> subcommands;
    std::function<int()> action; ///< Without one, the help is shown as a mistake.
    /// If set on a program's own subcommand, it gets the remaining arguments unread.
    std::function<void(std::vector<std::string>)> pass_on;
    std::vector<std::shared_ptr<void>> states;
};

/// The program and all below it, parents first, each with the words that lead to it, such as "kiln render".
std::vector<std::pair<std::string, const Subcommand*>> every_command(const Subcommand& program);

/// Reads the arguments and runs the chosen action. Returns the exit status, which is 2 for a mistake in them.
int parse_and_run(Subcommand& program, int count, const char* const* arguments);

} // namespace kiln::cli
