#pragma once
// Maps of three-dimensional space.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

/// The 3D Julia variations take a random root of the angle, and a power of the distance with z divided by the order.
template <class Real> struct Root3D {
    Real order, dist;
    Real branches = abs(order), inverse = 1 / order, exponent = (dist / order - 1) / 2;

    KILN_HD Real angle(Vec2<Real> direction, auto& random) const {
        return fma(Real(tau), trunc(branches * random.uniform()), argument(direction)) * inverse;
    }
    KILN_HD Vec3<Real> operator()(Vec3<Real> p, Vec2<Real> direction, Real weight, auto& random) const {
        const Real squared = norm(p.xy), height = p.z * abs(inverse),
                   gain = weight * pow(fma(height, height, squared), exponent);
        return {from_polar(gain * sqrt(squared), angle(direction, random)), gain * height};
    }
};

template <class Real> struct Hemisphere {
    KILN_VARIATION("hemisphere", from::both);
    KILN_FACTS(.unflattens = {.regular = true});

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * rsqrt(norm_plus(p.xy, Real(1))) * Vec3<Real>{p.xy, Real(1)};
    }
};

template <class Real> struct Spherical3D {
    KILN_VARIATION("Spherical3D", from::both);
    KILN_TRAITS(trait::reads_z);
    KILN_FACTS(.jwildfire_names = {"spherical3D"});

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const { return weight * reciprocal(norm_plus(p, Real(tiny))) * p; }
};

template <class Real> struct Julia3D {
    KILN_VARIATION("julia3D", from::both, (power, 2, .kind = Kind::integer, .jwildfire = {{}, integers()}));
    KILN_TRAITS(trait::reads_z);
    KILN_FACTS(.unflattens = {.regular = true});
    Root3D<Real> root{whole_nonzero(power), 1};

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const { return root(p, p.xy, weight, random); }
};

template <class Real> struct Julia3Dz {
    KILN_VARIATION("julia3Dz", from::both, (power, 2, .kind = Kind::integer, .jwildfire = {{}, integers()}));
    KILN_FACTS(.unflattens = {.regular = true});
    Root3D<Real> root{whole_nonzero(power), 1};

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real squared = norm(p.xy), radius = weight * pow(squared, Real(0.5) * root.inverse);
        return {from_polar(radius, root.angle(p.xy, random)),
                radius * p.z * abs(root.inverse) * rsqrt(squared + Real(tiny))};
    }
};

template <class Real> struct Julian3Dx {
    KILN_VARIATION("julian3Dx", from::plugins, (dist, 1), (power, 2, .kind = Kind::integer), (a, 1), (b, 0), (c, 0),
                   (d, 1), (e, 0), (f, 0));
    KILN_TRAITS(trait::reads_z);
    Root3D<Real> root{whole_nonzero(power), dist};

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        return root(p, Affine<Real>{a, b, e, c, d, f}(p.xy), weight, random);
    }
};

template <class Real> struct Curl3D {
    KILN_VARIATION("curl3D", from::both, (cx, 0), (cy, 0, .jwildfire = {0.05}),
                   (cz, 0, .unflattens = true, .jwildfire = {0.05}));
    KILN_TRAITS(trait::reads_z);
    KILN_FACTS(.apophysis_order = {.post = 5});
    Context<Real> context;
    // In Apophysis the weight of post_curl3D scales the parameters instead of the result.
    Real inner = context.apophysis() && context.is(Stage::post) ? weight : 1, outer = weight / nonzero(inner);
    Vec3<Real> curl = inner * Vec3<Real>{{cx, -cy}, cz};
    Real curl_squared = dot(curl, curl);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Real squared = dot(p, p), denominator = fma(curl_squared, squared, fma(Real(2), dot(curl, p), Real(1)));
        return outer * reciprocal(denominator + Real(tiny)) * (p + squared * curl);
    }
};

template <class Real> struct Bubble2 {
    KILN_VARIATION("bubble2", from::both, (x, 1), (y, 1), (z, 0));
    KILN_TRAITS(trait::reads_z);
    KILN_FACTS(.other_prefixes = {"bubble_"});
    Real gain = 4 * weight;

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Real k = gain * reciprocal(norm_plus(p, Real(4)));
        return {k * Vec2<Real>{x * p.xy.x, y * p.xy.y}, fma(k * z, p.z, weight * (p.z + negate_if(p.z < Real(0), z)))};
    }
};

template <class Real> struct Blob3D {
    KILN_VARIATION("blob3D", from::both, (low, 0, .jwildfire = {0.3}), (high, 1, .jwildfire = {1.2}),
                   (waves, 1, .jwildfire = {6}));
    Real middle = weight * (high + low) / 2, swing = weight * (high - low) / 2;

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Real wave = sin(waves * bearing(p.xy));
        return fma(swing, wave, middle) * Vec3<Real>{p.xy, length(p.xy) * wave};
    }
};

template <class Real> struct Foci3D {
    KILN_VARIATION("foci_3D", from::both);
    KILN_TRAITS(trait::reads_z);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        // cosh x - cos y cos b, as a sum of squares scaled by exp(-|x|), neither cancels nor overflows.
        const Real y = p.xy.y, b = select(p.z == Real(0), argument(p.xy), p.z);
        const auto [sinh, cosh, one] = damped_sinh_cosh(Real(0.5) * p.xy.x);
        const Vec2<Real> sines = one * Vec2<Real>{sin(Real(0.5) * (y + b)), sin(Real(0.5) * (y - b))};
        const Real twice_sinh = sinh + sinh, scale = one * one;
        return weight * reciprocal(norm_plus(sines, fma(twice_sinh, sinh, Real(tiny)))) *
               Vec3<Real>{{twice_sinh * cosh, scale * sin(y)}, scale * sin(b)};
    }
};

template <class Real> struct LinearT3D {
    KILN_VARIATION("linearT3D", from::both, (power_x, 1, .name = "powX", .jwildfire = {1.35}),
                   (power_y, 1, .name = "powY", .jwildfire = {0.85}),
                   (power_z, 1, .name = "powZ", .jwildfire = {1.15}));

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * Vec3<Real>{{odd_power(p.xy.x, power_x), odd_power(p.xy.y, power_y)}, odd_power(p.z, power_z)};
    }
};

template <class Real> struct Splits3D {
    KILN_VARIATION("splits3D", from::both, (x, 0, .jwildfire = {0.1}), (y, 0, .jwildfire = {0.3}),
                   (z, 0, .jwildfire = {0.2}));

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * (p + Vec3<Real>{{negate_if(p.xy.x < Real(0), x), negate_if(p.xy.y < Real(0), y)},
                                        negate_if(p.z < Real(0), z)});
    }
};

template <class Real> struct Waves2In3D {
    KILN_VARIATION("waves2_3D", from::both, (freq, 2), (scale, 1));

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> phase = freq * p.xy;
        return weight * (p + scale * Vec3<Real>{{sin(phase.y), sin(phase.x)}, sin(Real(0.5) * (phase.x + phase.y))});
    }
};

} // namespace kiln::variations
