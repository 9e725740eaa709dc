#pragma once

#include "arguments/subcommand.hpp"

namespace kiln::cli {

void add_merge(Subcommand& program);

} // namespace kiln::cli
