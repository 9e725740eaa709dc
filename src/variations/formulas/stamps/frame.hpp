#pragma once
// What all stamps share. A stamp picks a random place in a square, or takes the input point, and gives it the colour
// that a pattern has there. The pattern is the stamp's colour_at(), which returns red, green and blue from 0 to 1.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Ends the parameters of a stamp. `ColorOnly` colours the input point, `Gradient` is a StampColouring, and the others
/// turn brightness into z.
#define KILN_STAMP_PARAMETERS                                                                                          \
    (colours_input, 0, .name = "ColorOnly", .limits = truncated(0, 1)),                                                \
        (colouring, 0, .name = "Gradient", .kind = Kind::mode, .limits = truncated(0, 2)), (scale_z, 0),               \
        (offset_z, 0), (reset_z, 1, .limits = truncated(0, 1))

/// A parameter from which JWildfire's editor fills in the others. It has no effect of its own.
#define KILN_UNUSED_SEED(NAME, DEFAULT) (unused_seed, DEFAULT, .name = NAME, .kind = Kind::seed, .limits = truncated())

inline constexpr u32 stamp_traits = trait::writes_colour | trait::sets_rgb;

/// Completes a stamp whose square reaches HALF_SIDE from the origin. The few that need more than colour_at(place)
/// spell these members out.
#define KILN_STAMP(HALF_SIDE)                                                                                          \
    KILN_TRAITS(stamp_traits);                                                                                         \
    void apply(Stage, XformState<Real>& state, auto& random, Table palette) const {                                    \
        const Vec2<Real> place = stamp_place(*this, HALF_SIDE, state, random);                                         \
        paint_stamp(*this, place, colour_at(place), palette, state);                                                   \
    }                                                                                                                  \
    KILN_TABLE(copy_table, inputs.palette)

enum class StampColouring { own_colours, nearest_in_palette, brightness_as_coordinate };

#ifdef KILN_CATALOG
/// The table of a stamp whose pattern has numbers of its own. paint_stamp() looks for the palette at the table's end.
inline std::vector<float> followed_by_palette(std::vector<float> numbers, std::span<const float> palette) {
    numbers.insert(numbers.end(), palette.begin(), palette.end());
    return numbers;
}
#endif

/// Quantises a colour to whole numbers from 0 to 255. NaN gives 0.
template <class Real> Vec3<Real> colour_bytes(Vec3<Real> colour) {
    const auto byte = [](Real level) { return level > 0 ? min(floor(256 * level), 255) : 0; };
    return vec3<Real>(byte(colour.xy.x), byte(colour.xy.y), byte(colour.z));
}

/// The first of the palette's entries that is as near to a colour as any.
template <class Real> Vec3<Real> nearest_in_palette(Vec3<Real> bytes, Table table) {
    Vec3<Real> nearest = bytes;
    Real min_squared = huge;
    for (int at = max(table.size - 3 * 256, 0); at + 2 < table.size; at += 3) {
        const Vec3<Real> entry = vec3<Real>(table[at], table[at + 1], table[at + 2]);
        const Real squared = dot(entry - bytes, entry - bytes);
        if (squared < min_squared) {
            min_squared = squared;
            nearest = entry;
        }
    }
    return nearest;
}

template <class Stamp, class Real>
Vec2<Real> stamp_place(const Stamp& stamp, Same<Real> half_side, const XformState<Real>& state, auto& random) {
    return stamp.colours_input == 1 ? state.input : half_side * (2 * random_pair(random) - Vec2<Real>{1, 1});
}

/// Adds the place to the sum, and gives the point a colour and a z from the pattern's colour.
template <class Stamp, class Real>
void paint_stamp(const Stamp& stamp, Vec2<Real> place, Vec3<Real> colour, Table table, XformState<Real>& state) {
    const Vec3<Real> bytes = colour_bytes(colour);
    const Real brightness = (trunc(0.299 * bytes.xy.x) + trunc(0.587 * bytes.xy.y) + trunc(0.114 * bytes.z)) / 255;
    switch (StampColouring(int(stamp.colouring))) {
    case StampColouring::own_colours: state.set_rgb(bytes); break;
    case StampColouring::nearest_in_palette: state.set_rgb(nearest_in_palette(bytes, table)); break;
    case StampColouring::brightness_as_coordinate: state.colour = brightness; break;
    }
    if (stamp.reset_z == 1) state.sum_z = 0;
    state.write(Stage::regular, Vec3<Real>{stamp.weight * place, brightness * stamp.scale_z + stamp.offset_z});
}

} // namespace kiln::variations
