#pragma once
// Single steps of maps that have strange attractors, which the chaos game then iterates.

#include "variations/formulas/common/scalar.hpp"
#include "variations/formulas/core/colour.hpp"

namespace kiln::variations {

template <class Real> struct CliffordJs {
    KILN_VARIATION("clifford_js", from::jwildfire, (a, -1.4), (b, 1.6), (c, 1), (d, 0.7));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{sin(a * p.y) + c * cos(a * p.x), sin(b * p.x) + d * cos(b * p.y)};
    }
};

template <class Real> struct SvenssonJs {
    KILN_VARIATION("svensson_js", from::jwildfire, (a, 1.4), (b, 1.56), (c, 1.4), (d, -6.56));
    KILN_TRAITS(trait::flat | trait::overwrites_x | trait::overwrites_y);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{d * sin(a * p.x) - sin(b * p.y), c * cos(a * p.x) + cos(b * p.y)};
    }
};

/// One Euler step of Lorenz's equations, coloured by the distance from a centre.
template <class Real> struct LorenzJs {
    KILN_VARIATION("lorenz_js", from::jwildfire, (sigma, 10, .name = "a"), (rho, 28, .name = "b"),
                   (beta, 1.66, .name = "c"), (time_step, 0.00001, .name = "h"), (centerx, 0), (centery, 0),
                   (scale, 1000));
    KILN_TRAITS(trait::reads_z | trait::writes_colour);
    Real colour_rate = abs(inverse_colour_scale(scale));

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const auto [x, y] = p.xy;
        const Vec3<Real> velocity = vec3<Real>(sigma * (y - x), x * (rho - p.z) - y, x * y - beta * p.z);
        state.write(stage, weight * (p + time_step * velocity));
        state.colour = fraction(colour_rate * norm(state.output_of(stage).xy + Vec2<Real>{centerx, centery}));
    }
};

/// A function system with `m`-fold symmetry: each point is shrunk toward a corner, or bent and turned.
template <class Real> struct SattractorJs {
    KILN_VARIATION("sattractor_js", from::jwildfire, (corners, 10, .name = "m", .limits = truncated(2, 12)));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> corner = cis(tau / corners * random_below(random, corners));
        return weight / 2 * (random.coin() ? Vec2<Real>{p.x, p.y + square(p.x)} * corner : p / 2 + corner);
    }
};

/// A function system that twists the point toward one of the `m` corners of a polygon.
template <class Real> struct WoggleJs {
    KILN_VARIATION("woggle_js", from::jwildfire, (corners, 2, .name = "m", .limits = truncated(2, 12)));
    KILN_TRAITS(trait::flat);
    Real shrink = rsqrt(1.25 * corners);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const int corner = random_below(random, corners);
        const Vec2<Real> twist{corner % 2 == 1 ? shrink : -shrink, -shrink * rsqrt(3 * norm(p) + tiny)};
        return weight * (p * twist + cis(tau / corners * corner));
    }
};

/// Half of the points take a step like hopalong's, and the others stay. The weight has no effect on x and y.
template <class Real> struct WallpaperJs {
    KILN_VARIATION("wallpaper_js", from::jwildfire, (a, 1.156), (b, -0.28), (c, 21.288));
    KILN_TRAITS(trait::flat);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        if (random.coin())
            state.sum = p;
        else
            state.write(stage, Vec2<Real>{p.y - sign(trunc(p.x)) * sqrt(abs(b * p.x - c)), a - p.x});
    }
};

#ifdef KILN_CATALOG
/// The x and y of `count` points from -1 to 1.
inline std::vector<float> seeded_points(double seed, double count) {
    JavaRandom generator(saturated(seed));
    std::vector<float> coordinates(2 * std::size_t(count));
    for (float& coordinate : coordinates) coordinate = float(2 * generator.uniform() - 1);
    return coordinates;
}
#endif

/// Starts each orbit at one of a few fixed points, and now and then restarts it there. This makes a flame whose xforms
/// do not contract look the same in every render. The weight has no effect.
template <class Real> struct PreStabilize {
    KILN_VARIATION("pre_stabilize", from::jwildfire,
                   (count_given, 4, .name = "n", .limits = integers(), .at_most = 100000),
                   (seed, 0, .kind = Kind::seed, .limits = integers()), (restarts_per_1000, 0.1, .name = "p"),
                   (sets_colour, 0, .name = "dc", .limits = integers(0, 1)));
    KILN_TRAITS(trait::pre_only | trait::writes_colour | trait::needs_long_orbits);
    Real count = limited(count_given, 1), chance = restarts_per_1000 / 1000;
    KILN_TABLE(seeded_points, seed, count);
    struct Memory {
        Real has_started;
    };

    void apply(Stage stage, XformState<Real>& state, auto& random, Memory& memory, Table starts) const {
        if (memory.has_started != 0 && random.uniform() >= chance) return;
        memory.has_started = 1;
        const int start = min(random_below(random, count), starts.size / 2 - 1);
        // The colours 1/2, 1/4, 3/4, 1/8, 3/8 ... spread evenly however many starts there are.
        if (sets_colour == 1) state.colour = (start + Real(1.5)) / exp2(floor(log2(start + Real(1.5)))) - 1;
        state.write(stage, vec3<Real>(starts[2 * start], starts[2 * start + 1], 0));
    }
};

} // namespace kiln::variations
