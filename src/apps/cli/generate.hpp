#pragma once

#include "apps/common/subcommand.hpp"

namespace kiln::cli {

void add_generate(Subcommand& program);

} // namespace kiln::cli
