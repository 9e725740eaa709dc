#pragma once
// Smooth maps of space, and flat maps that are given a height.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

template <class Real> struct Sinusoidal3D {
    KILN_VARIATION("sinusoidal3D", from::both);
    KILN_FACTS(.jwildfire_names = {"sinusoidal3d"});

    Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * vec3<Real>(sin(p.xy.x), sin(p.xy.y), atan2(square(p.xy.x), square(p.xy.y)) * cos(p.z));
    }
};

/// Unlike sinusoidal3D, this takes its height from the new x and y.
template <class Real> struct PreSinusoidal3D {
    KILN_VARIATION("pre_sinusoidal3d", from::jwildfire);
    KILN_TRAITS(trait::pre_only);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> sines{sin(p.xy.x), sin(p.xy.y)};
        return weight * Vec3<Real>{sines, atan2(square(sines.x), square(sines.y)) * cos(p.z)};
    }
};

template <class Real> struct Tangent3D {
    KILN_VARIATION("tangent3D", from::jwildfire);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * vec3<Real>(sin(p.xy.x) / cos(p.xy.y), tan(p.xy.y), tan(p.xy.x));
    }
};

/// Bends the z axis into a helix.
template <class Real> struct Helix {
    KILN_VARIATION("helix", from::both, (frequency, 1), (width, 0.5));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * Vec3<Real>{p.xy + from_polar(width, tau * frequency * p.z), p.z};
    }
};

/// Twists space about the z axis.
template <class Real> struct Helicoid {
    KILN_VARIATION("helicoid", from::both, (frequency, 1));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * Vec3<Real>{turned_by(p.xy, tau * frequency * p.z), p.z};
    }
};

template <class Real> struct Blade3D {
    KILN_VARIATION("blade3D", from::both);
    Context<Real> context;

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Vec2<Real> turn = cis(weight * length(p.xy) * random.uniform());
        const Real depth = context.jwildfire() ? p.xy.y : p.z;
        return weight * Vec3<Real>{p.xy.x * Vec2<Real>{turn.x + turn.y, turn.x - turn.y}, depth * (turn.y - turn.x)};
    }
};

/// Where the point or the sum has no z, this makes one from the polar angle.
template <class Real> struct Popcorn2In3D {
    KILN_VARIATION("popcorn2_3D", from::both, (x, 0.1), (y, 0.1), (z, 0.1), (c, 3));
    Real lift = weight * min(abs(weight), 1) * sin(tan(c));

    Real popcorn(Real t) const { return sin(reduce_angle(tan(c * t))); }
    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const Real ramp = lift * argument(p.xy);
        const Real height = (state.output_of(stage).z == 0 ? ramp : 0) + lift * z * (p.z == 0 ? ramp : p.z);
        state.write(stage,
                    Vec3<Real>{weight / 2 * (p.xy + Vec2<Real>{x * popcorn(p.xy.y), y * popcorn(p.xy.x)}), height});
    }
};

/// Ripples each spherical coordinate by a wave along the radius, as hot air does. The weight is the waves' strength.
template <class Real> struct Heat {
    KILN_VARIATION("heat", from::both, (theta_period, 1, .jwildfire = {0}), (theta_phase, 0),
                   (theta_amp, 1, .jwildfire = {0}), (phi_period, 1, .jwildfire = {0}), (phi_phase, 0), (phi_amp, 0),
                   (r_period, 1, .jwildfire = {0}), (r_phase, 0), (r_amp, 0));
    KILN_TRAITS(trait::reads_z);
    KILN_FACTS(.jwildfire_names = {"post_heat"});
    Context<Real> context;

    Real wave(Real radius, Real amplitude, Real period, Real phase) const {
        return period == 0 ? 0 : weight * amplitude * sin((tau * radius + phase) / period);
    }
    Vec3<Real> operator()(Vec3<Real> p) const {
        // Fractorium does not square z here, and so must clamp the cosine.
        const Real distance = context.jwildfire() ? length(p) : sqrt(abs(norm(p.xy) + p.z));
        const Real radius = distance + wave(distance, r_amp, r_period, r_phase), cosine = p.z / nonzero(radius);
        const Real tilt =
            acos(context.jwildfire() ? cosine : clamp(cosine, -1, 1)) + wave(radius, phi_amp, phi_period, phi_phase);
        return radius *
               Vec3<Real>{from_polar(sin(tilt), argument(p.xy) + wave(radius, theta_amp, theta_period, theta_phase)),
                          cos(tilt)};
    }
};

/// Adds a damped wave that spreads from a centre. It swings along z, x or y, or with axis 3 along the radius.
template <class Real> struct PreWave3D {
    KILN_VARIATION("pre_wave3D_wf", from::jwildfire, (axis, 2, .kind = Kind::mode, .limits = integers(0, 3)),
                   (wavelen, 0.5), (phase, 0, .kind = Kind::angle), (damping, 0.01), (centre_x, 0), (centre_y, 0),
                   (centre_z, 0));
    KILN_TRAITS(trait::pre_only | trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec3<Real> offset = p - vec3<Real>(centre_x, centre_y, centre_z);
        const Vec3<Real> swing =
            axis == 3 ? offset / nonzero(length(offset)) : vec3<Real>(axis == 1, axis == 2, axis == 0);
        const Real cycles = length(axis == 3 ? offset : offset - scaled(offset, swing)) / wavelen;
        return p + weight * exp(-damping * cycles) * sin(tau * cycles + phase) * swing;
    }
};

/// Keeps x and y, and sets the height and the colour from a spiral wave with `n` arms.
template <class Real> struct Swirl3D {
    KILN_VARIATION("swirl3D_wf", from::jwildfire, (n, 0, .limits = truncated()));
    KILN_TRAITS(trait::writes_colour);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real height = sin(6 * cos(length(p)) - n * argument(p));
        state.colour = abs(height);
        state.write(stage, weight * Vec3<Real>{p, height});
    }
};

template <class Real> struct InflateZ2 {
    KILN_VARIATION("inflateZ_2", from::jwildfire);
    KILN_TRAITS(trait::only_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return {{}, weight * (0.25 - 0.666666 * (p.xy.x + p.xy.y))}; }
};

template <class Real> struct PostZtranslate {
    KILN_VARIATION("post_ztranslate_wf", from::jwildfire);
    KILN_TRAITS(trait::only_z | trait::post_only);

    Vec3<Real> operator()(Vec3<Real> p) const { return {p.xy, p.z + weight}; }
};

/// Raises the point by its colour coordinate. With `sides` it fills the height below as well.
template <class Real> struct PostColorscale {
    KILN_VARIATION("post_colorscale_wf", from::jwildfire, (scale_x, 0), (scale_y, 0), (scale_z, 0.5), (offset_z, 0),
                   (reset_z, 0, .kind = Kind::toggle), (sides, 0, .kind = Kind::toggle));
    KILN_TRAITS(trait::post_only);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage);
        const Real height = weight * scale_z * state.colour + offset_z;
        const Real z = reset_z > 0 ? height : p.z + (sides > 0 ? random.uniform() * height : height);
        state.write(stage, Vec3<Real>{p.xy + weight * scaled(Vec2<Real>{scale_x, scale_y}, p.xy), z});
    }
};

} // namespace kiln::variations
