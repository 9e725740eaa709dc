#pragma once

#include "apps/common/subcommand.hpp"

namespace kiln::cli {

void add_merge(Subcommand& program);

} // namespace kiln::cli
