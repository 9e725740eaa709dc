#pragma once
// The operations that a number type must supply, here for float and double. The SIMD type supplies the same set.
// On the GPU, float uses the special-function unit, whose absolute error of about 2^-21 is far below a pixel.

#include "util/kernel/portable.hpp"

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

#ifdef __CUDA_ARCH__
#define KILN_DEVICE_OR_HOST(device, host) device
#else
#define KILN_DEVICE_OR_HOST(device, host) host
#endif

namespace kiln {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double tau = 2 * pi;

template <class T> KILN_HD T select(bool condition, T yes, T no) { return condition ? yes : no; }
/// Whether a condition holds in any lane. Formulas use it to skip or repeat work.
KILN_HD bool any(bool condition) { return condition; }

KILN_HD double abs(double x) { return ::fabs(x); }
KILN_HD double min(double a, double b) { return a < b ? a : b; }
KILN_HD double max(double a, double b) { return a > b ? a : b; }
KILN_HD double copysign(double size, double sign) { return ::copysign(size, sign); }
KILN_HD double floor(double x) { return ::floor(x); }
KILN_HD double trunc(double x) { return ::trunc(x); }
KILN_HD double rint(double x) { return ::rint(x); }
KILN_HD double fma(double a, double b, double c) { return KILN_DEVICE_OR_HOST(::fma(a, b, c), a * b + c); }
KILN_HD double reciprocal(double x) { return 1 / x; }
KILN_HD double sqrt(double x) { return ::sqrt(x); }
KILN_HD double rsqrt(double x) { return 1 / ::sqrt(x); }
KILN_HD double exp(double x) { return ::exp(x); }
KILN_HD double log(double x) { return ::log(x); }
KILN_HD double pow(double base, double exponent) { return ::pow(base, exponent); }
KILN_HD double sin(double x) { return ::sin(x); }
KILN_HD double cos(double x) { return ::cos(x); }
KILN_HD double atan2(double y, double x) { return ::atan2(y, x); }
KILN_HD double reduce_angle(double x) { return x; }

KILN_HD float abs(float x) { return ::fabsf(x); }
KILN_HD float min(float a, float b) { return KILN_DEVICE_OR_HOST(::fminf(a, b), a < b ? a : b); }
KILN_HD float max(float a, float b) { return KILN_DEVICE_OR_HOST(::fmaxf(a, b), a > b ? a : b); }
KILN_HD float copysign(float size, float sign) { return ::copysignf(size, sign); }
KILN_HD float floor(float x) { return ::floorf(x); }
KILN_HD float trunc(float x) { return ::truncf(x); }
KILN_HD float rint(float x) { return ::rintf(x); }
KILN_HD float fma(float a, float b, float c) { return ::fmaf(a, b, c); }
/// A reciprocal is one instruction on the GPU, where `/` is about six.
KILN_HD float reciprocal(float x) { return KILN_DEVICE_OR_HOST(__fdividef(1.0F, x), 1 / x); }
KILN_HD float sqrt(float x) { return ::sqrtf(x); }
KILN_HD float rsqrt(float x) { return KILN_DEVICE_OR_HOST(::rsqrtf(x), 1 / ::sqrtf(x)); }
KILN_HD float exp(float x) { return KILN_DEVICE_OR_HOST(__expf(x), ::expf(x)); }
KILN_HD float log(float x) { return KILN_DEVICE_OR_HOST(__logf(x), ::logf(x)); }
/// The base must not be negative.
KILN_HD float pow(float base, float exponent) {
    return KILN_DEVICE_OR_HOST(exponent == 0 ? 1.0F : __powf(base, exponent), ::powf(base, exponent));
}

/// Subtracts a whole number of periods from x in three instructions. Adding 1.5 * 2^23 rounds to a whole number.
KILN_HD float wrap(float x, float period) { return fma(-period, fma(x, 1 / period, 0x1.8p23F) - 0x1.8p23F, x); }

/// Keeps an angle small enough for the GPU's sine and cosine. They have fewer and fewer phases from 10^5 on, and only
/// one beyond 10^8, which would draw far points as a few bright dots. Other number types need no such bound.
template <class Real> KILN_HD Real bound_angle(Real x) { return x; }
KILN_HD float bound_angle(float x) { return KILN_DEVICE_OR_HOST(wrap(x, float(tau)), x); }
/// Bounds a coordinate that only feeds sines, which is cheaper than bounding each of several angles.
template <class Real> KILN_HD Real bound_coordinate(Real x) { return x; }
KILN_HD float bound_coordinate(float x) { return KILN_DEVICE_OR_HOST(wrap(x, 31415.926F), x); }

/// The error of the GPU's sine is absolute, so near 0 it would collapse distinct points onto one value.
KILN_HD float sin(float x) { return KILN_DEVICE_OR_HOST(abs(x) < 0.01F ? x : __sinf(bound_angle(x)), ::sinf(x)); }
KILN_HD float cos(float x) { return KILN_DEVICE_OR_HOST(__cosf(bound_angle(x)), ::cosf(x)); }

/// A quicker sine and cosine, for where an error that is small beside 1 does no harm. The angle must be bounded, or the
/// result must be a ripple on a coordinate as large as the angle.
template <class Real> KILN_HD Real rough_sin(Real x) { return sin(x); }
template <class Real> KILN_HD Real rough_cos(Real x) { return cos(x); }
KILN_HD float rough_sin(float x) { return KILN_DEVICE_OR_HOST(__sinf(x), ::sinf(x)); }
KILN_HD float rough_cos(float x) { return KILN_DEVICE_OR_HOST(__cosf(x), ::cosf(x)); }

/// The arctangent from a minimax polynomial on [0, 1], to within 4e-7.
template <class Real> KILN_HD Real polynomial_atan2(Real y, Real x) {
    const Real across = abs(x), up = abs(y);
    const Real t = min(across, up) * reciprocal(max(max(across, up), Real(1e-37))), s = t * t;
    Real series = fma(s, Real(0.0068117929), Real(-0.0336042197));
    series = fma(s, series, Real(0.0796236714));
    series = fma(s, series, Real(-0.1323334204));
    series = fma(s, series, Real(0.1980781555));
    series = fma(s, series, Real(-0.3331736805));
    Real angle = t * fma(s, series, Real(0.9999961115));
    angle = select(up > across, Real(pi / 2) - angle, angle);
    return copysign(select(x < Real(0), Real(pi) - angle, angle), y);
}
KILN_HD float atan2(float y, float x) { return polynomial_atan2(y, x); }

/// Returns x / tau less a whole number. 1/tau is split in two so that the product keeps its fraction.
template <class Real> KILN_HD Real fraction_of_turn(Real x) {
    constexpr float high = float(1 / tau), low = float(1 / tau - double(high));
    return fma(x, Real(low), fma(x, Real(high), -rint(x * Real(high))));
}
/// An angle with the same sine and cosine that is small enough for sin() and cos(), which lose the phase of large
/// arguments.
template <class Real> KILN_HD Real two_term_reduction(Real x) { return Real(tau) * fraction_of_turn(x); }
KILN_HD float reduce_angle(float x) { return two_term_reduction(x); }

} // namespace kiln
