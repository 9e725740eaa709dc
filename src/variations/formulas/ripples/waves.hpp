#pragma once
// Relatives of waves2, which add a wave to each coordinate.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// The sine waves of waves2, in which each coordinate is shifted by a wave along the other.
template <class Real> Vec2<Real> crossed_sines(Vec2<Real> p, Vec2<Real> frequency) {
    return {sin(frequency.x * p.y), sin(frequency.y * p.x)};
}

/// Raises each wave to a whole power, after lifting it above 0 if its mode is 1.
template <class Real> struct Waves22 {
    KILN_VARIATION("waves22", from::both, (scalex, 0.05), (scaley, 0.05), (freqx, 7), (freqy, 13),
                   (modex, 0, .limits = integers(0, 1), .jwildfire = {{}, truncated(0, 1)}),
                   (modey, 0, .limits = integers(0, 1), .jwildfire = {{}, truncated(0, 1)}),
                   (powerx, 2, .limits = truncated()), (powery, 2, .limits = truncated()));
    KILN_TRAITS(trait::flat);

    static Real shaped(Real wave, Real mode, Real power) { return pow(mode == 0 ? wave : (1 + wave) / 2, power); }
    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> waves = crossed_sines(p, {freqx, freqy});
        return weight *
               (p + Vec2<Real>{scalex * shaped(waves.x, modex, powerx), scaley * shaped(waves.y, modey, powery)});
    }
};

/// The waves are saw teeth.
template <class Real> struct Waves23 {
    KILN_VARIATION("waves23", from::both, (scalex, 0.05), (scaley, 0.05), (freqx, 7), (freqy, 13));
    KILN_TRAITS(trait::flat);

    static Real tooth(Real angle) {
        const Real phase = fraction(angle / tau);
        return phase > 0.5 ? 0.5 - phase : phase;
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (p + Vec2<Real>{scalex * tooth(freqx * p.y), scaley * tooth(freqy * p.x)});
    }
};

/// A second pair of waves sets the heights of the first.
template <class Real> struct Waves3 {
    KILN_VARIATION("waves3", from::both, (scalex, 0.05), (scaley, 0.05), (freqx, 7), (freqy, 13), (sx_freq, 0),
                   (sy_freq, 2));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> swell = (crossed_sines(p, {sx_freq, sy_freq}) + Vec2<Real>{1, 1}) / 2;
        return weight * (p + scaled(scaled(Vec2<Real>{scalex, scaley}, swell), crossed_sines(p, {freqx, freqy})));
    }
};

/// Waves whose height along x is hashed for each band of y. With `is_on_or_off` a band has its full height or none.
template <class Real> struct JitteredWaves {
    Vec2<Real> scale, frequency;
    Real band_frequency, is_on_or_off, drift;

    Vec2<Real> operator()(Vec2<Real> p) const {
        const double band = double(floor(band_frequency * p.y));
        const Real hash = Real(signed_sine_hash(12.9898 * band + 78.233 * band + 1 + double(drift * p.y) / 1000));
        const Real height = is_on_or_off == 1 ? Real(hash > 0.5 ? 1 : 0) : square(hash);
        return p + scaled(Vec2<Real>{height * scale.x, scale.y}, crossed_sines(p, frequency));
    }
};

template <class Real> struct Waves4 {
    KILN_VARIATION("waves4", from::both, (scalex, 0.05), (scaley, 0.05), (freqx, 7), (freqy, 13),
                   (cont, 0, .limits = integers(0, 1), .jwildfire = {{}, truncated(0, 1)}), (yfact, 0.1));
    KILN_TRAITS(trait::flat);
    JitteredWaves<Real> waves{{scalex, scaley}, {freqx, freqy}, freqx / tau, cont, yfact};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * waves(p); }
};

template <class Real> struct Waves42 {
    KILN_VARIATION("waves42", from::both, (scalex, 0.05), (scaley, 0.05), (freqx, 7), (freqy, 13),
                   (cont, 0, .limits = integers(0, 1), .jwildfire = {{}, truncated(0, 1)}), (yfact, 0.1), (freqx2, 1));
    KILN_TRAITS(trait::flat);
    JitteredWaves<Real> waves{{scalex, scaley}, {freqx, freqy}, freqx2, cont, yfact};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * waves(p); }
};

/// The waves fade in between two distances from the origin.
template <class Real> struct Waves2Radial {
    KILN_VARIATION("waves2_radial", from::both, (freqx, 7, .jwildfire = {.name = "w2r_freqx"}),
                   (scalex, 0.1, .jwildfire = {.name = "w2r_scalex"}), (freqy, 13, .jwildfire = {.name = "w2r_freqy"}),
                   (scaley, 0.1, .jwildfire = {.name = "w2r_scaley"}),
                   (calm, 2, .name = "null", .jwildfire = {.name = "w2r_null"}),
                   (full, 10, .name = "distance", .jwildfire = {.name = "w2r_distance"}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"w2r_"});

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real radius = length(p), height = radius < calm ? 0 : radius < full ? (radius - calm) / (full - calm) : 1;
        return weight * (p + height * scaled(Vec2<Real>{scalex, scaley}, crossed_sines(p, {freqx, freqy})));
    }
};

/// Each coordinate is shifted by a wave along itself.
template <class Real> struct Pulse {
    KILN_VARIATION("pulse", from::both, (freqx, 2), (freqy, 2), (scalex, 1), (scaley, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (p + Vec2<Real>{scalex * sin(freqx * p.x), scaley * sin(freqy * p.y)});
    }
};

/// A pulse that is just strong enough to gather the plane into a grid of lines.
template <class Real> struct PressureWave {
    KILN_VARIATION("pressure_wave", from::both, (x_freq, 1), (y_freq, 1));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Vec2<Real> rate{rate_of(x_freq), rate_of(y_freq)};

    Real rate_of(Real frequency) const { return context.jwildfire() && frequency == 0 ? 1 : tau * frequency; }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (p + Vec2<Real>{sin(rate.x * p.x) / nonzero(rate.x), sin(rate.y * p.y) / nonzero(rate.y)});
    }
};

} // namespace kiln::variations
