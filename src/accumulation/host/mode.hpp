#pragma once

#include <array>
#include <string_view>

namespace kiln {

/// How samples reach the histogram. `discard` counts deposits and writes nothing, which gives the speed that the other
/// modes are measured against.
enum class Mode { atomic, racy, packed, tiled, automatic, discard };

constexpr std::string_view name_of(Mode mode) {
    return std::array<std::string_view, 6>{"atomic", "racy", "packed", "tiled", "auto", "discard"}[int(mode)];
}

constexpr bool has_float_bins(Mode mode) { return mode == Mode::atomic || mode == Mode::racy; }

} // namespace kiln
