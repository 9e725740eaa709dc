#pragma once

#include "apps/common/subcommand.hpp"

namespace kiln::cli {

void add_info(Subcommand& program);

} // namespace kiln::cli
