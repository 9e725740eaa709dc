#pragma once
// Linear maps of space, which variations work out once from their angles.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// A 3 by 3 matrix, held as its columns: the images of the three axes.
template <class Real> struct Matrix3 { Vec3<Real> x, y, z; };

template <class Real> Vec3<Real> operator*(const Matrix3<Real>& m, Vec3<Real> v) {
    return v.xy.x * m.x + v.xy.y * m.y + v.z * m.z;
}
template <class Real> Matrix3<Real> operator*(const Matrix3<Real>& a, const Matrix3<Real>& b) {
    return {a * b.x, a * b.y, a * b.z};
}

template <class Real> Matrix3<Real> scaling(Real x, Real y, Real z) {
    return {vec3<Real>(x, 0, 0), vec3<Real>(0, y, 0), vec3<Real>(0, 0, z)};
}

// Each rotation is anticlockwise as seen from the positive end of its axis.
template <class Real> Matrix3<Real> rotation_about_x(Real angle) {
    return {vec3<Real>(1, 0, 0), vec3<Real>(0, cos(angle), sin(angle)), vec3<Real>(0, -sin(angle), cos(angle))};
}
template <class Real> Matrix3<Real> rotation_about_y(Real angle) {
    return {vec3<Real>(cos(angle), 0, -sin(angle)), vec3<Real>(0, 1, 0), vec3<Real>(sin(angle), 0, cos(angle))};
}
template <class Real> Matrix3<Real> rotation_about_z(Real angle) {
    return {vec3<Real>(cos(angle), sin(angle), 0), vec3<Real>(-sin(angle), cos(angle), 0), vec3<Real>(0, 0, 1)};
}

} // namespace kiln::variations
