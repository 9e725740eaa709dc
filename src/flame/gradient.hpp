#pragma once
// Making and changing palettes. New colours have 8 bits a channel, which every program reads exactly.

#include "flame/flame.hpp"

#include <span>

namespace kiln {

inline constexpr int gradient_entries = 256;

/// A colour at one entry of a gradient.
struct Stop {
    int entry = 0; ///< From 0 to gradient_entries - 1.
    Rgba colour;

    bool operator==(const Stop&) const = default;
};

/// The palette that blends from each stop to the next, and from the last round to the first. Stops may come in any
/// order; of two at one entry, the later counts. Without stops the palette is black.
Palette blend_stops(std::span<const Stop> stops);

/// The colours as a palette. If they are too few for one, they are spread evenly from end to end and blended.
Palette palette_of(std::span<const Rgba> colours);

/// The fewest stops that follow the palette closely, up to `max_stops`. There is always one at each end.
std::vector<Stop> fit_stops(const Palette& palette, std::size_t max_stops);

/// The palette's colour at a position from 0 to 1.
Rgba sample_palette(const Palette& palette, double position);

/// Changes to a whole palette. The defaults change nothing.
struct PaletteAdjustment {
    int rotation = 0;      ///< In 256ths of the palette, towards its end.
    double hue = 0;        ///< In turns.
    double saturation = 0; ///< From -1, grey, to 1, twice as saturated.
    double brightness = 0; ///< From -1, black, to 1, twice as bright.
    double contrast = 0;   ///< From -1, all middle grey, to 1, twice as far from it.

    bool operator==(const PaletteAdjustment&) const = default;
};

Palette adjusted(Palette palette, const PaletteAdjustment& adjustment);
std::vector<Stop> adjusted(std::vector<Stop> stops, const PaletteAdjustment& adjustment);

} // namespace kiln
