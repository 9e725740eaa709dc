#pragma once
// Colours that a position in the palette cannot name: those of layers, of variations that set an RGB, and of
// JWildfire's colour types and modifiers. An RGB runs from 0 to 255.

#include "accumulation/bins.hpp"
#include "sampling/kernel/random.hpp"
#include "variations/kernel/functions.hpp"

namespace kiln {

/// The start of a palette's values. The red, green and blue of each position follow it.
template <class Real> struct RgbPalette {
    Real scale, bias; ///< From the colour coordinate to a position.
    Real last_position;
    Real wrap_below; ///< Positions up to this take the last colour.
    Real entries, positions_per_entry;
    Real padding[2]; ///< Keeps the values of the next time sample aligned.

    KILN_HD Vec3<Real> at_position(Real position) const {
        const Real* const colours = reinterpret_cast<const Real*>(this + 1);
        const Real index = Real(3) * floor(variations::clamp(position, Real(0), last_position));
        return {{Lanes<Real>::look_up(colours, index), Lanes<Real>::look_up(colours + 1, index)},
                Lanes<Real>::look_up(colours + 2, index)};
    }
    KILN_HD Vec3<Real> at_coordinate(Real colour) const {
        const Real position = fma(colour, scale, bias);
        return at_position(select(position <= wrap_below, last_position, position));
    }
    /// The entry below `index`, which wraps around the palette.
    KILN_HD Vec3<Real> at_entry(Real index) const {
        return at_position(positions_per_entry * floor(fma(-entries, floor(index / entries), index)));
    }
};

/// A function `keep * x + add`, by which an xform moves one of a point's numbers towards its own.
template <class Real> struct Pull {
    Real keep, add;

    KILN_HD Real operator()(Real x) const { return fma(x, keep, add); }
};

template <class Real> KILN_HD Vec3<Real> grey(Real level) { return {{level, level}, level}; }

/// Adds to a colour's hue, which runs from 0 to 1 and is clamped. A pure red counts as 1.
template <class Real> KILN_HD Vec3<Real> with_hue_shifted(Vec3<Real> rgb, Real shift) {
    using variations::clamp;
    const Real red = clamp(rgb.xy.x, Real(0), Real(255)), green = clamp(rgb.xy.y, Real(0), Real(255)),
               blue = clamp(rgb.z, Real(0), Real(255));
    const Real top = max(red, max(green, blue)), chroma = top - min(red, min(green, blue));
    const Real inverse = reciprocal(max(chroma, Real(1e-6)));
    const Real sector = select(red == top, fma(green - blue, inverse, select(green > blue, Real(0), Real(6))),
                               select(green == top, fma(blue - red, inverse, Real(2)), //
                                      fma(red - green, inverse, Real(4))));
    const Real shifted = clamp(fma(shift, Real(6), sector), Real(0), Real(6));
    const Real from_red = min(shifted, Real(6) - shifted);
    return {{fma(-chroma, clamp(from_red - Real(1), Real(0), Real(1)), top),
             fma(-chroma, clamp(abs(shifted - Real(2)) - Real(1), Real(0), Real(1)), top)},
            fma(-chroma, clamp(abs(shifted - Real(4)) - Real(1), Real(0), Real(1)), top)};
}

/// JWildfire's colour modifiers. A point carries one number for each, and an xform has one Pull for each.
template <class Number> struct Modifiers { Number gamma, contrast, saturation, hue; };

template <class Real> KILN_HD Real luminance(Vec3<Real> rgb) {
    return dot(rgb, Vec3<Real>{{Real(0.299), Real(0.588)}, Real(0.113)});
}

template <class Real> KILN_HD Vec3<Real> modified(Vec3<Real> rgb, const Modifiers<Real>& by) {
    const Real light = luminance(rgb);
    rgb = select(light > Real(0), pow(light, by.gamma * reciprocal(Real(4.2) - by.gamma)), Real(1)) * rgb;
    rgb = grey(Real(127.5)) + (Real(2.4) * reciprocal(Real(2.4) - by.contrast)) * (rgb - grey(Real(127.5)));
    rgb = rgb + by.saturation * (rgb - grey(luminance(rgb)));
    return variations::choose(abs(by.hue) > Real(1e-8), with_hue_shifted(rgb, by.hue), rgb);
}

/// JWildfire's diminish-z: beyond a depth, samples fade to a colour.
template <class Real> struct Fade {
    Vec3<Real> colour;
    Real depth, strength;

    KILN_HD Vec3<Real> operator()(Vec3<Real> rgb, Real z) const {
        const Real beyond = max(depth - z, Real(0));
        return colour + exp(-strength * beyond * beyond) * (rgb - colour);
    }
};

/// The colour code of an RGB sample has four bits for each channel, with red lowest.
inline constexpr u32 rgb_steps = 1U << colour_code_bits / 3;

/// The colour code for channels from 0 to rgb_steps - 1. They are rounded up or down by a uniform variate, so that a
/// cell's mean colour is exact. That adds far less noise than the cell's count has.
template <class Real> KILN_HD Real rgb_code(Vec3<Real> channels, Real uniform) {
    const Vec3<Real> dithered = channels + grey(uniform);
    const Real steps = Real(rgb_steps), top = Real(rgb_steps - 1);
    const Real red = floor(variations::clamp(dithered.xy.x, Real(0), top)),
               green = floor(variations::clamp(dithered.xy.y, Real(0), top)),
               blue = floor(variations::clamp(dithered.z, Real(0), top));
    return fma(fma(blue, steps, green), steps, red);
}

} // namespace kiln
