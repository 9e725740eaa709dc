#pragma once
// The number type in which the GPU runs the variations outside formulas/core.

#include "variations/kernel/formula.hpp"

namespace kiln::variations {

template <class T>
concept Fundamental = !__is_class(T);

/// A float that stays a float. In `0.5 * x` the literal becomes a Single, where a plain float would become a double and
/// be many times slower on a GPU. So formulas can be written with bare literals.
class Single {
public:
    Single() = default;
    template <Fundamental T> KILN_HD Single(T x) : value_(float(x)) {} // NOLINT(google-explicit-constructor)
    template <Fundamental T> KILN_HD explicit operator T() const { return T(value_); }

    // NOLINTBEGIN(bugprone-macro-parentheses)
#define KILN_ARITHMETIC(OPERATOR)                                                                                      \
    friend KILN_HD Single operator OPERATOR(Single a, Single b) { return a.value_ OPERATOR b.value_; }                 \
    KILN_HD Single& operator OPERATOR##=(Single b) { return *this = *this OPERATOR b; }
#define KILN_COMPARISON(OPERATOR)                                                                                      \
    friend KILN_HD bool operator OPERATOR(Single a, Single b) { return a.value_ OPERATOR b.value_; }
#define KILN_UNARY(NAME, FUNCTION)                                                                                     \
    friend KILN_HD Single NAME(Single x) { return FUNCTION(x.value_); }
#define KILN_BINARY(NAME, FUNCTION)                                                                                    \
    friend KILN_HD Single NAME(Single a, Single b) { return FUNCTION(a.value_, b.value_); }
    // NOLINTEND(bugprone-macro-parentheses)

    // clang-format off
    KILN_ARITHMETIC(+) KILN_ARITHMETIC(-) KILN_ARITHMETIC(*) KILN_ARITHMETIC(/)
    KILN_COMPARISON(<) KILN_COMPARISON(<=) KILN_COMPARISON(>) KILN_COMPARISON(>=) KILN_COMPARISON(==) KILN_COMPARISON(!=)
    KILN_UNARY(operator-, -) KILN_UNARY(abs, kiln::abs) KILN_UNARY(floor, kiln::floor) KILN_UNARY(ceil, ::ceilf)
    KILN_UNARY(trunc, kiln::trunc) KILN_UNARY(rint, kiln::rint) KILN_UNARY(reciprocal, kiln::reciprocal)
    KILN_UNARY(sqrt, kiln::sqrt) KILN_UNARY(rsqrt, kiln::rsqrt) KILN_UNARY(cbrt, ::cbrtf)
    KILN_UNARY(exp, kiln::exp) KILN_UNARY(exp2, ::exp2f) KILN_UNARY(expm1, ::expm1f)
    KILN_UNARY(log, kiln::log) KILN_UNARY(log2, ::log2f) KILN_UNARY(log10, ::log10f) KILN_UNARY(log1p, ::log1pf)
    KILN_UNARY(sin, kiln::sin) KILN_UNARY(cos, kiln::cos) KILN_UNARY(reduce_angle, kiln::reduce_angle)
    KILN_UNARY(asin, ::asinf) KILN_UNARY(acos, ::acosf) KILN_UNARY(atan, ::atanf)
    KILN_UNARY(sinh, ::sinhf) KILN_UNARY(cosh, ::coshf) KILN_UNARY(tanh, ::tanhf)
    KILN_UNARY(asinh, ::asinhf) KILN_UNARY(acosh, ::acoshf) KILN_UNARY(atanh, ::atanhf)
    KILN_UNARY(erf, ::erff) KILN_UNARY(lgamma, ::lgammaf)
    KILN_BINARY(min, kiln::min) KILN_BINARY(max, kiln::max) KILN_BINARY(copysign, kiln::copysign)
    KILN_BINARY(atan2, kiln::atan2) KILN_BINARY(fmod, ::fmodf) KILN_BINARY(hypot, ::hypotf)

#undef KILN_ARITHMETIC
#undef KILN_COMPARISON
#undef KILN_UNARY
#undef KILN_BINARY

    /// As in C, a negative base has whole powers only.
    friend KILN_HD Single pow(Single base, Single exponent) {
        const Single size = kiln::pow(kiln::abs(base.value_), exponent.value_), half = 0.5F * exponent;
        if (!(base < 0)) return size;
        return floor(exponent) != exponent ? sqrt(base) : floor(half) == half ? size : -size;
    }
    // clang-format on
    friend KILN_HD Single fma(Single a, Single b, Single c) { return kiln::fma(a.value_, b.value_, c.value_); }
    friend KILN_HD Vec2<Single> from_polar(Single radius, Single angle) {
        return {radius * cos(angle), radius * sin(angle)};
    }
    friend KILN_HD float scalar_of(Single x) { return x.value_; }

private:
    float value_;
};

template <class Function> KILN_HD Vec2<Single> lane_by_lane(Vec2<Single> p, Function function) {
    const Vec2<float> value = function(Vec2<float>{float(p.x), float(p.y)});
    return {value.x, value.y};
}

/// Hands out the floats of a source of random numbers as Singles.
template <class Random> struct SingleRandom {
    Random& source;

    KILN_HD Single uniform() { return source.uniform(); }
    KILN_HD bool coin() { return source.coin(); }
    KILN_HD Single bell() { return source.bell(); }
};

} // namespace kiln::variations

namespace kiln {

/// Runs the variation whose members start at `values` as AsWritten does, but with Single in place of float.
template <template <class> class Variation> struct WithSingle {
    template <class Real, class Random>
    static KILN_HD void apply(const Real* values, Stage stage, XformState<Real>& state, Random& random,
                              Storage<Real> storage) {
        using variations::Single;
        if constexpr (sizeof(Real) == sizeof(double)) {
            AsWritten<Variation>::apply(values, stage, state, random, storage);
        } else {
            auto singles = __builtin_bit_cast(XformState<Single>, state);
            variations::SingleRandom<Random> draws{random};
            apply_variation(*reinterpret_cast<const Variation<Single>*>(values), stage, singles, draws,
                            Storage<Single>{reinterpret_cast<Single*>(storage.memory), storage.table});
            state = __builtin_bit_cast(XformState<Real>, singles);
        }
    }
};

} // namespace kiln
