#pragma once

#include "apps/cli/options.hpp"

namespace kiln::cli {

/// The seconds from each program's start to its exit, which include writing the PNG.
struct CommandSeconds {
    double kiln = 0;
    std::optional<double> flam3; ///< Unset if flam3-render is not installed, or refuses the flame.
};

/// Times `kiln render`, as the median of `runs` after a warm-up, and flam3-render once, on the same cores.
CommandSeconds time_commands(const RenderJob& job, Backend backend, int threads, int runs);

} // namespace kiln::cli
