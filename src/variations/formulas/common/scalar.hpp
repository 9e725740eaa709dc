#pragma once
// What the variations outside formulas/core share. They are plain code on one point, with Real = double or Single.

#include "variations/kernel/declaration.hpp"
#include "variations/kernel/lanes.hpp"
#include "variations/kernel/single.hpp"

namespace kiln {

template <class T> inline constexpr bool is_int = false;
template <> inline constexpr bool is_int<int> = true;
template <class T>
concept Int = is_int<T>;

// Without these, a call with nothing but ints could mean either float or double.
template <Int T> int abs(T x) { return x < 0 ? -x : x; }
template <Int T> int min(T a, T b) { return a < b ? a : b; }
template <Int T> int max(T a, T b) { return a > b ? a : b; }
template <Int T> double sqrt(T x) { return sqrt(double(x)); }
template <Int T> double exp(T x) { return exp(double(x)); }
template <Int T> double log(T x) { return log(double(x)); }
template <Int T> double pow(T base, T exponent) { return pow(double(base), double(exponent)); }

#ifndef __CUDACC__
/// C's lgamma() also writes a global variable, for which threads would race.
inline double lgamma(double x) {
    int sign = 0;
    return ::lgamma_r(x, &sign);
}
#endif

} // namespace kiln

namespace kiln::variations {

/// The remainder that has the sign of `period`.
template <class Real> Real mod(Real x, Same<Real> period) { return x - period * floor(x / period); }
template <class A, class B, class T> auto mix(A a, B b, T t) { return a + t * (b - a); }
/// Rises from 0 at `low` to 1 at `high`, with no slope at either end.
template <class Real> Real smoothstep(Same<Real> low, Same<Real> high, Real x) {
    const Real t = clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}
template <class Real> Real sign(Real x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
template <class Real> Real sign_or_one(Real x) { return x < 0 ? -1 : 1; }
template <class Real> Real radians(Real degrees) { return degrees * (pi / 180); }
/// Rounds toward 0 as Java does: a number that an int cannot hold gives the nearest int, and NaN gives 0.
template <class Real> int saturated(Real x) {
    return x >= 0x1p31 ? 0x7fffffff : x <= -0x1p31 ? ~0x7fffffff : to_int(x);
}

// A Vec2 is a complex number.
template <class Real> Vec2<Real> operator-(Vec2<Real> a) { return {-a.x, -a.y}; }
template <class Real> Vec2<Real> operator+(Vec2<Real> a, Same<Real> k) { return {a.x + k, a.y}; }
template <class Real> Vec2<Real> operator+(Same<Real> k, Vec2<Real> a) { return a + k; }
template <class Real> Vec2<Real> operator-(Vec2<Real> a, Same<Real> k) { return {a.x - k, a.y}; }
template <class Real> Vec2<Real> operator-(Same<Real> k, Vec2<Real> a) { return {k - a.x, -a.y}; }
template <class Real> Vec2<Real> operator*(Vec2<Real> a, Vec2<Real> b) { return times(a, b); }
template <class Real> Vec2<Real> operator*(Vec2<Real> a, Same<Real> k) { return k * a; }
template <class Real> Vec2<Real> operator/(Vec2<Real> a, Vec2<Real> b) { return over(a, b, Real(0)); }
template <class Real> Vec2<Real> operator/(Vec2<Real> a, Same<Real> k) { return {a.x / k, a.y / k}; }
template <class Real> Vec2<Real> operator/(Same<Real> k, Vec2<Real> a) { return k / norm(a) * conjugate(a); }
template <class Real, class T> Vec2<Real>& operator+=(Vec2<Real>& a, T b) { return a = a + b; }
template <class Real, class T> Vec2<Real>& operator-=(Vec2<Real>& a, T b) { return a = a - b; }
template <class Real, class T> Vec2<Real>& operator*=(Vec2<Real>& a, T b) { return a = a * b; }
template <class Real, class T> Vec2<Real>& operator/=(Vec2<Real>& a, T b) { return a = a / b; }
template <class Real> bool operator==(Vec2<Real> a, Vec2<Real> b) { return a.x == b.x && a.y == b.y; }

// The complex functions take their principal branches.
template <class Real> Vec2<Real> times_i(Vec2<Real> u) { return {-u.y, u.x}; }
template <class Real> Vec2<Real> complex_exp(Vec2<Real> u) { return from_polar(exp(u.x), u.y); }
template <class Real> Vec2<Real> complex_sqrt(Vec2<Real> u) { return principal_root(u, length(u)); }
template <class Real> Vec2<Real> complex_pow(Vec2<Real> u, Same<Real> power) {
    return from_polar(pow(norm(u), power / 2), power * argument(u));
}
template <class Real> Vec2<Real> complex_pow(Vec2<Real> u, Vec2<Real> power) {
    return complex_exp(power * complex_log(u));
}
template <class Real> Vec2<Real> complex_sinh(Vec2<Real> u) {
    const SinhCosh<Real> h = sinh_cosh(u.x);
    return {h.sinh * cos(u.y), h.cosh * sin(u.y)};
}
template <class Real> Vec2<Real> complex_cosh(Vec2<Real> u) {
    const SinhCosh<Real> h = sinh_cosh(u.x);
    return {h.cosh * cos(u.y), h.sinh * sin(u.y)};
}
template <class Real> Vec2<Real> complex_tanh(Vec2<Real> u) {
    const DampedSinhCosh<Real> h = damped_sinh_cosh(u.x);
    const Vec2<Real> turn = h.one * cis(u.y);
    return Vec2<Real>{h.sinh * h.cosh, turn.x * turn.y} / (square(h.sinh) + square(turn.x));
}
template <class Real> Vec2<Real> complex_sin(Vec2<Real> u) { return swapped(complex_sinh(swapped(u))); }
template <class Real> Vec2<Real> complex_cos(Vec2<Real> u) { return complex_cosh(times_i(u)); }
template <class Real> Vec2<Real> complex_tan(Vec2<Real> u) { return swapped(complex_tanh(swapped(u))); }
/// Returns the logarithm of u + sqrt(u^2 + k) for k = 1 or -1, in a way that neither cancels nor overflows.
template <class Real> Vec2<Real> log_with_root(Vec2<Real> u, int k) {
    const Vec2<Real> root = norm(u) > 1e16 ? sign_or_one(u.x) * u : complex_sqrt(u * u + k);
    // The product of u + root and u - root is -k.
    return dot(u, root) < 0 ? -complex_log(-k * (u - root)) : complex_log(u + root);
}
template <class Real> Vec2<Real> complex_asinh(Vec2<Real> u) { return log_with_root(u, 1); }
/// As in JWildfire, this is the negative of the principal value where x is below 0.
template <class Real> Vec2<Real> complex_acosh(Vec2<Real> u) { return log_with_root(u, -1); }
template <class Real> Vec2<Real> complex_atanh(Vec2<Real> u) { return complex_log((1 + u) / (1 - u)) / 2; }
template <class Real> Vec2<Real> complex_asin(Vec2<Real> u) { return -times_i(complex_asinh(times_i(u))); }
template <class Real> Vec2<Real> complex_acos(Vec2<Real> u) { return pi / 2 - complex_asin(u); }
template <class Real> Vec2<Real> complex_atan(Vec2<Real> u) { return -times_i(complex_atanh(times_i(u))); }

template <class Real> Vec3<Real> vec3(Same<Real> x, Same<Real> y, Same<Real> z) { return {{x, y}, z}; }
template <class Real> Vec3<Real> operator-(Vec3<Real> a) { return {-a.xy, -a.z}; }
template <class Real> Vec3<Real> operator*(Vec3<Real> a, Same<Real> k) { return k * a; }
template <class Real> Vec3<Real> operator/(Vec3<Real> a, Same<Real> k) { return {a.xy / k, a.z / k}; }
template <class Real> Vec3<Real>& operator+=(Vec3<Real>& a, Vec3<Real> b) { return a = a + b; }
template <class Real> Vec3<Real>& operator-=(Vec3<Real>& a, Vec3<Real> b) { return a = a - b; }
template <class Real> Real length(Vec3<Real> a) { return sqrt(dot(a, a)); }
template <class Real> Vec3<Real> cross(Vec3<Real> a, Vec3<Real> b) {
    return {{a.xy.y * b.z - a.z * b.xy.y, a.z * b.xy.x - a.xy.x * b.z}, a.xy.x * b.xy.y - a.xy.y * b.xy.x};
}

// These act on each coordinate.
template <class Real> Vec2<Real> scaled(Vec2<Real> a, Vec2<Real> b) { return {a.x * b.x, a.y * b.y}; }
template <class Real> Vec3<Real> scaled(Vec3<Real> a, Vec3<Real> b) { return {scaled(a.xy, b.xy), a.z * b.z}; }
template <class Real> Vec2<Real> fold(Vec2<Real> a) { return {abs(a.x), abs(a.y)}; }
template <class Real> Vec3<Real> fold(Vec3<Real> a) { return {fold(a.xy), abs(a.z)}; }
template <class Real> Vec2<Real> each_floor(Vec2<Real> a) { return {floor(a.x), floor(a.y)}; }
template <class Real> Vec3<Real> each_floor(Vec3<Real> a) { return {each_floor(a.xy), floor(a.z)}; }
template <class Real> Vec2<Real> each_round(Vec2<Real> a) { return {round(a.x), round(a.y)}; }
template <class Real> Vec3<Real> each_round(Vec3<Real> a) { return {each_round(a.xy), round(a.z)}; }
template <class Real> Vec2<Real> each_mod(Vec2<Real> a, Same<Real> k) { return {mod(a.x, k), mod(a.y, k)}; }
template <class Real> Vec3<Real> each_mod(Vec3<Real> a, Same<Real> k) { return {each_mod(a.xy, k), mod(a.z, k)}; }
template <class Vector> Vector each_fraction(Vector a) { return a - each_floor(a); }

/// A whole number from 0 up to but not including `count`.
template <class Random, class Count> int random_below(Random& random, Count count) {
    return to_int(random.uniform() * count);
}
template <class Random> int random_sign(Random& random) { return random.coin() ? -1 : 1; }
/// A uniform point of the unit square.
template <class Random> auto random_pair(Random& random) {
    return Vec2<decltype(random.uniform())>{random.uniform(), random.uniform()};
}

/// The shader writers' hash, from 0 to 1. It magnifies rounding errors so much that it needs double precision.
inline double sine_hash(double x) { return fraction(43758.5453 * sin(x)); }

/// Thomas Wang's hash in Java's signed arithmetic, from 0 to 1.
inline double wang_hash(int n) {
    n = int(u32(n ^ 61 ^ n >> 16) * 9U);
    n = int(u32(n ^ n >> 4) * 668265261U);
    return (n ^ n >> 15) * (1.0 / 0x7fffffff);
}

/// The linear congruential generator of java.util.Random.
class JavaRandom {
public:
    explicit JavaRandom(i64 seed) : state_(u64(seed) ^ multiplier) {}

    double uniform() {
        const u64 high = next(26);
        return double(high << 27 | next(27)) * 0x1p-53;
    }

private:
    static constexpr u64 multiplier = 25214903917;

    u64 next(int bits) {
        state_ = (multiplier * state_ + 11) & ((1ULL << 48) - 1);
        return state_ >> (48 - bits);
    }

    u64 state_;
};

/// The `number`th uniform variate, counted from 1, of a JavaRandom with this seed.
template <class Seed> double java_random(Seed seed, int number) {
    JavaRandom generator(abs(double(seed)) < 0x1p63 ? i64(double(seed)) : 0);
    for (int skipped = 1; skipped < number; ++skipped) generator.uniform();
    return generator.uniform();
}

} // namespace kiln::variations
