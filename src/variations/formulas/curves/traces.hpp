#pragma once
// Long curves that ignore the input point, and are drawn at a random place along their length.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

template <class Real> struct Chrysanthemum {
    KILN_VARIATION("chrysanthemum", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real angle = 21 * pi * random.uniform();
        const Real petals = pow(sin(17 * angle / 3), 4) * pow(sin(2 * cos(3 * angle) - 28 * angle), 8);
        return from_polar(weight / 10 * (5 + 5 * sin(11 * angle / 5) - 4 * petals), angle);
    }
};

/// The path of a pen in a wheel that rolls around another, with the pen's height swinging too.
template <class Real> struct Spirograph3D {
    KILN_VARIATION("spirograph3D", from::jwildfire, (fixed_radius, 1, .name = "a"), (rolling_radius, -0.3, .name = "b"),
                   (pen, 0.4, .name = "c"), (tmin, 0), (tmax, 1000), (width, 0),
                   (mode, 0, .kind = Kind::mode, .limits = integers(0, 4)),
                   (direct_color, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour);
    Real arm = fixed_radius + rolling_radius, gear_ratio = arm / rolling_radius;

    /// A random offset across the line, in units of its width.
    Vec3<Real> stroke(Real t, auto& random) const {
        const auto centred = [&] { return random.uniform() - 0.5; };
        switch (int(mode)) {
        case 0: return centred() * vec3<Real>(1, 1, 1);
        case 1: return centred() * vec3<Real>(sin(36 * t), sin(36 * t + tau / 3), sin(36 * t - tau / 3));
        case 2: return {{centred(), centred()}, centred()};
        case 3: return Vec3<Real>{{random.bell(), random.bell()}, random.bell()} / 2;
        default: return vec3<Real>(random_sign(random), 0, 0);
        }
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Real t = mix(tmin, tmax, random.uniform());
        const Vec2<Real> from_hub = from_polar(pen, gear_ratio * t);
        if (direct_color == 1) state.colour = fmod(t / tau, 1);
        state.write(stage,
                    weight * (Vec3<Real>{from_polar(arm, t) - from_hub, from_hub.y} + width * stroke(t, random)));
    }
};

/// The path of a pen that two damped pendulums move along each axis. `seed` has no effect of its own.
template <class Real> struct HarmonographJs {
    KILN_VARIATION("harmonograph_js", from::jwildfire, (seed, 1234, .kind = Kind::seed, .limits = truncated()),
                   (duration, 100, .name = "time", .limits = truncated()), (a1, 128, .limits = truncated()), (f1, 5),
                   (p1, 113, .limits = truncated()), (d1, 0.01), (a2, 0, .limits = truncated()), (f2, 3),
                   (p2, 33, .limits = truncated()), (d2, 0.01), (a3, 49, .limits = truncated()), (f3, -4),
                   (p3, 57, .limits = truncated()), (d3, 0.01), (a4, 97, .limits = truncated()), (f4, 1),
                   (p4, 68, .limits = truncated()), (d4, 0.01));

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real t = duration * random.uniform();
        const auto swing = [t](Real amplitude, Real frequency, Real phase_degrees, Real damping) {
            return amplitude * sin(frequency * t + radians(phase_degrees)) * exp(-damping * t);
        };
        return weight / 180 *
               Vec2<Real>{swing(a1, f1, p1, d1) + swing(a2, f2, p2, d2),
                          swing(a3, f3, p3 + 90, d3) + swing(a4, f4, p4 + 90, d4)};
    }
};

/// A crown made of 14 terms of Weierstrass's series, coloured by the distance from the origin.
template <class Real> struct CrownJs {
    KILN_VARIATION("crown_js", from::jwildfire, (ratio, 5, .name = "a"), (smoothness, 0.6309297536, .name = "b"));
    KILN_TRAITS(trait::writes_colour);
    Real decay = pow(ratio, -smoothness);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        // The last terms make billions of turns, whose fractions a float would lose.
        double turns = 0.5 - double(random.uniform());
        Real amplitude = 1;
        Vec2<Real> series{};
        for (int term = 0; term < 14; ++term) {
            turns *= -double(ratio);
            amplitude *= decay;
            series += swapped(from_polar(amplitude, tau * Real(fraction(turns))));
        }
        state.write(stage, weight * Vec3<Real>{series, square(norm(series))});
        state.colour = fraction(norm(state.output_of(stage).xy));
    }
};

} // namespace kiln::variations
