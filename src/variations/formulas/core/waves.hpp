#pragma once
// Variations that keep, bend or ripple each axis.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

/// Returns p + amplitude * wave, axis by axis.
template <class Real> KILN_HD Vec2<Real> rippled(Vec2<Real> p, Vec2<Real> amplitude, Vec2<Real> wave) {
    return {fma(amplitude.x, wave.x, p.x), fma(amplitude.y, wave.y, p.y)};
}
template <class Real> KILN_HD Real sin_of_tan(Real x) { return sin(reduce_angle(tan(x))); }

template <class Real> struct Linear {
    KILN_VARIATION("linear", 0);
    KILN_TRAITS(trait::weights_z | trait::is_linear);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * p; }
};

template <class Real> struct Sinusoidal {
    KILN_VARIATION("sinusoidal", 1);
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.apophysis_order = {.pre = 7});

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{sin(p.x), sin(p.y)}; }
};

template <class Real> struct Waves {
    KILN_VARIATION("waves", 15);
    Affine<Real> affine;
    Real frequency_x = 1 / (square(affine.c) + flam3_epsilon), frequency_y = 1 / (square(affine.f) + flam3_epsilon);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> wave{sin(reduce_angle(p.y * frequency_x)), sin(reduce_angle(p.x * frequency_y))};
        return weight * rippled(p, {affine.b, affine.e}, wave);
    }
};

template <class Real> struct Popcorn {
    KILN_VARIATION("popcorn", 17);
    Affine<Real> affine;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * rippled(p, {affine.c, affine.f}, {sin_of_tan(Real(3) * p.y), sin_of_tan(Real(3) * p.x)});
    }
};

template <class Real> struct Pdj {
    KILN_VARIATION("pdj", 24, (a, 0, .typical = reals(-2, 2), .jwildfire = {1}),
                   (b, 0, .typical = reals(-2, 2), .jwildfire = {2}), (c, 0, .typical = reals(-2, 2), .jwildfire = {3}),
                   (d, 0, .typical = reals(-2, 2), .jwildfire = {4}));
    KILN_TRAITS(trait::weights_z);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real x = bound_coordinate(p.x), y = bound_coordinate(p.y);
        return weight * Vec2<Real>{rough_sin(a * y) - rough_cos(b * x), rough_sin(c * x) - rough_cos(d * y)};
    }
};

template <class Real> struct Cylinder {
    KILN_VARIATION("cylinder", 29);
    KILN_FACTS(.unflattens = {.regular = true});

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * Vec3<Real>{{sin(p.xy.x), p.xy.y}, cos(p.xy.x)};
    }
};

template <class Real> struct Perspective {
    KILN_VARIATION("perspective", 30, (angle, 0, .typical = reals(0.1, 0.7), .neutral = 0, .jwildfire = {0.62}),
                   (dist, 0, .typical = reals(1, 3), .jwildfire = {2.2}));
    KILN_FACTS(.padding = PaddingShape::neutral);
    Context<Real> context;
    Real sine = sin(angle * pi / 2), cosine = cos(angle * pi / 2), gain = weight * dist, eye = dist + context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return gain * reciprocal(fma(-sine, p.y, eye)) * Vec2<Real>{p.x, p.y * cosine};
    }
};

template <class Real> struct Tangent {
    KILN_VARIATION("tangent", 42);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * reciprocal(cos(p.y)) * Vec2<Real>{sin(p.x), sin(p.y)};
    }
};

template <class Real> struct Secant2 {
    KILN_VARIATION("secant2", 46);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real cosine = cos(weight * length(p));
        return weight * Vec2<Real>{p.x, reciprocal(cosine) + select(cosine < Real(0), Real(1), Real(-1))};
    }
};

template <class Real> struct Secant {
    KILN_VARIATION("secant", from::plugins);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return {weight * p.x, reciprocal(cos(weight * length(p)))}; }
};

template <class Real> struct Curve {
    KILN_VARIATION("curve", 60, (xamp, 0, .typical = reals(-1, 1), .jwildfire = {0.25}),
                   (yamp, 0, .typical = reals(-1, 1), .jwildfire = {0.5}), (xlength, 1), (ylength, 1));
    Real decay_x = -1 / max(square(xlength), Real(1e-20)), decay_y = -1 / max(square(ylength), Real(1e-20));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * rippled(p, {xamp, yamp}, {exp(p.y * p.y * decay_x), exp(p.x * p.x * decay_y)});
    }
};

template <class Real> struct Popcorn2 {
    KILN_VARIATION("popcorn2", 71, (x, 0, .fractorium_default = 0.1, .typical = reals(0, 0.1), .jwildfire = {1}),
                   (y, 0, .fractorium_default = 0.1, .typical = reals(0, 0.1), .jwildfire = {0.5}),
                   (c, 0, .fractorium_default = 3, .typical = reals(0, 3), .jwildfire = {1.5}));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * rippled(p, {x, y}, {sin_of_tan(c * p.y), sin_of_tan(c * p.x)});
    }
};

template <class Real> struct Waves2 {
    KILN_VARIATION("waves2", 81, (scalex, 0, .typical = reals(-0.12, 0.12), .jwildfire = {0.25}),
                   (scaley, 0, .typical = reals(-0.12, 0.12), .jwildfire = {0.5}),
                   (freqx, 0, .fractorium_default = 2, .typical = reals(2, 6), .jwildfire = {pi / 2}),
                   (freqy, 0, .fractorium_default = 2, .typical = reals(2, 6), .jwildfire = {pi / 4}),
                   (scalez, 0, .unknown_to_flam3 = true, .jwildfire = {.is_absent = true}),
                   (freqz, 0, .unknown_to_flam3 = true, .jwildfire = {.is_absent = true}));

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> wave{rough_sin(freqx * p.xy.y), rough_sin(freqy * p.xy.x)};
        return weight * Vec3<Real>{rippled(p.xy, {scalex, scaley}, wave), fma(scalez, sin(freqz * length(p.xy)), p.z)};
    }
};

template <class Real> struct Auger {
    KILN_VARIATION("auger", 96, (sym, 0, .typical = reals(0, 1), .jwildfire = {0.1}),
                   (strength, 0.5, .name = "weight", .typical = reals(0.1, 0.5)),
                   (freq, 1, .fractorium_default = 5, .typical = integers(1, 5)),
                   (scale, 1, .fractorium_default = 0.1, .jwildfire = {0.9}));
    KILN_TRAITS(trait::weights_z);
    Real strength_x = sym * strength, half_scale = scale / 2;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> amplitude{strength_x * (half_scale + abs(p.x)), strength * (half_scale + abs(p.y))};
        return weight * rippled(p, amplitude, {sin(freq * p.y), sin(freq * p.x)});
    }
};

} // namespace kiln::variations
