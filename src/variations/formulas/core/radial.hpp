#pragma once
// Variations that scale or turn a point by its distance from a centre.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

template <class Real> struct Spherical {
    KILN_VARIATION("spherical", 2);
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.apophysis_order = {.pre = 6}, .padding = PaddingShape::half_turn,
               .jwildfire_names = {"spherical", "pre_spherical", "post_spherical"});
    Context<Real> context;
    Real epsilon = context.epsilon();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * reciprocal(norm_plus(p, epsilon)) * p; }
};

template <class Real> struct Swirl {
    KILN_VARIATION("swirl", 3);
    KILN_TRAITS(trait::weights_z);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return times(p, swapped(from_polar(weight, reduce_angle(norm(p)))));
    }
};

template <class Real> struct Horseshoe {
    KILN_VARIATION("horseshoe", 4);
    KILN_TRAITS(trait::weights_z);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * reciprocal(length(p) + Real(flam3_epsilon)) *
               Vec2<Real>{(p.x - p.y) * (p.x + p.y), Real(2) * p.x * p.y};
    }
};

template <class Real> struct Fisheye {
    KILN_VARIATION("fisheye", 16);
    Real gain = 2 * weight;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return gain * reciprocal(length(p) + Real(1)) * swapped(p); }
};

template <class Real> struct Rings {
    KILN_VARIATION("rings", 21);
    KILN_FACTS(.padding = PaddingShape::swapped_axes);
    Affine<Real> affine;
    Context<Real> context;
    Real width = square(affine.c) + flam3_epsilon, period = 2 * width, inverse = 1 / period, slope = 1 - width;
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [r, direction] = to_polar(p, guard);
        return weight * fma(r, slope, remainder(r + width, period, inverse) - width) * swapped(direction);
    }
};

template <class Real> struct Blob {
    KILN_VARIATION("blob", 23, (low, 0, .typical = reals(0.5, 0.9), .neutral = 1, .jwildfire = {0.3}),
                   (high, 1, .typical = reals(1, 1.2), .neutral = 1, .jwildfire = {1.2}),
                   (waves, 1, .typical = integers(3, 8), .neutral = 1, .jwildfire = {6}));
    KILN_FACTS(.padding = PaddingShape::neutral);
    Context<Real> context;
    Real middle = weight * (high + low) / 2, swing = weight * (high - low) / 2, guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [r, direction] = to_polar(p, guard);
        return r * fma(swing, sin(waves * bearing(p)), middle) * direction;
    }
};

template <class Real> struct Rings2 {
    KILN_VARIATION("rings2", 26,
                   (val, 0, .fractorium_default = 1, .typical = reals(0.4, 1.2), .neutral = 0, .jwildfire = {0.01}));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.padding = PaddingShape::neutral);
    Context<Real> context;
    Real width = context.jwildfire() ? square(val) + 1e-8 : context.padded(square(val)), inverse = 1 / (2 * width),
         slope = weight * (2 - width);
    Real step = -2 * width * weight, guard = context.guard(), overflow = context.jwildfire() ? 0x1p31 - 1 : -0x1p31;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [r, direction] = to_polar(p, guard);
        // flam3 counts rings in an int, which overflows on x86 to its lowest value. With val = 0 that shapes the
        // picture.
        const Real ring = trunc(fma(r, inverse, Real(0.5)));
        return fma(step, select(ring < Real(0x1p31), ring, overflow), r * slope) * direction;
    }
};

template <class Real> struct Eyefish {
    KILN_VARIATION("eyefish", 27);
    KILN_TRAITS(trait::weights_z);
    Real gain = 2 * weight;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return gain * reciprocal(length(p) + Real(1)) * p; }
};

template <class Real> struct Bubble {
    KILN_VARIATION("bubble", 28);
    KILN_TRAITS(trait::curved);
    KILN_FACTS(.unflattens = {.regular = true});
    Context<Real> context;
    Real gain = 4 * weight;
    // In Fractorium, z does not lie on the sphere.
    Real z_pad = context.fractorium() ? tiny : 4, z_offset = context.fractorium() ? 0 : -weight;

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        return {gain * reciprocal(norm_plus(p.xy, Real(4))) * p.xy,
                fma(gain + gain, reciprocal(norm_plus(p.xy, z_pad)), z_offset)};
    }
};

template <class Real> struct Ngon {
    KILN_VARIATION("ngon", 38, (sides, 5, .kind = Kind::integer, .typical = integers(3, 6)),
                   (power, 3, .typical = reals(2, 2)), (circle, 1), (corners, 2, .typical = reals(0.5, 1)));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.padding = PaddingShape::half_turn);
    Context<Real> context;
    Real sector = tau / (context.fractorium() ? nonzero(whole(sides)) : sides), inverse = 1 / sector;
    Real half_sector = sector / 2, exponent = power / 2, gain = weight * corners, offset = weight * (circle - corners);
    Real epsilon = context.epsilon();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = argument(p), within = fma(-sector, floor(angle * inverse), angle);
        const Real cosine = rough_cos(select(within > half_sector, within - sector, within)) + epsilon;
        return fma(offset, cosine, gain) * reciprocal(cosine * (pow(norm(p), exponent) + epsilon)) * p;
    }
};

template <class Real> struct Cross {
    KILN_VARIATION("cross", 48);
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.other_names = {"cross2"}, .jwildfire_names = {"cross", "cross2"});
    Context<Real> context;
    Real epsilon = context.epsilon();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real difference = (p.x - p.y) * (p.x + p.y);
        return weight * rsqrt(fma(difference, difference, epsilon)) * p;
    }
};

template <class Real> struct Butterfly {
    KILN_VARIATION("butterfly", 57);
    Real gain = weight * 4 / sqrt(Real(3 * pi));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> tall{p.x, p.y + p.y};
        return gain * sqrt(abs(p.x * p.y) * reciprocal(norm_plus(tall, Real(flam3_epsilon)))) * tall;
    }
};

template <class Real> struct Lazysusan {
    KILN_VARIATION("lazysusan", 65, (x, 0, .jwildfire = {0.1}), (y, 0, .jwildfire = {0.2}),
                   (spin, 0, .kind = Kind::angle, .fractorium_default = pi, .typical = reals(-pi, pi),
                    .jwildfire = {0.1}),
                   (space, 0, .typical = reals(0, 0.2), .jwildfire = {0.4}),
                   (twist, 0, .typical = reals(-1, 1), .jwildfire = {0.2}));
    KILN_TRAITS(trait::weights_z);
    Context<Real> context;
    Vec2<Real> centre = (context.is(Dialect::flam3) || context.jwildfire() ? Real(1) : weight) * Vec2<Real>{x, -y};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> offset{p.x - x, p.y + y};
        const Real r = length(offset);
        const Vec2<Real> inside = times(offset, cis(fma(twist, weight - r, spin))),
                         outside = fma(space, reciprocal(r), Real(1)) * offset;
        return scale_add(weight, choose(r < weight, inside, outside), centre);
    }
};

template <class Real> struct Loonie {
    KILN_VARIATION("loonie", 66);
    KILN_TRAITS(trait::weights_z);
    Context<Real> context;
    Real limit = square(weight), guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real squared = norm_plus(p, guard);
        return weight * select(squared < limit, sqrt((limit - squared) * reciprocal(squared)), Real(1)) * p;
    }
};

template <class Real> struct Scry {
    KILN_VARIATION("scry", 72);
    Context<Real> context;
    Real pad = 1 / context.padded(weight), guard = context.guard();
    Real z_gain = context.apophysis() ? weight : context.neutral_z_gain();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real squared = norm_plus(p, guard);
        return rsqrt(squared) * reciprocal(squared + pad) * p;
    }
};

template <class Real> struct Whorl {
    KILN_VARIATION("whorl", 80, (inside, 0, .fractorium_default = 1, .typical = reals(-0.5, 0.5), .jwildfire = {0.1}),
                   (outside, 0, .fractorium_default = 1, .typical = reals(-0.5, 0.5), .jwildfire = {0.2}));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real gap = weight - length(p);
        return times(p, from_polar(weight, reduce_angle(select(gap > Real(0), inside, outside) * reciprocal(gap))));
    }
};

} // namespace kiln::variations
