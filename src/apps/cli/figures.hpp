#pragma once
// How the tables of `compare` and `bench` format their numbers.

#include "backends/histogram_builder.hpp"
#include "util/error.hpp"

#include <fmt/format.h>

namespace kiln::cli {

inline std::string billions(double rate) { return fmt::format("{:#.4g}", rate / 1e9); }
inline std::string milliseconds(double seconds) { return fmt::format("{:.2f}", seconds * 1e3); }

/// Formats a fraction in per cent. A small one keeps two significant digits, so that it never reads as 0.
inline std::string percent(double fraction) {
    return fraction < 0.01 ? fmt::format("{:.2g}%", 100 * fraction) : fmt::format("{:.1f}%", 100 * fraction);
}

/// Names the mode that ran, as in "tiled", or "auto (tiled)" if another was asked for.
inline std::string mode_label(Mode asked, Mode ran) {
    return asked == ran ? std::string(name_of(ran)) : fmt::format("{} ({})", name_of(asked), name_of(ran));
}

} // namespace kiln::cli
