#pragma once
// What the system shows of a command line, made from its declaration so that the two cannot differ.

#include "apps/common/subcommand.hpp"

namespace kiln::cli {

/// In roff. `closing` is roff too: the sections that follow the commands.
std::string manual_page(const Subcommand& program, std::string_view closing);

std::string bash_completion(const Subcommand& program);
std::string zsh_completion(const Subcommand& program);

} // namespace kiln::cli
