#pragma once
// The SIMD number type, with the operations of variations/kernel/primitives.hpp that need no polynomial.

#include "sampling/kernel/random.hpp"

#include <xsimd/xsimd.hpp>

namespace kiln::cpu::KILN_SIMD_SET {

#if KILN_SIMD_LANES == 16
using Architecture = xsimd::avx512dq;
#elif KILN_SIMD_LANES == 8
using Architecture = xsimd::fma3<xsimd::avx2>;
#elif defined(__SSE2__)
using Architecture = xsimd::sse2;
#else
using Architecture = xsimd::default_arch;
#endif

using Floats = xsimd::batch<float, Architecture>;
using Integers = xsimd::batch<int, Architecture>;
using Bits = xsimd::batch<u32, Architecture>;
inline constexpr u32 lanes = KILN_SIMD_LANES;
static_assert(Floats::size == lanes);

/// Wraps xsimd's type so that formulas find our functions, not xsimd's: those choose a method by looking at every lane,
/// which would make a walker's orbit depend on its neighbours.
struct Real {
    /// GCC keeps a const struct out of registers unless something in it is mutable.
    mutable Floats of;

    Real() = default;
    KILN_HD explicit Real(double value) : of(float(value)) {}
    KILN_HD Real(Floats value) : of(value) {}
};

struct Mask {
    xsimd::batch_bool<float, Architecture> of;
};

KILN_HD Bits bits_of(Real x) { return __builtin_bit_cast(Bits, x); }
KILN_HD Real from_bits(Bits bits) { return __builtin_bit_cast(Real, bits); }
/// Both take the integers as signed. to_integer() rounds toward 0.
KILN_HD Real to_real(Bits bits) { return xsimd::to_float(__builtin_bit_cast(Integers, bits)); }
KILN_HD Bits to_integer(Real x) { return __builtin_bit_cast(Bits, xsimd::to_int(x.of)); }

KILN_HD Real operator+(Real a, Real b) { return a.of + b.of; }
KILN_HD Real operator-(Real a, Real b) { return a.of - b.of; }
KILN_HD Real operator*(Real a, Real b) { return a.of * b.of; }
KILN_HD Real operator/(Real a, Real b) { return a.of / b.of; }
KILN_HD Real operator-(Real x) { return Floats(-x.of.data); }

KILN_HD Mask operator<(Real a, Real b) { return {a.of < b.of}; }
KILN_HD Mask operator<=(Real a, Real b) { return {a.of <= b.of}; }
KILN_HD Mask operator>(Real a, Real b) { return b < a; }
KILN_HD Mask operator>=(Real a, Real b) { return b <= a; }
KILN_HD Mask operator==(Real a, Real b) { return {a.of == b.of}; }
/// Holds for NaN, as a float's does.
KILN_HD Mask operator!=(Real a, Real b) { return {~(a.of == b.of)}; }
KILN_HD Mask operator&&(Mask a, Mask b) { return {a.of & b.of}; }
KILN_HD Mask operator||(Mask a, Mask b) { return {a.of | b.of}; }
KILN_HD Mask operator!(Mask a) { return {~a.of}; }

KILN_HD bool any(Mask condition) { return xsimd::any(condition.of); }
KILN_HD Real select(Mask condition, Real yes, Real no) { return xsimd::select(condition.of, yes.of, no.of); }
KILN_HD Bits select(Mask condition, Bits yes, Bits no) {
    return bits_of(select(condition, from_bits(yes), from_bits(no)));
}

// Like a float's, these give b if either is NaN. Which one xsimd's give depends on its version and on the processor.
KILN_HD Real min(Real a, Real b) { return Floats(a.of.data < b.of.data ? a.of.data : b.of.data); }
KILN_HD Real max(Real a, Real b) { return Floats(a.of.data > b.of.data ? a.of.data : b.of.data); }

KILN_HD Real abs(Real x) { return xsimd::abs(x.of); }
KILN_HD Real copysign(Real size, Real sign) { return abs(size).of | (sign.of & Floats(-0.0F)); }
KILN_HD Real floor(Real x) { return xsimd::floor(x.of); }
KILN_HD Real trunc(Real x) { return xsimd::trunc(x.of); }
KILN_HD Real rint(Real x) { return xsimd::nearbyint(x.of); }
KILN_HD Real fma(Real a, Real b, Real c) {
#if defined(__SSE2__) && KILN_SIMD_LANES == 4
    // Formulas that take the fraction of a large product need it unrounded, and a double holds it exactly.
    using Doubles = double __attribute__((vector_size(lanes * sizeof(double))));
    const Doubles product = __builtin_convertvector(a.of.data, Doubles) * __builtin_convertvector(b.of.data, Doubles);
    return Floats(__builtin_convertvector(product + __builtin_convertvector(c.of.data, Doubles), __m128));
#elif KILN_SIMD_LANES == 16
    // xsimd 8 rounds the product on AVX-512.
    return Floats(_mm512_fmadd_ps(a.of, b.of, c.of));
#else
    return xsimd::fma(a.of, b.of, c.of);
#endif
}
// The processors' quick estimates of these differ from maker to maker, and refining them gains little.
KILN_HD Real reciprocal(Real x) { return Real(1) / x; }
KILN_HD Real sqrt(Real x) { return xsimd::sqrt(x.of); }
KILN_HD Real rsqrt(Real x) { return reciprocal(sqrt(x)); }

} // namespace kiln::cpu::KILN_SIMD_SET

template <> struct kiln::Lanes<kiln::cpu::KILN_SIMD_SET::Real> {
    using Real = cpu::KILN_SIMD_SET::Real;
    using Bits = cpu::KILN_SIMD_SET::Bits;

    static KILN_HD Real fraction(Bits bits) { return cpu::KILN_SIMD_SET::to_real(bits >> 9) * Real(0x1p-23); }
    static KILN_HD Real one_to_two(Bits bits) { return fraction(bits) + Real(1); }
    static KILN_HD auto top_bit(Bits bits) { return cpu::KILN_SIMD_SET::to_real(bits) < Real(0); }
    /// Each of the table's values fills a whole vector.
    static KILN_HD Real look_up(const Real* table, Real index) {
        float each[cpu::KILN_SIMD_SET::lanes];
        index.of.store_unaligned(each);
        for (float& value : each) value = *reinterpret_cast<const float*>(table + int(value));
        return cpu::KILN_SIMD_SET::Floats::load_unaligned(each);
    }
};

namespace kiln::cpu::KILN_SIMD_SET {

/// Takes back, in some lanes, what was drawn since `earlier`.
KILN_HD void rewind(Mask condition, Random<Real>& random, const Random<Real>& earlier) {
    random.stream.state = select(condition, earlier.stream.state, random.stream.state);
}

} // namespace kiln::cpu::KILN_SIMD_SET
