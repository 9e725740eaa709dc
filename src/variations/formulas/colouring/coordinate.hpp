#pragma once
// Variations that move the point and set its colour coordinate to match.

#include "variations/formulas/common/scalar.hpp"
#include "variations/formulas/core/crackle.hpp"
#include "variations/formulas/core/mosaics.hpp"

namespace kiln::variations {

/// hexes, coloured by the distance from the centre of each hexagon.
template <class Real> struct DcHexesWf {
    KILN_VARIATION("dc_hexes_wf", from::jwildfire, (cellsize, 1), (power, 1), (rotate, 0.166), (scale, 1),
                   (color_scale, 0.5), (color_offset, 0));
    KILN_TRAITS(trait::writes_colour);
    Hexes<Real> hexes{weight, cellsize, power, rotate, scale};

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        if (cellsize == 0) return;
        const auto place = hexes.locate(state.input_of(stage).xy);
        state.colour = clamp(color_offset + color_scale * max(place.before, place.after), 0, 1);
        state.write(stage, hexes.moved(place));
    }
};

/// crackle, coloured by the distance from the site of each cell.
template <class Real> struct DcCrackleWf {
    KILN_VARIATION("dc_crackle_wf", from::jwildfire, (cellsize, 1), (power, 0.2), (distort, 0), (scale, 1),
                   (z, 0, .kind = Kind::seed), (color_scale, 0.5), (color_offset, 0));
    KILN_TRAITS(trait::writes_colour);
    Crackle<Real> crackle{weight, cellsize, power, distort, scale, z};

    VariationNotes notes() const { return crackle.notes(); }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const auto place = crackle.random_place(random);
        const Real level = crackle.level_of(place);
        state.colour = clamp(color_offset + color_scale * level, 0, 1);
        state.write(stage, crackle.moved(place, level));
    }
};

/// Blurs the point widely, and drags it along waves within waves. The colour and z follow the waves.
template <class Real> struct DcGnarly {
    KILN_VARIATION("dc_gnarly", from::jwildfire, (mode, 1, .kind = Kind::mode, .limits = integers(0, 8)),
                   (scalex, 0.05), (scaley, 0.05), (freqx1, 3.5), (freqy1, 3.5), (freqx2, 2), (freqy2, 2), (freqx3, 5),
                   (freqy3, 5), (sets_colour, 1, .name = "dc", .limits = integers(0, 1)), (color1, 5), (color2, 5),
                   (colour_period, 1, .name = "fmag", .limits = reals(0.05, 1)), (distort, 0), (blur, 5), (scale_z, 0),
                   (offset_z, 0), (reset_z, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour);

    /// A positive `blur` is round and nearly Gaussian, and a negative one is a square.
    Vec2<Real> shake(auto& random) const {
        const Vec2<Real> pair = random_pair(random);
        if (blur <= 0) return blur * (2 * pair - Vec2<Real>{1, 1});
        const Real radius = blur * (random.bell() + pair.x + pair.y - 1);
        return from_polar(radius, tau * random.uniform());
    }
    /// The drag along one axis, from the coordinates along it and across it.
    Real drag(Real along, Real across, Real outer_frequency, Real middle_frequency, Real inner_frequency) const {
        const Real outer = outer_frequency * across, inner = inner_frequency * across;
        const auto middle = [&](Real t) { return middle_frequency * t; };
        switch (int(mode)) {
        case 0: return sin(outer);
        case 1: return cos(outer + sin(middle(across + sin(inner))));
        case 2: return sin(outer + sin(middle(across + cos(inner))));
        case 3: return cos(outer + sin(middle(along + sin(inner))));
        case 4: return sin(outer + sin(sqrt(abs(middle(across + cos(inner))))));
        case 5: return cos(outer + asinh(middle(across + sin(inner))));
        case 6: return cos(outer + tan(middle(across + sin(inner))));
        case 7: return sin(outer + sin(square(middle(across + cos(inner)))));
        default: return sin(outer + sin(square(middle(along + cos(inner)))));
        }
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input_of(stage).xy + shake(random);
        const Vec2<Real> moved{scalex * drag(p.x, p.y, freqx1, freqx2, freqx3),
                               scaley * drag(p.y, p.x, freqy1, freqy2, freqy3)};
        if (sets_colour == 1) {
            const Real phase = distort * log(length(moved) + tiny);
            state.colour =
                fmod(abs(cos(p.x + color1 * moved.x + phase) + sin(p.y + color2 * moved.y + phase)), colour_period);
        }
        if (reset_z == 1) state.sum_z = 0;
        state.write(stage, Vec3<Real>{weight / 2 * (p + moved), state.colour * scale_z + offset_z});
    }
};

/// Wraps the plane into a rectangle as modulus does, and makes two turned copies of it, as in Pythagoras's theorem.
/// Each copy pulls a colour coordinate of the variation's own toward its colour, as an xform would.
template <class Real> struct DcDmodulus {
    KILN_VARIATION("dc_dmodulus", from::jwildfire, (half_width, 2, .name = "x"), (half_height, 2, .name = "y"),
                   (angle, 45), (shiftx, 0), (shifty, 0), (color1, 0), (speed1, 0), (color2, 1), (speed2, 0),
                   (wraps_again, 1, .name = "square", .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::writes_colour);
    Vec2<Real> sizes = cis(radians(angle));
    /// The colour coordinate starts in the middle of the palette.
    struct Memory {
        Real from_middle;
    };

    Vec2<Real> wrapped_point(Vec2<Real> p) const {
        const auto wrapped_part = [](Real t, Real half) {
            return t > half ? fmod(t + half, 2 * half) - half : t < -half ? half - fmod(half - t, 2 * half) : t;
        };
        return {wrapped_part(p.x, half_width), wrapped_part(p.y, half_height)};
    }
    void apply(Stage stage, XformState<Real>& state, auto& random, Memory& memory) const {
        const bool is_first = random.uniform() < square(sizes.x);
        const Real colour =
            mix(is_first ? color1 : color2, 0.5 + memory.from_middle, (1 + (is_first ? speed1 : speed2)) / 2);
        memory.from_middle = colour - 0.5;
        state.colour = fmod(colour, 1);

        const Vec2<Real> turned = wrapped_point(state.input_of(stage).xy) * conjugate(sizes);
        const Vec2<Real> copy = is_first ? sizes.x * turned + Vec2<Real>{half_width, -half_height} : sizes.y * turned;
        const Vec2<Real> shifted = copy + Vec2<Real>{shiftx, shifty};
        state.write(stage, weight * (wraps_again == 1 ? wrapped_point(shifted) : shifted));
    }
};

} // namespace kiln::variations
