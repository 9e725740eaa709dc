#pragma once

#include "arguments/subcommand.hpp"

namespace kiln::cli {

void add_view(Subcommand& program);

} // namespace kiln::cli
