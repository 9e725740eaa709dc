#pragma once

#include "apps/common/subcommand.hpp"

namespace kiln::cli {

void add_view(Subcommand& program);

} // namespace kiln::cli
