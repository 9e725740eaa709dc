#pragma once
// The Mandelbrot set, and other sets that are drawn by the time an orbit takes to escape.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Takes a random walk along the edge of the Mandelbrot set.
template <class Real> struct MandelbrotWalk {
    KILN_VARIATION("mandelbrot", from::jwildfire, (iter, 100, .limits = integers(), .at_most = 20000), (xmin, -1.6),
                   (xmax, 1.6), (ymin, -1.2), (ymax, 1.2), (invert, 0, .kind = Kind::toggle, .limits = integers()),
                   (skin, 0.012), (cx, 0), (cy, 0), (max_points, -1, .limits = integers()),
                   (seed, 1234, .kind = Kind::seed, .limits = integers()), (rnd_z_range, 0));

    /// The walk starts afresh from a place of 0.
    struct Memory {
        Vec2<Real> place;
        Real height;
    };

    VariationNotes notes() const {
        return {.warning = max_points > 0
                               ? "with mandelbrot_max_points, the walks start at other points than in JWildfire"
                               : nullptr};
    }

    Vec2<Real> fresh_start(auto& random) const {
        Vec2<Real> share = random_pair(random);
        if (max_points > 0) {
            const u32 key = 2 * u32(to_int(share.x * max(max_points, 100))) + 65599 * u32(to_int(seed));
            share = {wang_hash(int(key)), wang_hash(int(key + 1))};
        }
        return {mix(xmin, xmax, share.x), mix(ymin, ymax, share.y)};
    }

    Vec3<Real> operator()(Vec3<Real>, auto& random, Memory& memory) const {
        Vec2<Real> start{}, u{};
        bool is_found = false;
        for (int attempt = 0; attempt < 8 && !is_found; ++attempt) {
            if (memory.place == origin<Real>()) {
                memory.height = rnd_z_range * random.uniform();
                start = fresh_start(random);
            } else {
                start = memory.place + (skin + 0.001) * (random_pair(random) - Vec2<Real>{0.5, 0.5});
            }
            int steps = 0;
            for (u = start; steps < int(iter) && norm(u) < 4; ++steps) u = u * u + start;
            const bool is_inside = steps == int(iter), is_far = steps < iter * (1 - skin) / 10;
            memory.place = is_inside || is_far || skin == 1 ? origin<Real>() : start;
            is_found = invert >= 1 ? is_inside : steps < int(iter) && !is_far;
        }
        if (!is_found) start = 50000 * (1 - 2 * random.uniform()) * Vec2<Real>{1, 1};
        return {weight * (start + scaled({cx, cy}, u)), memory.height};
    }
};

/// The orbit that a Buddhabrot is in the middle of drawing.
template <class Real> struct EscapingOrbit {
    Vec2<Real> start, point;
    Real steps_done, length;
};

/// Draws a point by the number of steps in which its orbit under `set.next()` escapes.
template <class Set, class Real> void draw_escape_time(const Set& set, XformState<Real>& state, auto& random) {
    state.hide(true);
    for (int attempt = 0; attempt < int(set.max_clip_iter) && state.is_hidden(); ++attempt) {
        const Vec2<Real> start = set.color_only == 1 ? state.input : set.random_start(random);
        const Real steps = set.steps_to_escape(start);
        state.hide((set.clip_iter_max < 0 && steps >= set.max_iter + set.clip_iter_max) ||
                   (set.clip_iter_min > 0 && steps <= set.clip_iter_min));
        if (state.is_hidden()) continue;
        const auto height = [&](Real n) {
            return set.scalez / 10 * (set.z_logscale == 1 ? log10(1 + n / set.max_iter) : n / set.max_iter) +
                   set.offsetz;
        };
        Real z = height(steps);
        if (random.uniform() < set.z_fill) z = mix(z, height(steps - 1), random.uniform());
        const Vec2<Real> place = set.color_only == 1 ? origin<Real>() : start + Vec2<Real>{set.offsetx, set.offsety};
        state.write(Stage::regular, set.scale * set.weight * Vec3<Real>{place, z});
        const Real colour = state.colour + steps / set.max_iter;
        if (set.direct_color != 0) state.colour = clamp(colour > 1 ? colour - 1 : colour, 0, 1);
    }
}

/// The most starts that a Buddhabrot tries in one step.
inline constexpr int max_buddhabrot_starts = 250;

/// Draws the orbits that escape, one point at each call.
template <class Set, class Real>
void draw_buddhabrot(const Set& set, XformState<Real>& state, auto& random, EscapingOrbit<Real>& orbit) {
    for (int attempt = 0; attempt < max_buddhabrot_starts && orbit.steps_done >= orbit.length; ++attempt) {
        const Vec2<Real> start = set.random_start(random);
        const int steps = set.steps_to_escape(start);
        if (steps <= set.buddhabrot_min_iter || steps > set.max_iter) continue;
        orbit = {start, start, 0, Real(steps)};
        for (; orbit.steps_done < set.buddhabrot_min_iter; orbit.steps_done += 1)
            orbit.point = set.next(orbit.point, start);
    }
    state.hide(orbit.steps_done >= orbit.length);
    if (state.is_hidden()) return;
    orbit.point = set.next(orbit.point, orbit.start);
    orbit.steps_done += 1;
    if (set.direct_color != 0) state.colour = min(state.colour + orbit.steps_done / orbit.length, 1);
    state.write(Stage::regular, set.scale * set.weight * (orbit.point + Vec2<Real>{set.offsetx, set.offsety}));
}

/// Declares an escape-time set, which goes on to define its step next(u, start). The arguments after the name are the
/// defaults that differ from set to set, and then any parameters of its own.
#define KILN_ESCAPE_VARIATION(NAME, XMIN, XMAX, YMAX, CLIP, SCALE, OFFSET, ...)                                        \
    KILN_VARIATION(                                                                                                    \
        NAME, from::jwildfire, (max_iter, 100, .limits = integers()), (xmin, XMIN), (xmax, XMAX), (ymin, -(YMAX)),     \
        (ymax, YMAX), (buddhabrot_mode, 0, .kind = Kind::toggle, .limits = integers()),                                \
        __VA_ARGS__ __VA_OPT__(, )(direct_color, 1, .kind = Kind::toggle, .limits = integers()), (scalez, 1),          \
        (clip_iter_min, CLIP, .limits = integers()), (clip_iter_max, -5, .limits = integers()),                        \
        (max_clip_iter, 3, .limits = integers(), .at_most = 1000), (buddhabrot_min_iter, 7, .limits = integers()),     \
        (scale, SCALE), (offsetx, OFFSET), (offsety, 0), (offsetz, 0), (z_fill, 0, .limits = reals(0, 1)),             \
        (z_logscale, 0, .limits = integers(0, 1)), (color_only, 0, .limits = integers(0, 1)));                         \
    KILN_TRAITS(trait::writes_colour | trait::hides);                                                                  \
    using Memory = EscapingOrbit<Real>;                                                                                \
    VariationNotes notes() const {                                                                                     \
        const bool is_too_long = max_iter * (buddhabrot_mode > 0 ? max_buddhabrot_starts : max_clip_iter) > 250000;    \
        return {.forgets = buddhabrot_mode <= 0,                                                                       \
                .refusal = is_too_long                                                                                 \
                               ? "max_iter times max_clip_iter, or times 250 for a Buddhabrot, is limited to 250000"   \
                               : nullptr};                                                                             \
    }                                                                                                                  \
    Vec2<Real> random_start(auto& random) const {                                                                      \
        return {mix(xmin, xmax, random.uniform()), mix(ymin, ymax, random.uniform())};                                 \
    }                                                                                                                  \
    int steps_to_escape(Vec2<Real> start) const { return count_escape_steps(*this, start); }                           \
    void apply(Stage, XformState<Real>& state, auto& random, Memory& orbit) const {                                    \
        if (buddhabrot_mode > 0) return draw_buddhabrot(*this, state, random, orbit);                                  \
        draw_escape_time(*this, state, random);                                                                        \
    }

/// JWildfire counts from 1, and notices an escape one step late.
template <class Set, class Real> int count_escape_steps(const Set& set, Vec2<Real> start) {
    int steps = 1;
    for (Vec2<Real> u = start; steps <= set.max_iter; u = set.next(u, start), ++steps)
        if (!(norm(u) < 4)) return steps + 1;
    return steps;
}

/// Raises u to a power of 1 or more, by squaring.
template <class Real> Vec2<Real> whole_power(Vec2<Real> u, int power) {
    for (; power % 2 == 0; power /= 2) u *= u;
    Vec2<Real> product = u;
    while ((power /= 2) != 0) {
        u *= u;
        if (power % 2 == 1) product *= u;
    }
    return product;
}

template <class Real> struct FractJulia {
    KILN_ESCAPE_VARIATION("fract_julia_wf", -1, 1, 1.2, 4, 3.8, 0, (power, 2, .limits = integers(2), .at_most = 1000),
                          (xseed, 0.35), (yseed, 0.09))

    Vec2<Real> next(Vec2<Real> u, Vec2<Real>) const { return whole_power(u, int(power)) + Vec2<Real>{xseed, yseed}; }
};

template <class Real> struct FractMandelbrot {
    KILN_ESCAPE_VARIATION("fract_mandelbrot_wf", -2.35, 0.75, 1.2, 3, 4, 0.55,
                          (power, 2, .limits = integers(2), .at_most = 1000))

    Vec2<Real> next(Vec2<Real> u, Vec2<Real> start) const { return whole_power(u, int(power)) + start; }
};

template <class Real> struct FractDragon {
    KILN_ESCAPE_VARIATION("fract_dragon_wf", -0.25, 1.2, 0.75, 4, 5, -0.5, (xseed, 1.4), (yseed, 0.85))

    Vec2<Real> next(Vec2<Real> u, Vec2<Real>) const { return Vec2<Real>{xseed, yseed} * u * (1 - u); }
};

template <class Real> struct FractSalamander {
    KILN_ESCAPE_VARIATION("fract_salamander_wf", -2, 2, 2, 1, 2.45, 0, (xseed, 0.8), (yseed, -0.15))

    Vec2<Real> next(Vec2<Real> u, Vec2<Real>) const { return Vec2<Real>{xseed, yseed} * u * u - 1; }
};

template <class Real> struct FractPearls {
    KILN_ESCAPE_VARIATION("fract_pearls_wf", -2, 2, 2, 1, 2.45, 0, (xseed, 0), (yseed, -0.31))

    Vec2<Real> next(Vec2<Real> u, Vec2<Real>) const { return Vec2<Real>{xseed, yseed} * (u - 1 / u); }
};

template <class Real> struct FractMeteors {
    KILN_ESCAPE_VARIATION("fract_meteors_wf", -1.7, 1.7, 1.1, 3, 5.7, 0)

    Vec2<Real> next(Vec2<Real> u, Vec2<Real> start) const { return start * (u - 1 / u); }
};

} // namespace kiln::variations
