#pragma once
// Variations that copy the point and the sum so far to the corners of a cube or a hexagon.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// A random corner of the cube from -1 to 1.
template <class Real> Vec3<Real> random_cube_corner(auto& random) {
    return {{Real(random_sign(random)), Real(random_sign(random))}, Real(random_sign(random))};
}

/// The size of the copies at the corners of a cube.
template <class Real> Real cubic_copy_size(Real xpand) { return (abs(xpand) <= 1 ? xpand : sqrt(xpand)) / 2; }

/// The factors on x, y and z that round the copies off.
template <class Real> Vec3<Real> cubic_rounding(Vec3<Real> p) {
    const Vec2<Real> level{cos(atan2(p.xy.x, p.z)), sin(atan2(p.xy.y, p.z))};
    return {level, (level.x + level.y) / 2};
}

/// The value replaces the sum in JWildfire, and is added to it in Fractorium.
template <class Real> struct CubicLattice3D {
    KILN_VARIATION("cubicLattice_3D", from::both, (xpand, 0.2),
                   (style, 1, .kind = Kind::mode, .limits = integers(1, 2), .jwildfire = {{}, reals()}));
    KILN_TRAITS(trait::reads_z);
    Context<Real> context;
    Real size = cubic_copy_size(xpand);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage), copy = size * (state.output_of(stage) + p);
        const Vec3<Real> value =
            (abs(style) >= 2 ? scaled(cubic_rounding(p), copy) : copy) + weight * random_cube_corner<Real>(random);
        if (context.jwildfire())
            state.replace(stage, value);
        else
            state.write(stage, value);
    }
};

template <class Real> struct Cubic3D {
    KILN_VARIATION("cubic3D", from::both, (xpand, 0.25), (style, 0, .jwildfire = {1}));
    KILN_TRAITS(trait::reads_z);
    Context<Real> context;
    Real size = cubic_copy_size(xpand), strength = abs(weight) <= 0.5 ? 2 * weight : 1;
    Real roundness = abs(style) <= 1 ? style : (style + 3 * sign(style)) / 4;

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage), sum = state.output_of(stage);
        const Vec2<Real> level = mix(Vec2<Real>{1, 1}, cubic_rounding(p).xy, roundness);
        const Vec3<Real> shape{level, mix(1, max(roundness, 1) * (level.x + level.y) / 2, roundness)};
        const Vec3<Real> value =
            strength * scaled(shape, size * p - (1 - size) * sum) + weight / 2 * random_cube_corner<Real>(random);
        // Fractorium counts the sum twice.
        state.write(stage, context.jwildfire() ? value : sum + value);
    }
};

/// A walker's place in a round, which visits the corners of a hexagon or of a triangle in turn.
template <class Real> struct CornerRound {
    /// The hexagon's corners count from 1 to 6 and the triangle's from 7 to 9. It is 0 between rounds.
    Real next;

    struct Corner {
        Real index, count;
    };

    Corner advance(Context<Real> context, auto& random) {
        if (next == 0) next = random.uniform() < (context.jwildfire() ? 2.0 / 3 : 0.5) ? 1 : 7;
        const Corner corner = next < 7 ? Corner{next - 1, 6} : Corner{next - 7, 3};
        next = corner.index + 1 < corner.count ? next + 1 : 0;
        return corner;
    }
};

/// A magnitude of `majp` above 1 splits the figure into two planes.
template <class Real> struct Hexaplay3D {
    KILN_VARIATION("hexaplay3D", from::both, (majp, 1), (scale, 0.25), (zlift, 0.25));
    KILN_TRAITS(trait::overwrites_x | trait::overwrites_y);
    KILN_FACTS(.other_prefixes = {"hexa3d_"});
    Context<Real> context;
    Real plane_gap = max(abs(majp) - 1, 0);
    using Memory = CornerRound<Real>;

    void apply(Stage stage, XformState<Real>& state, auto& random, Memory& round) const {
        const Vec3<Real> p = state.input_of(stage), sum = state.output_of(stage);
        const auto [index, count] = round.advance(context, random);
        state.replace(stage, {scale / 2 * (sum.xy + p.xy) + from_polar(weight, tau * index / count), sum.z});
        state.write_z(stage, (zlift * p.z + random_sign(random) * plane_gap) / 2);
    }
};

/// Like hexaplay3D, but each corner is drawn at random, and its copy is turned to face it. A `majp` below -1 mirrors z.
template <class Real> struct Hexnix3D {
    KILN_VARIATION("hexnix3D", from::both, (majp, 1), (scale, 0.25), (zlift, 0),
                   (triangle_size, 0.667, .name = "3side", .jwildfire = {0.67}));
    KILN_TRAITS(trait::overwrites_x | trait::overwrites_y);
    Context<Real> context;
    Real strength = abs(weight) <= 0.5 ? 2 * weight : 1, plane_gap = max(abs(majp) - 2, 0) / 2;
    Real z_factor = strength * scale * zlift * (context.jwildfire() && abs(majp) <= 1 ? 2 : 1);
    using Memory = CornerRound<Real>;

    void apply(Stage stage, XformState<Real>& state, auto& random, Memory& round) const {
        const Vec3<Real> p = state.input_of(stage), sum = state.output_of(stage);
        const Real count = round.advance(context, random).count;
        const Vec2<Real> facing = cis(tau * floor(count * random.uniform()) / count - (count == 6 ? 0 : pi / 2));
        const Vec2<Real> copy = facing * (scale * (sum.xy + p.xy) + weight * (count == 6 ? 1 : triangle_size));
        state.replace(stage, {mix(sum.xy, copy, strength), sum.z});

        const Real height = z_factor * p.z, gap = strength * plane_gap;
        const bool is_lower = random.coin();
        if (majp <= -2 && is_lower)
            state.replace_z(stage, (1 - 2 * strength) * sum.z - height - gap);
        else if (majp > -2 && majp < -1)
            state.write_z(stage, (context.jwildfire() ? height : 0) + (is_lower ? 2 * (majp + 1) * sum.z : 0));
        else
            state.write_z(stage, is_lower ? height - gap : height + gap);
    }
};

} // namespace kiln::variations
