#pragma once

#include "apps/viewer/state/viewer_state.hpp"

namespace kiln::cli {
struct Subcommand;
}

namespace kiln::viewer {

/// Parses the command line, and calls `run` with it. Returns the exit status, having printed any error.
int run_with_options(int argc, char** argv, const std::string& name, const std::string& description,
                     const std::function<void(const Options&)>& run,
                     const std::function<void(cli::Subcommand&)>& add_more = {});

} // namespace kiln::viewer
