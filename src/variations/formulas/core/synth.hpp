#pragma once
// Synth builds a waveform from five layers, and bends the plane with it in one of 27 ways.

#include "variations/kernel/declaration.hpp"
#include "variations/kernel/lanes.hpp"

namespace kiln::variations {

template <class Real> struct SynthLayer {
    Real amplitude, type, skew, frequency, phase, combination;

    KILN_HD Real wave(Real t) const {
        const Real even = fraction(fma(frequency, t, phase) * Real(1 / tau)), knee = fma(Real(0.5), skew, Real(0.5));
        const Real p = Real(0.5) * select(even > knee, fma(even - knee, reciprocal(Real(1) - knee), Real(1)),
                                          even * reciprocal(knee + Real(tiny)));
        const int shape = int_of(limited(whole(type), 0, 8));
        switch (shape) {
        case 0: return sin(Real(tau) * p);
        case 1: return cos(Real(tau) * p);
        case 2: return select(p > Real(0.5), Real(1), Real(-1));
        case 3: return fma(Real(-2), p, Real(1));
        case 4: return select(p > Real(0.5), fma(Real(-4), p, Real(3)), fma(Real(2), p, Real(-1)));
        case 5: return fma(Real(8), square(p - Real(0.5)), Real(-1));
        case 6: return fma(Real(2), sqrt(p), Real(-1));
        default: break;
        }
        const Real cosine = cos(Real(tau) * (p - Real(0.5)) * reciprocal(frequency + Real(tiny)));
        return shape == 7 ? reciprocal(cosine + Real(tiny)) - Real(1)
                          : cosine * reciprocal(Real(1) - cosine + Real(tiny));
    }

    /// Combines this layer with the waveform so far.
    KILN_HD Real operator()(Real so_far, Real base, Real t) const {
        if (!any(amplitude != Real(0))) return so_far;
        const Real value = amplitude * wave(t);
        const Real bounded = select(combination < Real(2.5), max(so_far, base + value), min(so_far, base + value));
        return select(combination < Real(1.5), fma(value, select(combination < Real(0.5), Real(1), so_far), so_far),
                      bounded);
    }
};

template <class Real> struct Synth {
    KILN_VARIATION("synth", from::both, (a, 0, .jwildfire = {1}),
                   (mode, 3, .kind = Kind::mode, .jwildfire = {{}, integers()}), (power, -2),
                   (mix, 0, .jwildfire = {1}), (smooth, 0, .kind = Kind::toggle, .jwildfire = {{}, integers()}), (b, 0),
                   (b_type, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}), (b_skew, 0), (b_frq, 1),
                   (b_phs, 0, .kind = Kind::angle), (b_layer, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}),
                   (c, 0), (c_type, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}), (c_skew, 0), (c_frq, 1),
                   (c_phs, 0, .kind = Kind::angle), (c_layer, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}),
                   (d, 0), (d_type, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}), (d_skew, 0), (d_frq, 1),
                   (d_phs, 0, .kind = Kind::angle), (d_layer, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}),
                   (e, 0), (e_type, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}), (e_skew, 0), (e_frq, 1),
                   (e_phs, 0, .kind = Kind::angle), (e_layer, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}),
                   (f, 0), (f_type, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}), (f_skew, 0), (f_frq, 1),
                   (f_phs, 0, .kind = Kind::angle), (f_layer, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real bending = context.jwildfire() ? jwildfire_bending(mode) : limited(whole(mode), 0, 26);
    Real short_reach = context.jwildfire() ? 1 : 0, overwrites = context.jwildfire() && mode == 1005 ? 1 : 0;
    SynthLayer<Real> layers[5] = {{b, b_type, b_skew, b_frq, b_phs, b_layer},
                                  {c, c_type, c_skew, c_frq, c_phs, c_layer},
                                  {d, d_type, d_skew, d_frq, d_phs, d_layer},
                                  {e, e_type, e_skew, e_frq, e_phs, e_layer},
                                  {f, f_type, f_skew, f_frq, f_phs, f_layer}};

    /// Translates JWildfire's mode into Fractorium's number. 27 and 28 are JWildfire's alone, and 29 draws nothing.
    static KILN_HD double jwildfire_bending(double number) {
        constexpr int from_12[] = {19, 20, 21, 23, 27, 24, 25, 26}, from_1001[] = {12, 13, 14, 15, 16, 28, 18};
        if (number >= 12 && number <= 19) return from_12[int(number) - 12];
        if (number >= 1001 && number <= 1007) return from_1001[int(number) - 1001];
        return number >= 0 && number < 12 ? number : 29;
    }

    /// The two arguments that a mode feeds to the waveform, and a size that it needs afterwards.
    struct WaveInputs {
        Real first, second, size;
    };

    KILN_HD Real waveform(Real t) const {
        Real value = a;
        KILN_NO_UNROLL
        for (const SynthLayer<Real>& layer : layers) value = layer(value, a, t);
        return fma(mix, value - Real(1), Real(1));
    }

    /// Returns u times m. With `smooth` it follows a Bezier curve that starts as u times m and returns to u.
    KILN_HD Real scaled(Real signed_u, Real signed_m) const {
        if (!any(smooth >= Real(0.5))) return signed_u * signed_m;
        const Real u = abs(signed_u), m = abs(signed_m), inverse = reciprocal(m + Real(tiny)),
                   reach = max(m + m, select(short_reach > Real(0), Real(2) - m, inverse)), k = min(m, inverse);
        const Real rising = u * reciprocal(sqrt(fma(fma(Real(-2), k, Real(1)), u, k * k)) + k + Real(tiny));
        const Real falling = Real(1) - select(m < Real(1), sqrt((u - Real(1)) * reciprocal(reach - Real(1))),
                                              Real(1) - m + sqrt(square(m - Real(1)) + u - Real(1)));
        const Real bend = select(u > reach || m == Real(1), Real(0), square(select(u <= Real(1), rising, falling)));
        return negate_if(differ(signed_u < Real(0), signed_m < Real(0)), fma(m - Real(1), bend, u));
    }

    /// A sine or cosine, shaped by the waveform's value m.
    KILN_HD Real shaped(Real wave, Real m) const {
        return select(smooth >= Real(0.5), fma(Real(1) - mix, wave, m - Real(1)), wave * m);
    }

    KILN_HD WaveInputs inputs_for(int kind, Vec2<Real> p, auto& random) const {
        const Real r = length(p), angle = bearing(p), lifted = pow(r, power);
        const Real one = random.uniform(), pair = one + random.uniform(), third = random.uniform(),
                   any_angle = fma(Real(tau), random.uniform(), Real(-pi));
        const Real near_one = fma(power, Real(0.1) * (pair - Real(1)), Real(1)), sine = fma(Real(2), third, Real(-1));
        const auto phases = [](Real t, Real size) { return WaveInputs{t, t + Real(pi / 2), size}; };
        switch (kind) {
        case 0: return phases(angle, pow(r, power + Real(1)));
        case 1: return phases(angle, Real(4) * r * reciprocal(fma(r, r, Real(4))));
        case 2: return phases(any_angle, fma(Real(0.002), third, pair) * Real(1 / 2.002));
        case 3: return phases(any_angle, pow(Real(0.5) * pair, -power));
        case 4: return phases(Real(2) * atan2(sine, sqrt(fma(-sine, sine, Real(1)))), near_one);
        case 5:
        case 26: return phases(angle, r);
        case 13:
        case 21:
        case 22:
        case 23:
        case 27: return phases(lifted, angle);
        case 14: return phases(angle, lifted);
        case 15: return phases(fma(Real(0.5), angle, select(one < Real(0.5), Real(0), Real(pi))), sqrt(lifted));
        case 16: return phases(Real(pi) * lifted, angle * Real(1 / pi));
        case 17:
        case 28: {
            const Real width = square(power), ring = trunc((r + width) * reciprocal(width + width + Real(tiny)));
            const Real ringed = fma(r, Real(2) - width, Real(-2) * width * ring);
            return kind == 17 ? phases(ringed, angle) : phases(angle, ringed);
        }
        case 19: return phases(any_angle, near_one);
        case 20: return phases(any_angle, Real(0.1) * pow(one, power));
        default: return {p.x, p.y, lifted};
        }
    }

    /// Moves the point as mode `kind` does. `m` holds the waveform's values at the two arguments in `at`.
    KILN_HD Vec2<Real> bend(int kind, Vec2<Real> p, WaveInputs at, Vec2<Real> m) const {
        const Vec2<Real> direction = swapped(cis(at.first)), wave{shaped(direction.x, m.x), shaped(direction.y, m.y)};
        const Vec2<Real> offset{m.y - Real(1), m.x - Real(1)};
        switch (kind) {
        case 6:
        case 7:
        case 8: return {kind == 7 ? p.x : scaled(p.x, m.y), kind == 6 ? p.y : scaled(p.y, m.x)};
        case 9: return {p.x + offset.x, p.y};
        case 10: return {p.x, p.y + offset.y};
        case 11: return p + offset;
        case 12: return scale_add(Real(1) - mix, {sin(p.x), sin(p.y)}, swapped(offset));
        case 13: return times(p, wave);
        case 14: return {wave.x * reciprocal(at.size + Real(tiny)), wave.y * at.size};
        case 15: return at.size * swapped(wave);
        case 16:
        case 17:
        case 28: return at.size * wave;
        case 18: return at.size * Vec2<Real>{wave.x, p.y};
        case 20: return (m.x + at.size) * direction;
        case 21:
        case 22:
        case 27: return swapped(from_polar(kind == 27 ? length(p) : at.first, at.size + offset.y));
        case 23: return scale_add(offset.y, cis(-at.size), p);
        case 24: return {p.x, fma(Real(2), offset.y, -p.y)};
        case 25: return Real(2) * offset - p;
        case 29: return origin<Real>();
        default: break;
        }
        const Real radius = scaled(kind == 2 ? pow(at.size, power) : at.size, m.x);
        if (kind == 4) return {at.first * Real(1 / pi), radius - Real(1)};
        if (kind != 26) return (kind == 2 ? at.size * radius : radius) * direction;
        // A negative radius has only whole powers.
        const Real sign = select(power == rint(power), select(is_odd(power), Real(-1), Real(1)), not_a_number<Real>());
        return select(radius < Real(0), sign, Real(1)) * pow(abs(radius), power) * direction;
    }

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const int kind = int_of(bending);
        const WaveInputs at = inputs_for(kind, p, random);
        const int values_needed = (kind >= 6 && kind <= 17) || kind == 25 || kind == 28 ? 2 : 1;
        Vec2<Real> m = origin<Real>();
        KILN_NO_UNROLL
        for (int i = values_needed; i > 0; --i) m = {waveform(i == 2 ? at.second : at.first), m.x};
        if (any(overwrites > Real(0))) state.sum = origin<Real>();
        state.write(stage, weight * bend(kind, p, at, m));
    }
};

} // namespace kiln::variations
