#pragma once
// JWildfire's versions of crop, circlecrop and post_smartcrop. The first two can hide what they cut off.

#include "variations/formulas/common/scalar.hpp"
#include "variations/formulas/core/polygons.hpp"

namespace kiln::variations {

/// Declares one of the three forms of crop, which JWildfire treats as separate variations.
#define KILN_CROP_VARIATION(NAME, TRAITS)                                                                              \
    KILN_VARIATION(NAME, from::jwildfire, (left, -1), (right, 1), (top, -1), (bottom, 1),                              \
                   (scatter_area, 0, .limits = reals(-1, 1)), (zero, 0, .limits = integers(0, 1)));                    \
    KILN_TRAITS(trait::hides | (TRAITS));                                                                              \
    Context<Real> context;                                                                                             \
    BoxCrop<Real> crop{                                                                                                \
        {min(left, right), min(top, bottom)}, {max(left, right), max(top, bottom)}, scatter_area / 2, zero, weight,    \
        context.preserves_z() ? weight : 0};                                                                           \
    void apply(Stage stage, XformState<Real>& state, auto& random) const { crop.apply(stage, state, random); }

template <class Real> struct BoxCrop {
    Vec2<Real> low, high;
    Real scatter, hides, weight, kappa;

    Real confine(Real t, Real from, Real to, Real variate) const {
        const Real inset = variate * scatter * (to - from);
        return t < from ? from + inset : t > to ? to - inset : t;
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage);
        const auto [x, y] = p.xy;
        const Vec2<Real> variates = random_pair(random);
        state.hide(hides == 1 && (x < low.x || x > high.x || y < low.y || y > high.y));
        const Vec2<Real> confined{confine(x, low.x, high.x, variates.x), confine(y, low.y, high.y, variates.y)};
        state.replace(stage, {state.is_hidden() ? origin<Real>() : weight * confined, state.output_of(stage).z});
        if (stage == Stage::regular && !state.is_hidden()) state.write_z(stage, kappa * p.z);
    }
};

template <class Real> struct CropJw { KILN_CROP_VARIATION("crop", trait::overwrites_x | trait::overwrites_y) };
template <class Real> struct PreCropJw { KILN_CROP_VARIATION("pre_crop", trait::pre_only) };
template <class Real> struct PostCropJw { KILN_CROP_VARIATION("post_crop", trait::post_only) };

#define KILN_CIRCLECROP_VARIATION(NAME, TRAITS)                                                                        \
    KILN_VARIATION(NAME, from::jwildfire, (radius, 1), (x, 0), (y, 0), (scatter_area, 0),                              \
                   (zero, 1, .kind = Kind::toggle, .limits = integers()));                                             \
    KILN_TRAITS(trait::hides | trait::flat | (TRAITS));                                                                \
    DiscCrop<Real> crop{{x, y}, radius, limited(scatter_area, -1, 1) / 2, zero, weight};                               \
    void apply(Stage stage, XformState<Real>& state, auto& random) const { crop.apply(stage, state, random); }

template <class Real> struct DiscCrop {
    Vec2<Real> centre;
    Real radius, scatter, hides, weight;

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> offset = state.input_of(stage).xy - centre;
        const Real distance = length(offset);
        // The regular variations that follow see the point as measured from the centre.
        if (stage == Stage::regular) state.input = offset;
        state.hide(hides == 1 && distance > radius);
        if (state.is_hidden()) return state.replace(stage, {origin<Real>(), state.output_of(stage).z});
        const Real shrink = distance <= radius ? 1 : (radius + scatter * random.uniform()) / distance;
        state.write(stage, centre + weight * shrink * offset);
    }
};

template <class Real> struct CirclecropJw {
    KILN_CIRCLECROP_VARIATION("circlecrop", trait::overwrites_x | trait::overwrites_y)
};
template <class Real> struct PreCirclecropJw { KILN_CIRCLECROP_VARIATION("pre_circlecrop", trait::pre_only) };
template <class Real> struct PostCirclecropJw { KILN_CIRCLECROP_VARIATION("post_circlecrop", trait::post_only) };

/// Crops to a polygon with `power` sides, or to a sector if `power` is below 2.
template <class Real> struct SmartcropJw {
    KILN_VARIATION("post_smartcrop", from::jwildfire, (power, 4), (radius, 1), (roundstr, 0), (roundwidth, 1),
                   (distortion, 1), (edge, 0), (scatter, 0), (offset, 0),
                   (cropmode, 1, .kind = Kind::mode, .limits = integers(0, 2)),
                   (stasis, 2, .name = "static", .kind = Kind::mode, .limits = integers(-1, 2)));
    KILN_TRAITS(trait::writes_colour | trait::post_only);
    KILN_FACTS(.other_prefixes = {"post_scrop_"});
    Outline<Real> outline{abs(power), roundstr, roundwidth, distortion};

    /// The last point that was not cropped.
    struct Memory {
        Vec3<Real> point;
        Real colour;
    };

    VariationNotes notes() const { return {.forgets = cropmode != 2}; }

    void apply(Stage stage, XformState<Real>& state, auto& random, Memory& memory) const {
        const Vec3<Real> so_far = state.input_of(stage), p = stasis == 2 ? so_far : state.input_of(Stage::regular);
        const Real sides = outline.sides, angle = argument(p.xy), r = length(p.xy);
        const Real blur = edge * (random.uniform() - 0.5), shift = offset + scatter * random.uniform();
        const Real sectors = sides * (angle / tau + 0.5),
                   reach = sides >= 2 ? outline(abs(sectors - rint(sectors))) : 0;
        const bool is_beyond = sides >= 2 ? r > reach * (abs(radius) + blur) : 2 * fraction(angle / tau + blur) > sides;

        if (is_beyond != ((power > 0) == (radius > 0))) {
            if (sides < 2) return;
            if (cropmode == 2) memory = {weight * p, state.colour};
            return state.write(stage, stasis > 0 ? weight * p : so_far + weight * p);
        }
        Vec3<Real> moved = memory.point;
        if (cropmode == 2)
            state.colour = memory.colour;
        else if (sides >= 2)
            moved =
                weight * Vec3<Real>{from_polar(reach * ((cropmode > 0 ? abs(radius) + blur : 0) + shift), angle), p.z};
        else
            moved =
                weight * Vec3<Real>{from_polar(r, pi * (random.coin() ? sides + blur + shift : -blur - shift)), p.z};
        state.write(stage, stasis == 2 || stasis == -1 ? moved : so_far + moved);
    }
};

} // namespace kiln::variations
