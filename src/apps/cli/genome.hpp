#pragma once

#include "apps/common/subcommand.hpp"

namespace kiln::cli {

void add_genome(Subcommand& program);

} // namespace kiln::cli
