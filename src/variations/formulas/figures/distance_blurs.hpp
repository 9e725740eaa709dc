#pragma once
// Blurs that grow with the distance from a centre. Those named "depth" imitate depth of field, but do not read z.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/scatter.hpp"

namespace kiln::variations {

/// How far a blur reaches at each point. It starts at `radius`, in a plane that is shifted and then stretched.
template <class Real> struct BlurOnset {
    Real blur, radius, exponent = 1;
    Vec2<Real> centre{0, 0}, stretch{1, 1};

    Real operator()(Vec2<Real> p) const {
        const Real beyond = length(scaled(p - centre, stretch)) - radius;
        return beyond > 0 ? blur / 10 * pow(beyond, exponent) : 0;
    }
};

/// A point of the disc that sineblur draws.
template <class Real> Vec2<Real> sine_disc_point(Real power, auto& random) {
    const Real radius = arccosine_variate(power, random);
    return from_polar(radius, tau * random.uniform());
}

/// A pair of independent normal variates.
template <class Real> Vec2<Real> normal_disc_point(auto& random) {
    const Real radius = sqrt(-2 * log(1 - random.uniform()));
    return from_polar(radius, tau * random.uniform());
}

/// A point on the outline of a polygon whose sides touch the unit circle.
template <class Real> Vec2<Real> polygon_rim_point(Real sides, auto& random) {
    const Real angle = tau * random.uniform(), sector = tau / nonzero(sides), phase = mod(angle, sector);
    return from_polar(1 / cos(phase > sector / 2 ? phase - sector : phase), angle);
}

template <class Real> struct DepthSine {
    KILN_VARIATION("depth_sine", from::plugins, (power, 1, .limits = reals(0)), (blur, 1), (radius, 1));
    BlurOnset<Real> reach{blur, radius};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (p + reach(p) * sine_disc_point(power, random));
    }
};

template <class Real> struct DepthSine2 {
    KILN_VARIATION("depth_sine2", from::plugins, (power, 1, .limits = reals(0)), (blur, 1), (radius, 1), (x0, 0),
                   (y0, 0), (mulx, 1), (muly, 1), (exponent, 1, .name = "exp"));
    BlurOnset<Real> reach{blur, radius, exponent, {x0, y0}, {1 / nonzero(mulx), 1 / nonzero(muly)}};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (p + reach(p) * sine_disc_point(power, random));
    }
};

template <class Real> struct DepthGaussian {
    KILN_VARIATION("depth_gaussian", from::plugins, (blur, 1), (radius, 1));
    BlurOnset<Real> reach{blur, radius};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (p + reach(p) * normal_disc_point<Real>(random));
    }
};

template <class Real> struct DepthGaussian2 {
    KILN_VARIATION("depth_gaussian2", from::plugins, (blur, 1), (radius, 1), (x0, 0), (y0, 0), (mulx, 1), (muly, 1),
                   (exponent, 1, .name = "exp"));
    BlurOnset<Real> reach{blur, radius, exponent, {x0, y0}, {square(mulx), square(muly)}};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (p + reach(p) * normal_disc_point<Real>(random));
    }
};

template <class Real> struct DepthNgon {
    KILN_VARIATION("depth_ngon", from::plugins, (power, 5), (blur, 1), (radius, 1));
    BlurOnset<Real> reach{blur, radius};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (p + reach(p) * polygon_rim_point(power, random));
    }
};

/// The last five parameters have no effect, as in Fractorium with its flam3 compatibility on.
template <class Real> struct DepthNgon2 {
    KILN_VARIATION("depth_ngon2", from::plugins, (power, 5), (blur, 1), (radius, 1), (x0, 0), (y0, 0), (mulx, 1),
                   (muly, 1), (exponent, 1, .name = "exp"));
    BlurOnset<Real> reach{blur, radius};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (p + reach(p) * polygon_rim_point(power, random));
    }
};

/// The blur has the shape of a star.
template <class Real> struct DepthBlur {
    KILN_VARIATION("depth_blur", from::plugins, (power, 5), (range, 0.401623), (blur, 1), (radius, 1));
    KILN_FACTS(.other_prefixes = {"db_"});
    BlurOnset<Real> reach{blur, radius};
    Star<Real> star{power, range};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real along = star.edges * random.uniform(), edge = trunc(along);
        return weight * (p + star.on_edge(reach(p) * sqrt(random.uniform()), edge, along - edge, !is_odd(edge)));
    }
};

/// Keeps a disc, and beyond it blurs and thins the points. Those that it drops go to the origin.
template <class Real> struct Vignette {
    KILN_VARIATION("vignette", from::plugins, (posx, 0), (posy, 0), (inner_radius, 0.5), (fade_radius, 0.5), (power, 4),
                   (blur, 1));
    Real fade_width = abs(epsilon_if_small(fade_radius)), exponent = 1 / abs(epsilon_if_small(power));

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real fade = (length(p - Vec2<Real>{posx, posy}) - abs(inner_radius)) / fade_width;
        if (fade < 0) return inner_radius < 0 ? Vec2<Real>{} : weight * p;
        const Real level = pow(random.uniform(), exponent);
        if (fade_radius >= 0 ? 1 - level < fade : level > fade) return {};
        const Real distance = blur * square(fade * random.uniform());
        return weight * (p + from_polar(distance, tau * random.uniform()));
    }
};

/// A Gaussian shake in space that grows with the square of the distance from a centre.
template <class Real> struct FarShake {
    Vec3<Real> size, centre;

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real distance = random.bell() * dot(p - centre, p - centre);
        const Vec2<Real> tilt = from_polar(distance, tau * random.uniform());
        return scaled(size, Vec3<Real>{from_polar(tilt.y, tau * random.uniform()), tilt.x});
    }
};

template <class Real> struct Farblur {
    KILN_VARIATION("farblur", from::plugins, (x, 1), (y, 1), (z, 1), (x_origin, 0), (y_origin, 0), (z_origin, 0));
    KILN_TRAITS(trait::reads_z);
    FarShake<Real> shake{{{x, y}, z}, {{x_origin, y_origin}, z_origin}};

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const { return weight * shake(p, random); }
};

/// JWildfire's farblur shakes the result of the regular variations.
template <class Real> struct FarblurJw {
    KILN_VARIATION("farblur", from::jwildfire, (x, 1), (y, 1), (z, 1), (x_origin, 0), (y_origin, 0), (z_origin, 0));
    KILN_TRAITS(trait::reads_z | trait::post_only | trait::fades);
    FarShake<Real> shake{{{x, y}, z}, {{x_origin, y_origin}, z_origin}};

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const { return p + weight * shake(p, random); }
};

} // namespace kiln::variations
