#pragma once
// Sums and blends of several waves.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// A wave that travels along `direction`, and swings at `angle` to it.
template <class Real> struct PlaneWave {
    Real direction, angle, frequency, amplitude, phase;

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real swing = amplitude * sin(tau * (frequency * dot(p, cis(direction)) + phase / nonzero(frequency)));
        return from_polar(swing, direction + angle);
    }
};

template <class Real> struct Vibration {
    KILN_VARIATION("vibration", from::plugins, (dir, 0, .kind = Kind::angle), (angle, pi / 2, .kind = Kind::angle),
                   (freq, 1), (amp, 0.25), (phase, 0), (dir2, pi / 2, .kind = Kind::angle),
                   (angle2, pi / 2, .kind = Kind::angle), (freq2, 1), (amp2, 0.25), (phase2, 0));
    PlaneWave<Real> first{dir, angle, freq, amp, wrapped(phase, 0, 1)};
    PlaneWave<Real> second{dir2, angle2, freq2, amp2, wrapped(phase2, 0, 1)};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * (p + first(p) + second(p)); }
};

/// A plane wave whose direction, angle, phase and amplitude each follow a cosine along it.
template <class Real> struct ModulatedWave {
    struct Modulation {
        Real depth, frequency;
    };
    PlaneWave<Real> carrier;
    Modulation direction, angle, phase, amplitude;

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real along = tau * dot(p, cis(carrier.direction));
        const auto at_point = [along](Modulation m) { return m.depth * cos(m.frequency * along); };
        const PlaneWave<Real> local{carrier.direction + at_point(direction), carrier.angle + at_point(angle),
                                    carrier.frequency, carrier.amplitude * (1 + at_point(amplitude)),
                                    carrier.phase + at_point(phase) / tau};
        return local(p);
    }
};

template <class Real> struct Vibration2 {
    KILN_VARIATION("vibration2", from::both, (dir, 0, .kind = Kind::angle),
                   (angle, pi / 2, .kind = Kind::angle, .jwildfire = {1.5708}), (freq, 1), (amp, 0.25), (phase, 0),
                   (dir2, pi / 2, .kind = Kind::angle, .jwildfire = {1.5708}),
                   (angle2, pi / 2, .kind = Kind::angle, .jwildfire = {1.5708}), (freq2, 1), (amp2, 0.25), (phase2, 0),
                   (dm, 0), (dmfreq, 0, .jwildfire = {0.1}), (tm, 0), (tmfreq, 0, .jwildfire = {0.1}), (fm, 0),
                   (fmfreq, 0, .jwildfire = {0.1}), (am, 0), (amfreq, 0, .jwildfire = {0.1}),
                   (dm2, 0, .jwildfire = {.name = "d2m"}), (dmfreq2, 0, .jwildfire = {0.1, {}, "d2mfreq"}),
                   (tm2, 0, .jwildfire = {.name = "t2m"}), (tmfreq2, 0, .jwildfire = {0.1, {}, "t2mfreq"}),
                   (fm2, 0, .jwildfire = {.name = "f2m"}), (fmfreq2, 0, .jwildfire = {0.1, {}, "f2mfreq"}),
                   (am2, 0, .jwildfire = {.name = "a2m"}), (amfreq2, 0, .jwildfire = {0.1, {}, "a2mfreq"}));
    KILN_TRAITS(trait::flat);
    ModulatedWave<Real> first{{dir, angle, freq, amp, phase}, {dm, dmfreq}, {tm, tmfreq}, {fm, fmfreq}, {am, amfreq}};
    ModulatedWave<Real> second{
        {dir2, angle2, freq2, amp2, phase2}, {dm2, dmfreq2}, {tm2, tmfreq2}, {fm2, fmfreq2}, {am2, amfreq2}};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * (p + first(p) + second(p)); }
};

/// A power of a rectified wave. Shape 0 is a sine, 1 a triangle and 2 a square.
template <class Real> struct RectifiedWave {
    Real amplitude, rate, phase, power, shape;
    Real square_floor = pow(0x1p-52, power);

    Real operator()(Real t) const {
        const Real angle = rate * t + phase;
        if (shape == 0) return amplitude * pow(abs(sin(angle)), power);
        if (shape == 1) return amplitude * 2 * pow(abs(angle / pi - rint(angle / pi)), power);
        return amplitude * (sin(angle) < 0 ? square_floor : 1);
    }
};

template <class Real> struct Interference2 {
    KILN_VARIATION("interference2", from::plugins, (a1, 1), (b1, 1), (c1, 0), (p1, 1),
                   (t1, 0, .kind = Kind::mode, .limits = integers(0, 2)), (a2, 1), (b2, 1), (c2, 0), (p2, 1),
                   (t2, 0, .kind = Kind::mode, .limits = integers(0, 2)));
    KILN_FACTS(.other_prefixes = {"intrfr2_"});
    RectifiedWave<Real> first{a1, b1, c1, p1, t1}, second{a2, b2, c2, p2, t2};

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{first(p.x) + second(p.x), first(p.y) + second(p.y)};
    }
};

/// Rises from 0 at an angle of 0 to 1 at pi.
template <class Real> Real haversine(Real angle) { return (1 - cos(angle)) / 2; }

/// Blends each coordinate toward two cosine waves, of which the second starts again `repeat` times.
template <class Real> struct Coswrap {
    KILN_VARIATION("coswrap", from::plugins, (repeat, 1, .kind = Kind::integer), (amount_x, 0), (amount_y, 0),
                   (phase_x, 0), (phase_y, 0));
    Real repeats = abs(whole_nonzero(repeat));
    Vec2<Real> phase = pi * Vec2<Real>{phase_x, phase_y};
    Vec2<Real> blend{haversine(amount_x + phase.x), haversine(amount_y + phase.y)};

    Real warped(Real coordinate, Real share, Real start) const {
        const Real t = (coordinate + 1) / 2, slow = haversine(4 * t + start);
        const Real fast = haversine(4 * fmod(repeats * t, 1) + start);
        return 2 * weight * mix(mix(t, slow, share), fast, share) - 1;
    }
    Vec2<Real> operator()(Vec2<Real> p) const { return {warped(p.x, blend.x, phase.x), warped(p.y, blend.y, phase.y)}; }
};

/// Blends each coordinate toward two cosine waves, which folds the plane into a grid.
template <class Real> struct Gdoffs {
    KILN_VARIATION("gdoffs", from::both, (delta_x, 0, .limits = reals(0, 16), .jwildfire = {{}, reals()}),
                   (delta_y, 0, .limits = reals(0, 16), .jwildfire = {{}, reals()}), (area_x, 2), (area_y, 2),
                   (center_x, 0), (center_y, 0), (gamma, 1, .limits = integers(1, 6), .jwildfire = {{}, integers()}),
                   (is_square, 0, .name = "square", .limits = integers(0, 1)));
    KILN_TRAITS(trait::weights_z | trait::flat);
    Real frequency = gamma / max(max(abs(area_x), abs(area_y)), 0.1);
    Vec2<Real> blend{wave(delta_x / 10), wave((is_square == 1 ? delta_x : delta_y) / 10)};

    /// Both programs wrap the very crest of the wave to 0.
    static Real wave(Real cycles) { return fraction(cycles) == 0.5 ? 0 : haversine(tau * cycles); }
    Real warped(Real t, Real share) const { return mix(mix(t, wave(4 * t), share), wave(4 * frequency * t), share); }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{warped(p.x + center_x, blend.x), warped(p.y + center_y, blend.y)};
    }
};

} // namespace kiln::variations
