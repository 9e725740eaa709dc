#pragma once

#include <functional>
#include <string>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace kiln::viewer {

struct Options;

/// Declares the viewer's options on `command`, and has it call `run` with their values after parsing.
void add_options(CLI::App& command, const std::function<void(const Options&)>& run);

/// Parses the command line, and calls `run` with the options. Returns the exit status, having printed any error.
int run_with_options(int argc, char** argv, const std::string& name, const std::string& description,
                     const std::function<void(const Options&)>& run,
                     const std::function<void(CLI::App&)>& add_more = {});

} // namespace kiln::viewer
