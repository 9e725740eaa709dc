#pragma once

#include "arguments/subcommand.hpp"

namespace kiln::cli {

void add_genome(Subcommand& program);

} // namespace kiln::cli
