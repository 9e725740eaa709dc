#pragma once
// Variations that ripple the plane, or flip it along a wave.

#include "variations/formulas/functions/special.hpp"

namespace kiln::variations {

/// Moves each coordinate by a wave in the other. `shape` gives the wave from its phase and a sine or cosine of that.
template <class Waves, class Real, class Shape> Vec2<Real> damped_waves(const Waves& waves, Vec2<Real> p, Shape shape) {
    const auto wave = [&](Real phase, Real uses_cosine) {
        return shape(phase, uses_cosine == 1 ? cos(phase) : sin(phase));
    };
    const Vec2<Real> ripple{waves.scalex * wave(waves.freqx * p.y, waves.use_cos_x),
                            waves.scaley * wave(waves.freqy * p.x, waves.use_cos_y)};
    return waves.weight * scaled(waves.damping, p + scaled(waves.damping, ripple));
}

#define KILN_DAMPED_WAVES_PARAMETERS                                                                                   \
    (scalex, 0.25), (scaley, 0.5), (freqx, pi / 2), (freqy, pi / 4),                                                   \
        (use_cos_x, 1, .kind = Kind::toggle, .limits = integers()),                                                    \
        (use_cos_y, 0, .kind = Kind::toggle, .limits = integers()), (dampx, 0), (dampy, 0)

template <class Real> struct Waves2Wf {
    KILN_VARIATION("waves2_wf", from::jwildfire, KILN_DAMPED_WAVES_PARAMETERS);
    KILN_TRAITS(trait::flat);
    Vec2<Real> damping{exp(dampx), exp(dampy)};

    Vec2<Real> operator()(Vec2<Real> p) const {
        return damped_waves(*this, p, [](Real, Real wave) { return wave; });
    }
};

template <class Real> struct Waves3Wf {
    KILN_VARIATION("waves3_wf", from::jwildfire, KILN_DAMPED_WAVES_PARAMETERS);
    KILN_TRAITS(trait::flat);
    Vec2<Real> damping{exp(dampx), exp(dampy)};

    Vec2<Real> operator()(Vec2<Real> p) const {
        return damped_waves(*this, p, [](Real, Real wave) { return square(wave); });
    }
};

template <class Real> struct Waves4Wf {
    KILN_VARIATION("waves4_wf", from::jwildfire, KILN_DAMPED_WAVES_PARAMETERS);
    KILN_TRAITS(trait::flat);
    Vec2<Real> damping{exp(dampx), exp(dampy)};

    Vec2<Real> operator()(Vec2<Real> p) const {
        return damped_waves(*this, p, [](Real phase, Real wave) { return sin(phase) * cos(phase) * wave; });
    }
};

/// Turns a band about the x axis by half a turn. Its edge is a wave made of Minkowski's question-mark function.
template <class Real> struct Minkowskope {
    KILN_VARIATION("minkowskope", from::jwildfire, (separation, 0.5), (frequencyx, -2), (frequencyy, 2),
                   (amplitude, 0.5), (perturbation, 1), (damping, 0));
    KILN_TRAITS(trait::flat);
    MinkQM<Real> minkowski{.a = 1, .b = 1, .c = 1, .height = 1, .ratio = 0.5, .depth = 20};

    /// The wave has a period of 4.
    Real wave(Real t) const {
        const Real phase = fmod(abs(t), 4), triangle = 1 - abs(1 - fmod(phase, 2));
        return negate_if((phase < 2) == (t > 0), minkowski.question_mark(triangle) - (frequencyx <= 0 ? triangle : 0));
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real phase = frequencyx * p.x / 2 + perturbation * wave(frequencyy * p.y / 2) - 1;
        const Real edge = amplitude * exp(-damping * abs(p.x)) * wave(phase) + separation;
        return negate_if(abs(p.y) <= edge, weight) * p;
    }
};

} // namespace kiln::variations
