#pragma once
// Each function adds one subcommand to `kiln`, and is defined in the file of that name.

#include "apps/common/command_line.hpp"

#include <span>

namespace kiln::cli {

void add_render(CLI::App& program);
void add_animate(CLI::App& program);
void add_merge(CLI::App& program);
void add_compare(CLI::App& program);
void add_info(CLI::App& program);
void add_genome(CLI::App& program);
void add_bench(CLI::App& program);
void add_lab(CLI::App& program);
void add_generate(CLI::App& program);

/// `arguments` is the whole command line, whose end is passed on to kiln-view.
void add_view(CLI::App& program, std::span<char*> arguments);

} // namespace kiln::cli
