#pragma once
// Polynomials, their quotients, and maps with poles that are built on them.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

template <class Real> struct Lens {
    KILN_VARIATION("lens", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight / 2 * (p * p); }
};

/// The quotient of two complex cubics.
template <class Real> struct Rational3 {
    KILN_VARIATION("rational3", from::both, (t3, 1, .jwildfire = {0.5, {}, "a"}), (t2, 0, .jwildfire = {.name = "b"}),
                   (t1, 0, .jwildfire = {0.25, {}, "c"}), (tc, 1, .jwildfire = {.name = "d"}),
                   (b3, 0, .jwildfire = {.name = "e"}), (b2, 1, .jwildfire = {0.9, {}, "f"}),
                   (b1, 0, .jwildfire = {.name = "g"}), (bc, 1, .jwildfire = {.name = "h"}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        // Far out, both cubics are divided by the cube of the point, so that neither overflows.
        if (norm(p) > 1) return quotient(1 / p, {tc, t1, t2, t3}, {bc, b1, b2, b3});
        return quotient(p, {t3, t2, t1, tc}, {b3, b2, b1, bc});
    }
    Vec2<Real> quotient(Vec2<Real> u, const Real (&top)[4], const Real (&bottom)[4]) const {
        const auto cubic = [u](const Real* k) { return ((k[0] * u + k[1]) * u + k[2]) * u + k[3]; };
        const Vec2<Real> denominator = cubic(bottom);
        const Real size = nonzero(abs(denominator.x) + abs(denominator.y));
        return weight * over(cubic(top) / size, denominator / size, Real(tiny));
    }
};

/// A curl with a power on each coordinate and a gap along each axis. It can shift the colour by its denominator.
template <class Real> struct CurlSp {
    KILN_VARIATION("curl_sp", from::both, (power_given, 1, .name = "pow"), (c1, 0, .jwildfire = {-0.01}),
                   (c2, 0, .jwildfire = {0.03}), (gap_x, 0, .name = "sx"), (gap_y, 0, .name = "sy"),
                   (colour_rate, 0, .name = "dc"));
    KILN_TRAITS(trait::writes_colour);
    Real power = epsilon_if_small(power_given);

    static Real widened(Real t, Real gap) { return (t > 0 ? 1 : -1) * length(Vec2<Real>{t, gap}); }
    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const Vec2<Real> bent{odd_power(p.xy.x, power), odd_power(p.xy.y, power)}, curl = (c1 + c2 * bent) * bent;
        const Vec2<Real> denominator{1 + widened(curl.x, gap_x), widened(curl.y, gap_y)};
        const Real size = nonzero(pow(norm(denominator), 1 / power));
        state.colour = clamp(state.colour + colour_rate * size / 10, 0, 1);
        state.write(stage, weight / size * Vec3<Real>{bent * conjugate(denominator), odd_power(p.z, power)});
    }
};

/// The radius is the ratio of the distances to -1 and 1, and the angle is half that between the directions from them.
template <class Real> struct DeltaA {
    KILN_VARIATION("deltaa", from::both);
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"deltaA"});

    Vec2<Real> operator()(Vec2<Real> p) const {
        return from_polar(weight * length(p + 1) / length(p - 1), (argument(p - 1) - argument(p + 1)) / 2);
    }
};

/// Bipolar with each of its constants as a parameter.
template <class Real> struct Bipolar2 {
    KILN_VARIATION("bipolar2", from::jwildfire, (shift, 0), (a, 1), (b, 2), (c, 0.5), (d, 1), (e, 2), (f1, 0.25),
                   (g1, 1), (h, 1));
    Context<Real> context;
    Real z_weight = context.preserves_z() ? weight : 0;

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real squared = g1 * norm(p.xy), ratio = (squared + a + b * p.xy.x) / (squared + a - b * p.xy.x);
        if (!(ratio > 0)) return {};
        const Real angle = c * atan2(e * p.xy.y, squared - d) - pi / 2 * shift;
        return {2 / pi * weight * Vec2<Real>{f1 * log(ratio), h * (mod(angle + pi / 2, pi) - pi / 2)}, z_weight * p.z};
    }
};

/// Squares the point, and scales it by one of five functions of its distance.
template <class Real> struct Excinis {
    KILN_VARIATION("excinis", from::plugins, (lengthscalar, 1),
                   (function, 0, .name = "radiusFunc", .kind = Kind::mode, .limits = reals(0, 5)), (eps, 0.1));

    Real gain(Real distance) const {
        const Real pad = abs(distance) > eps ? 0 : sign_or_one(distance) * eps;
        const Real inverse = weight / nonzero(distance + pad);
        switch (int(function)) {
        case 0: return inverse;
        case 1: return cos(inverse);
        case 2: return exp(inverse);
        case 3: return log(abs(inverse) + abs(pad));
        default: return 1 / nonzero(inverse + pad);
        }
    }
    Vec2<Real> operator()(Vec2<Real> p) const { return gain(lengthscalar * length(p)) * (p * p); }
};

/// A horseshoe whose coordinates may ripple.
template <class Real> struct Unicorngaloshen {
    KILN_VARIATION("unicorngaloshen", from::plugins, (mult_x, 1), (mult_y, 1), (sine, 0, .kind = Kind::toggle),
                   (sin_x_amplitude, 1), (sin_x_freq, 0.1), (sin_y_amplitude, 2), (sin_y_freq, 0.2),
                   (mode, 0, .kind = Kind::mode, .limits = reals(0, 4)));

    Vec2<Real> phases(Vec2<Real> p) const {
        if (mode == 0) return p;
        if (mode <= 1) return {exp(-p.x), exp(-p.y)};
        if (mode <= 2) return {1 / nonzero(p.x), 1 / nonzero(p.y)};
        if (mode <= 3) return {log(abs(p.x)), sin_y_amplitude * log(abs(p.y))};
        return {bearing(p), argument(p)};
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        Vec2<Real> gain{sin_x_amplitude, sin_y_amplitude};
        if (sine > 0) {
            const Vec2<Real> phase = pi * phases(p);
            gain = {1 + gain.x * sin(sin_x_freq * phase.x), 2 + gain.y * sin(sin_y_freq * phase.y)};
        }
        const Real distance = sqrt(mult_x * square(p.x) + mult_y * square(p.y));
        return weight / nonzero(distance) * scaled(gain, Vec2<Real>{(p.x - p.y) * (p.x + mult_y * p.y), p.x * p.y});
    }
};

template <class Real> struct Projective {
    KILN_VARIATION("projective", from::both, (a, 0, .name = "A"), (b, 0, .name = "B", .jwildfire = {-0.4}),
                   (c, 1, .name = "C"), (a1, 1, .name = "A1"), (b1, 0, .name = "B1", .jwildfire = {0.1}),
                   (c1, 0, .name = "C1"), (a2, 0, .name = "A2"), (b2, 1, .name = "B2", .jwildfire = {1.2}),
                   (c2, 0, .name = "C2"));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"pr_"});
    Affine<Real> numerator{a1, b1, c1, a2, b2, c2};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight / nonzero(a * p.x + b * p.y + c) * numerator(p); }
};

/// A quadratic in x and y for each coordinate. The weight acts on one linear term of each.
template <class Real> struct QOde {
    KILN_VARIATION("q_ode", from::both,
                   (q01, 1, .name = "01", .omits_underscore = true, .jwildfire = {0, {}, "q_ode01"}),
                   (q02, -1, .name = "02", .omits_underscore = true, .jwildfire = {1, {}, "q_ode02"}),
                   (q03, 0, .name = "03", .omits_underscore = true, .jwildfire = {.name = "q_ode03"}),
                   (q04, 0, .name = "04", .omits_underscore = true, .jwildfire = {.name = "q_ode04"}),
                   (q05, 0, .name = "05", .omits_underscore = true, .jwildfire = {.name = "q_ode05"}),
                   (q06, 0, .name = "06", .omits_underscore = true, .jwildfire = {.name = "q_ode06"}),
                   (q07, 1, .name = "07", .omits_underscore = true, .jwildfire = {0, {}, "q_ode07"}),
                   (q08, 0, .name = "08", .omits_underscore = true, .jwildfire = {1, {}, "q_ode08"}),
                   (q09, 0, .name = "09", .omits_underscore = true, .jwildfire = {.name = "q_ode09"}),
                   (q10, 0, .name = "10", .omits_underscore = true, .jwildfire = {.name = "q_ode10"}),
                   (q11, 0, .name = "11", .omits_underscore = true, .jwildfire = {.name = "q_ode11"}),
                   (q12, 0, .name = "12", .omits_underscore = true, .jwildfire = {.name = "q_ode12"}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return {q01 + p.x * (weight * q02 + q03 * p.x + q04 * p.y) + p.y * (q05 + q06 * p.y),
                q07 + p.x * (q08 + q09 * p.x + q10 * p.y) + p.y * (weight * q11 + q12 * p.y)};
    }
};

/// Enneper's minimal surface, seen from above. The mixed terms are unweighted.
template <class Real> struct Ennepers {
    KILN_VARIATION("ennepers", from::both);
    KILN_TRAITS(trait::flat);
    Context<Real> context;

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy, squares = scaled(p, p);
        write_over_in_jwildfire(context, stage, state,
                                weight * (p - scaled(p, squares) / 3) + scaled(p, swapped(squares)));
    }
};

template <class Real> struct Henon {
    KILN_VARIATION("henon", from::both, (a, 0.5), (b, 1), (c, 1, .jwildfire = {.is_extra = true}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{c - a * square(p.x) + p.y, b * p.x}; }
};

/// Henon's map with a crease in place of its parabola.
template <class Real> struct Lozi {
    KILN_VARIATION("lozi", from::both, (a, 0.5), (b, 1), (c, 1, .jwildfire = {.is_extra = true}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{c - a * abs(p.x) + p.y, b * p.x}; }
};

/// The sum of a bubble and Henon's map.
template <class Real> struct Mcarpet {
    KILN_VARIATION("mcarpet", from::both, (x, 0, .jwildfire = {1}), (y, 0, .jwildfire = {0.75}),
                   (twist, 0, .jwildfire = {0.5}), (tilt, 0, .jwildfire = {-0.25}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (4 / (norm(p) + 4) * scaled(Vec2<Real>{x, y}, p) +
                         Vec2<Real>{1 - twist * square(p.x) + p.y, tilt * p.x});
    }
};

} // namespace kiln::variations
