#pragma once

#include "apps/common/subcommand.hpp"

namespace kiln::cli {

void add_lab(Subcommand& program);

} // namespace kiln::cli
