#pragma once

#include "backends/histogram_builder.hpp"

namespace kiln::viewer {

struct ModeChoice {
    Mode mode;
    const char* summary;
};

/// The modes that the viewer offers, in the order of the number keys, which is also the order of Mode.
inline constexpr std::array<ModeChoice, 5> mode_choices{{
    {Mode::atomic, "Adds floats to the pixel with atomicAdd."},
    {Mode::racy, "Plain +=, so threads overwrite each other."},
    {Mode::packed, "Count and colour in one 64-bit atomic add."},
    {Mode::tiled, "Sorts samples by tile, then sums each tile."},
    {Mode::automatic, "The faster of packed and tiled for this flame."},
}};

constexpr bool can_lose(Mode mode) { return mode == Mode::racy; }

/// Which of two compared modes the loss map shows: 1 for the rival if it alone can lose, and else 0.
constexpr int mapped_side(Mode chosen, Mode rival) { return can_lose(rival) && !can_lose(chosen) ? 1 : 0; }

/// How the window compares the chosen mode with its rival.
enum class Comparison { none, split, difference, loss };

inline constexpr std::array<std::string_view, 4> comparison_names{"none", "split", "difference", "loss"};

} // namespace kiln::viewer
