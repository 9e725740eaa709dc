#pragma once

#include "variations/kernel/affine.hpp"
#include "variations/kernel/primitives.hpp"

namespace kiln {

template <class T> struct Identity { using Type = T; };
/// An argument of this type takes no part in deducing Real, so a literal converts to it.
template <class Real> using Same = typename Identity<Real>::Type;

template <class Real> KILN_HD Vec2<Real> operator+(Vec2<Real> a, Vec2<Real> b) { return {a.x + b.x, a.y + b.y}; }
template <class Real> KILN_HD Vec2<Real> operator-(Vec2<Real> a, Vec2<Real> b) { return {a.x - b.x, a.y - b.y}; }
template <class Real> KILN_HD Vec2<Real> operator*(Same<Real> k, Vec2<Real> v) { return {k * v.x, k * v.y}; }
template <class Real> KILN_HD Real dot(Vec2<Real> a, Vec2<Real> b) { return fma(a.x, b.x, a.y * b.y); }
/// The point at this radius and angle. An angle that grows with the input must go through bound_angle() first.
template <class Real> KILN_HD Vec2<Real> from_polar(Same<Real> radius, Real angle) {
    return {radius * rough_cos(angle), radius * rough_sin(angle)};
}

template <class Real> struct Vec3 {
    Vec2<Real> xy;
    Real z;
};

template <class Real> KILN_HD Vec3<Real> operator+(Vec3<Real> a, Vec3<Real> b) { return {a.xy + b.xy, a.z + b.z}; }
template <class Real> KILN_HD Vec3<Real> operator-(Vec3<Real> a, Vec3<Real> b) { return {a.xy - b.xy, a.z - b.z}; }
template <class Real> KILN_HD Vec3<Real> operator*(Same<Real> k, Vec3<Real> v) { return {k * v.xy, k * v.z}; }
template <class Real> KILN_HD Real dot(Vec3<Real> a, Vec3<Real> b) { return fma(a.z, b.z, dot(a.xy, b.xy)); }

template <class Real> KILN_HD Vec2<Real> Affine<Real>::operator()(Vec2<Real> p) const {
    return {fma(a, p.x, fma(b, p.y, c)), fma(d, p.x, fma(e, p.y, f))};
}

} // namespace kiln
