#pragma once

#include "apps/common/subcommand.hpp"

namespace kiln::viewer {

struct Options;

/// Declares the viewer's options, and returns what they write to. `kiln` has them too, for its man page.
Options& add_options(cli::Subcommand& command);

} // namespace kiln::viewer
