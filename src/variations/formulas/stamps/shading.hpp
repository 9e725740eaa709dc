#pragma once
// Functions of places and colours that the stamps' patterns share. A Vec3 holds red, green and blue.

#include "variations/formulas/stamps/frame.hpp"

namespace kiln::variations {

template <class Real> Vec2<Real> in_both(Real t) { return {t, t}; }
template <class Real> Vec3<Real> grey(Real level) { return {{level, level}, level}; }
template <class Real> Vec3<Real> each_sin(Vec3<Real> v) { return {{sin(v.xy.x), sin(v.xy.y)}, sin(v.z)}; }
template <class Real> Vec3<Real> each_cos(Vec3<Real> v) { return {{cos(v.xy.x), cos(v.xy.y)}, cos(v.z)}; }
template <class Real> Vec3<Real> each_exp(Vec3<Real> v) { return {{exp(v.xy.x), exp(v.xy.y)}, exp(v.z)}; }
template <class Real> Vec3<Real> swapped_yz(Vec3<Real> v) { return {{v.xy.x, v.z}, v.xy.y}; }
template <class Real> Real min_part(Vec2<Real> p) { return min(p.x, p.y); }
template <class Real> Real max_part(Vec2<Real> p) { return max(p.x, p.y); }

/// The fully saturated colour of a hue, which runs from red at 0 through green and blue to red at 1.
template <class Real> Vec3<Real> hue_colour(Real hue) {
    const auto channel = [](Real turns) { return clamp(abs(6 * fraction(turns) - 3) - 1, 0, 1); };
    return vec3<Real>(channel(hue), channel(hue + 2.0 / 3), channel(hue + 1.0 / 3));
}

/// A paler wheel of colours, with a period of 2 pi.
template <class Real> Vec3<Real> pastel_colour(Real angle) {
    return 0.6 * (grey<Real>(1) + each_cos(vec3<Real>(angle, angle + 23, angle + 21)));
}

/// The estimate of argument() that JWildfire's patterns use. It is exact only at multiples of 45 degrees.
template <class Real> Real diamond_angle(Vec2<Real> p) {
    return sign_or_one(p.y) * (pi / 2) * (1 - p.x / (abs(p.x) + abs(p.y) + tiny));
}

/// Reflects p into the wedge from the x axis to `wedge_angle`, as two mirrors would.
template <class Real> Vec2<Real> folded_into_wedge(Vec2<Real> p, Real wedge_angle) {
    return from_polar(length(p), abs(mod(diamond_angle(p), 2 * wedge_angle) - wedge_angle));
}

/// The dot product in double precision, for the argument of a hash.
template <class Real> double hash_key(Vec2<Real> cell, double per_column, double per_row) {
    return per_column * double(cell.x) + per_row * double(cell.y);
}

/// A sine_hash() with another factor.
inline double sine_hash(double x, double factor) { return fraction(factor * sin(x)); }

/// Blends the values at the four corners of a cell, by the shares `blend` toward the right and the top.
template <class Real, class Corner> Real value_noise(Vec2<Real> cell, Vec2<Real> blend, Corner value_at) {
    const auto along = [&](Vec2<Real> left) { return mix(value_at(left), value_at(left + 1), blend.x); };
    return mix(along(cell), along({cell.x, cell.y + 1}), blend.y);
}

} // namespace kiln::variations
