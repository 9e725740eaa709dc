#pragma once
// The blurs and random figures that flam3 lacks.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

template <class Real> KILN_HD Vec2<Real> point_in_disc(Real radius, auto& random) {
    const Real distance = radius * sqrt(random.uniform());
    return from_polar(distance, Real(tau) * random.uniform());
}

/// Draws acos(2 u^power - 1) / pi for a uniform u.
template <class Real> KILN_HD Real arccosine_variate(Real power, auto& random) {
    const Real t = min(pow(random.uniform(), power), Real(1));
    return Real(2 / pi) * atan2(sqrt(Real(1) - t), sqrt(t));
}

/// Draws points inside a star whose notches reach in to `range`.
template <class Real> struct Star {
    Real points, range;
    Real edges = 2 * points, step = tau / nonzero(points);
    Vec2<Real> notch{abs(1 - range * cos(step / 2)), range* sin(step / 2)};

    /// The point that lies `share` of the way from an edge's tip to a notch, on a star of this size.
    template <class Mask> KILN_HD Vec2<Real> on_edge(Real size, Real edge, Real share, Mask is_anticlockwise) const {
        const Vec2<Real> rim{abs(fma(-share, notch.x, Real(1))), negate_if(!is_anticlockwise, share * notch.y)};
        return times(rim, from_polar(size, fma(step, trunc(Real(0.5) * edge), Real(-pi / 2))));
    }
    KILN_HD Vec2<Real> operator()(Real size, auto& random) const {
        const Real along = edges * random.uniform(), edge = trunc(along);
        return on_edge(size * sqrt(random.uniform()), edge, along - edge, is_odd(edge));
    }
};

template <class Real> struct Blur3D {
    KILN_VARIATION("blur3D", from::both);
    KILN_TRAITS(trait::displaces);
    KILN_FACTS(.unflattens = {.regular = true});

    KILN_HD Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        const Real radius = weight * random.bell();
        const Vec2<Real> tilt = from_polar(radius, Real(pi) * random.uniform());
        return {from_polar(tilt.y, Real(tau) * random.uniform()), tilt.x};
    }
};

template <class Real> struct BlurCircle {
    KILN_VARIATION("blur_circle", from::both);
    KILN_TRAITS(trait::weights_z | trait::displaces | trait::flat);

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const { return point_in_disc(weight, random); }
};

template <class Real> struct Circleblur {
    KILN_VARIATION("circleblur", from::both);
    KILN_TRAITS(trait::displaces | trait::flat);

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const { return point_in_disc(weight, random); }
};

template <class Real> struct Sineblur {
    KILN_VARIATION("sineblur", from::both, (power, 1));
    KILN_TRAITS(trait::displaces | trait::flat);
    Real exponent = limited(power, 0);

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real radius = weight * arccosine_variate(exponent, random);
        return from_polar(radius, Real(tau) * random.uniform());
    }
};

template <class Real> struct Sphereblur {
    KILN_VARIATION("sphereblur", from::plugins, (power, 1));
    KILN_TRAITS(trait::displaces);
    Real exponent = limited(power, 0);

    KILN_HD Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        const Real radius = weight * pow(arccosine_variate(exponent, random), Real(2.0 / 3)),
                   height = fma(Real(2), random.uniform(), Real(-1));
        return radius *
               Vec3<Real>{from_polar(sqrt(fma(-height, height, Real(1))), Real(tau) * random.uniform()), height};
    }
};

template <class Real> struct Starblur {
    KILN_VARIATION("starblur", from::both, (power, 5, .jwildfire = {{}, integers()}),
                   (range, 0.4016228317, .jwildfire = {0.4016228318}));
    KILN_TRAITS(trait::displaces | trait::flat);
    Star<Real> star{power, range};

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const { return star(weight, random); }
};

template <class Real> struct Gaussian {
    KILN_VARIATION("gaussian", from::plugins);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real radius = weight * random.bell();
        return scale_add(radius, cis(Real(tau) * random.uniform()), p);
    }
};

template <class Real> struct BlurLinear {
    KILN_VARIATION("blur_linear", from::both, (reach, 0, .name = "length", .jwildfire = {1}),
                   (angle, 0, .kind = Kind::angle, .jwildfire = {0.5, reals(0, tau)}));
    KILN_TRAITS(trait::flat);
    Vec2<Real> stroke = from_polar(reach, angle);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * scale_add(random.uniform(), stroke, p);
    }
};

template <class Real> struct BlurZoom {
    KILN_VARIATION("blur_zoom", from::both, (reach, 0, .name = "length", .jwildfire = {0.24}),
                   (x, 0, .jwildfire = {0.2}), (y, 0, .jwildfire = {-0.1}));
    KILN_TRAITS(trait::weights_z | trait::flat);
    Context<Real> context;
    Vec2<Real> from{x, context.apophysis() ? y : -y}, to{x, -y};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * scale_add(fma(reach, random.uniform(), Real(1)), p - from, to);
    }
};

template <class Real> struct BlurPixelize {
    KILN_VARIATION("blur_pixelize", from::both, (size, 0.1), (scale, 1));
    KILN_TRAITS(trait::weights_z | trait::flat);
    Real side = nonzero(limited(size, 0)), inverse = 1 / side, gain = weight * side, inset = (1 - scale) / 2;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return gain * Vec2<Real>{floor(p.x * inverse) + fma(scale, random.uniform(), inset),
                                 floor(p.y * inverse) + fma(scale, random.uniform(), inset)};
    }
};

template <class Real> struct Rblur {
    KILN_VARIATION("rblur", from::both, (strength, 1), (offset, 1), (center_x, 0), (center_y, 0, .jwildfire = {1}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"post_rblur"});

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real reach = (strength + strength) * max(length(p - Vec2<Real>{center_x, center_y}) - offset, Real(0));
        return weight * scale_add(reach, {random.uniform() - Real(0.5), random.uniform() - Real(0.5)}, p);
    }
};

template <class Real> struct DepthBlur2 {
    KILN_VARIATION("depth_blur2", from::plugins, (power, 5), (range, 0.401623), (blur, 1), (radius, 1), (x0, 0),
                   (y0, 0), (mulx, 1), (muly, 1), (exponent, 1, .name = "exp"));
    Star<Real> star{power, range};
    Real inverse_x = 1 / nonzero(mulx), inverse_y = 1 / nonzero(muly), gain = blur / 10;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real beyond = length(Vec2<Real>{(p.x - x0) * inverse_x, (p.y - y0) * inverse_y}) - radius;
        return weight * (p + star(select(beyond > Real(0), gain * pow(abs(beyond), exponent), Real(0)), random));
    }
};

template <class Real> struct Waffle {
    KILN_VARIATION("waffle", from::both, (slices, 6, .kind = Kind::integer, .jwildfire = {{}, integers()}),
                   (xthickness, 0.5), (ythickness, 0.5), (rotation, 0, .kind = Kind::angle));
    KILN_TRAITS(trait::displaces | trait::flat);
    Real count = trunc(slices), inverse = 1 / nonzero(slices);
    Vec2<Real> turn = from_polar(weight, -rotation);

    /// Draws one coordinate for a part of the pattern. Part 0 fills a bar, part `across` a whole slice, part `edge` a
    /// bar's edge, and part `everywhere` the whole range. The remaining part fills the gap between bars.
    KILN_HD Real coordinate(Real part, Real across, Real edge, Real everywhere, Real thickness, auto& random) const {
        const Real slice = trunc(count * random.uniform()), u = random.uniform();
        Real within = select(part == Real(0), u * thickness, fma(u, Real(1) - thickness, thickness));
        within = select(part == across, u, select(part == edge, thickness, within));
        return select(part == everywhere, u, (slice + within) * inverse);
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real part = trunc(Real(5) * random.uniform());
        return times({coordinate(part, Real(1), Real(2), Real(3), xthickness, random),
                      coordinate(part, Real(2), Real(1), Real(4), ythickness, random)},
                     turn);
    }
};

template <class Real> struct Spirograph {
    KILN_VARIATION("Spirograph", from::both, (a, 3), (b, 2), (d, 1, .jwildfire = {0}), (tmin, -1), (ymin, -1),
                   (tmax, 1), (ymax, 1), (c1, 0), (c2, 0));
    KILN_TRAITS(trait::displaces | trait::flat);
    KILN_FACTS(.jwildfire_names = {"spirograph"});
    Real ratio = (a + b) / nonzero(b), radius = a + b + d;

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real t = fma(tmax - tmin, random.uniform(), tmin), shift = fma(ymax - ymin, random.uniform(), ymin);
        const Vec2<Real> pen = cis(t * ratio);
        return weight * scale_add(radius, cis(t), {fma(-c1, pen.x, shift), fma(-c2, pen.y, shift)});
    }
};

template <class Real> struct Epispiral {
    KILN_VARIATION("epispiral", from::both, (n, 6), (thickness, 0), (holes, 1));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real line = thickness == 0 && !context.apophysis() ? 1 : 0;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real angle = argument(p);
        return from_polar(
            weight * fma(fma(thickness, random.uniform(), line), reciprocal(cos(n * angle) + Real(tiny)), -holes),
            angle);
    }
};

} // namespace kiln::variations
