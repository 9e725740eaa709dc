#pragma once
// Functions that several variations share, built on the primitives. A Vec2 doubles as a complex number.

#include "variations/kernel/geometry.hpp"

namespace kiln::variations {

/// What flam3 adds to denominators.
inline constexpr double flam3_epsilon = 1e-10;
/// Adding this to a denominator makes 0/0 give 0, and changes nothing else that can be seen.
inline constexpr double tiny = 1e-30;
inline constexpr double huge = 1e30;

template <class Real> inline constexpr bool is_double = false;
template <> inline constexpr bool is_double<double> = true;

template <class Real> KILN_HD Real not_a_number() { return sqrt(Real(-1)); }
template <class Real> KILN_HD Real square(Real x) { return x * x; }
template <class Real> KILN_HD Real clamp(Real x, Same<Real> low, Same<Real> high) { return min(max(x, low), high); }
template <class Real> KILN_HD Real fraction(Real x) { return x - floor(x); }
/// Rounds to the nearest whole number, with ties going away from 0.
template <class Real> KILN_HD Real round(Real x) { return trunc(x + copysign(Real(0.5), x)); }
template <class Real> KILN_HD auto is_odd(Real whole) { return fraction(Real(0.5) * whole) > Real(0.25); }
template <class Real, class Mask> KILN_HD Real negate_if(Mask condition, Real x) { return select(condition, -x, x); }
/// `size` times -1, 0 or 1, as x is below, at or above 0.
template <class Real> KILN_HD Real signed_as(Real x, Real size) {
    return select(x == Real(0), Real(0), negate_if(x < Real(0), size));
}
/// |x|^exponent with the sign of x.
template <class Real> KILN_HD Real odd_power(Real x, Real exponent) {
    return negate_if(x < Real(0), pow(abs(x), exponent));
}
template <class Mask> KILN_HD Mask differ(Mask a, Mask b) { return (a && !b) || (b && !a); }
/// The remainder has the sign of x, like fmod's. `inverse` is 1 / period.
template <class Real> KILN_HD Real remainder(Real x, Real period, Real inverse) {
    return fma(-period, trunc(x * inverse), x);
}
template <class Real> KILN_HD Real tan(Real x) { return sin(x) * reciprocal(cos(x)); }

template <class Real, class Mask> KILN_HD Vec2<Real> choose(Mask condition, Vec2<Real> yes, Vec2<Real> no) {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y)};
}
template <class Real, class Mask> KILN_HD Vec3<Real> choose(Mask condition, Vec3<Real> yes, Vec3<Real> no) {
    return {choose(condition, yes.xy, no.xy), select(condition, yes.z, no.z)};
}
template <class Real> KILN_HD Vec2<Real> origin() { return {Real(0), Real(0)}; }
template <class Real> KILN_HD Vec2<Real> swapped(Vec2<Real> p) { return {p.y, p.x}; }
/// Returns k a + b.
template <class Real> KILN_HD Vec2<Real> scale_add(Same<Real> k, Vec2<Real> a, Vec2<Real> b) {
    return {fma(k, a.x, b.x), fma(k, a.y, b.y)};
}
template <class Real> KILN_HD Real norm(Vec2<Real> p) { return dot(p, p); }
/// The squared length plus `extra`, in as many instructions as the squared length alone.
template <class Real> KILN_HD Real norm_plus(Vec2<Real> p, Real extra) { return fma(p.x, p.x, fma(p.y, p.y, extra)); }
template <class Real> KILN_HD Real norm_plus(Vec3<Real> p, Real extra) { return norm_plus(p.xy, fma(p.z, p.z, extra)); }
template <class Real> KILN_HD Real length(Vec2<Real> p) { return sqrt(norm(p)); }
/// The usual angle, from the x axis.
template <class Real> KILN_HD Real argument(Vec2<Real> p) { return atan2(p.y, p.x); }
/// The angle from the y axis, which flam3's older variations use.
template <class Real> KILN_HD Real bearing(Vec2<Real> p) { return atan2(p.x, p.y); }
/// The unit vector at an angle: cos + i sin.
template <class Real> KILN_HD Vec2<Real> cis(Real angle) { return {cos(angle), sin(angle)}; }

template <class Real> struct Polar {
    Real radius;
    Vec2<Real> direction;
};

/// Splits p into its length and direction. At the origin the direction is NaN if `guard` is 0, and 0 if it is tiny.
template <class Real> KILN_HD Polar<Real> to_polar(Vec2<Real> p, Real guard) {
    const Real squared = norm_plus(p, guard), inverse = rsqrt(squared);
    return {squared * inverse, inverse * p};
}

template <class Real> KILN_HD Vec2<Real> conjugate(Vec2<Real> p) { return {p.x, -p.y}; }
template <class Real> KILN_HD Vec2<Real> times(Vec2<Real> a, Vec2<Real> b) {
    return {fma(a.x, b.x, -(a.y * b.y)), fma(a.x, b.y, a.y * b.x)};
}
/// Returns the complex a b + c.
template <class Real> KILN_HD Vec2<Real> times_add(Vec2<Real> a, Vec2<Real> b, Vec2<Real> c) {
    return {fma(a.x, b.x, fma(-a.y, b.y, c.x)), fma(a.x, b.y, fma(a.y, b.x, c.y))};
}
/// The complex quotient a / b. It inverts b first, so that a huge b gives 0 and not infinity over infinity.
template <class Real> KILN_HD Vec2<Real> over(Vec2<Real> a, Vec2<Real> b, Real guard) {
    return times(a, reciprocal(norm_plus(b, guard)) * conjugate(b));
}
template <class Real> KILN_HD Vec2<Real> complex_log(Vec2<Real> p) { return {Real(0.5) * log(norm(p)), argument(p)}; }
template <class Real> KILN_HD Vec2<Real> scaled_exp(Real scale, Vec2<Real> p) {
    return from_polar(scale * exp(p.x), p.y);
}

/// A complex square root of p, whose length is `radius`. It is the principal root unless x and y are both negative.
template <class Real> KILN_HD Vec2<Real> either_root(Vec2<Real> p, Real radius) {
    const Real doubled = radius + abs(p.x), inverse = rsqrt(fma(Real(2), doubled, Real(tiny)));
    const Vec2<Real> root{doubled * inverse, p.y * inverse};
    return choose(p.x < Real(0), swapped(root), root);
}

template <class Real> KILN_HD Vec2<Real> principal_root(Vec2<Real> p, Real radius) {
    const Vec2<Real> root = either_root(p, radius);
    return {abs(root.x), copysign(root.y, p.y)};
}

template <class Real> struct SinhCosh { Real sinh, cosh; };

/// Both functions from one exponential. In single precision a series keeps sinh from cancelling near 0.
template <class Real> KILN_HD SinhCosh<Real> sinh_cosh(Real x) {
    if constexpr (is_double<Real>) {
        return {::sinh(x), ::cosh(x)};
    } else {
        const Real up = Real(0.5) * exp(x), down = Real(0.25) * reciprocal(up);
        return {select(abs(x) < Real(0.1), fma(x * x, x * Real(1.0 / 6), x), up - down), up + down};
    }
}

/// sinh(x), cosh(x) and 1, each times exp(-|x|), for ratios that must not overflow.
template <class Real> struct DampedSinhCosh { Real sinh, cosh, one; };

template <class Real> KILN_HD DampedSinhCosh<Real> damped_sinh_cosh(Real x) {
    const Real a = abs(x), one = exp(-a), half = Real(0.5) * one;
    if constexpr (is_double<Real>) {
        return {copysign(0.5 * ::expm1(-2 * a), x), fma(half, one, 0.5), one};
    } else {
        const Real series = a * fma(a, fma(a, fma(a, Real(-1.0 / 3), Real(2.0 / 3)), Real(-1)), Real(1));
        const Real size = select(a < Real(0.05), series, fma(-half, one, Real(0.5)));
        return {copysign(size, x), fma(half, one, Real(0.5)), one};
    }
}

/// The ellipse through a point that has its foci at -1 and 1.
template <class Real> struct Ellipse {
    Real major;  ///< Half the long axis.
    Real excess; ///< The value of major - 1.
    Real height; ///< The value of sqrt(major^2 - x^2).
};

/// `excess` and `height` are built from sums and not differences, because square roots would magnify any cancellation.
template <class Real> KILN_HD Ellipse<Real> ellipse_through(Vec2<Real> p) {
    const Real across = abs(p.x), yy = p.y * p.y, inner = across - Real(1), outer = across + Real(1);
    const Real near = sqrt(fma(inner, inner, yy)) + abs(inner), far = sqrt(fma(outer, outer, yy)) + outer;
    const Real lift = Real(0.5) * yy * ((near + far) * reciprocal(fma(near, far, Real(tiny))));
    const Real excess = lift + max(inner, Real(0)), major = excess + Real(1);
    return {major, excess, sqrt((lift + max(-inner, Real(0))) * (major + across))};
}

} // namespace kiln::variations
