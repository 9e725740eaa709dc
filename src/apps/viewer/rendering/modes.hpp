#pragma once

#include "backends/histogram_builder.hpp"

namespace kiln::viewer {

struct ModeChoice {
    Mode mode;
    const char* how; ///< One line on how it works.
};

/// In the order of the number keys, which is also that of Mode.
inline constexpr std::array<ModeChoice, 5> mode_choices{{
    {Mode::atomic, "Adds floats to the pixel with atomicAdd."},
    {Mode::racy, "Plain +=, so threads overwrite each other."},
    {Mode::packed, "Count and colour in one 64-bit atomic add."},
    {Mode::tiled, "Sorts samples by tile, then sums each tile."},
    {Mode::automatic, "The faster of packed and tiled for this flame."},
}};

constexpr bool can_lose(Mode mode) { return mode == Mode::racy; }

/// What the window shows. All but the first compare two modes.
enum class Comparison { none, split, difference, loss };

inline constexpr std::array<std::string_view, 4> comparison_names{"picture", "split", "difference", "loss"};

} // namespace kiln::viewer
