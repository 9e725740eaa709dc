#pragma once
// The man page and the shells' completion scripts. They are made from the declared options, so they match the program.

#include "apps/common/command_line.hpp"

namespace kiln::cli {

/// Returns the man page in roff. `closing_sections` is roff that follows the sections on the commands.
std::string manual_page(const CLI::App& program, std::string_view closing_sections);

/// The completion scripts offer values by an option's Syntax::form: file names for FILE, OUT or no form, folders for
/// FOLDER, and the words of a form such as "cuda|cpu".
std::string bash_completion(const CLI::App& program);
std::string zsh_completion(const CLI::App& program);

} // namespace kiln::cli
