#pragma once
// The rest of variations/kernel/primitives.hpp: minimax polynomials with no branch, about as exact as a GPU's own
// functions.
//
// They are called, not inlined, since hundreds of formulas use them; `const` lets the compiler merge equal calls.

#include "backends/cpu/simd/batch.hpp"

#define KILN_SIMD_FUNCTION static __attribute__((const, noinline, unused))

namespace kiln::cpu::KILN_SIMD_SET {

inline constexpr double infinity = __builtin_inf();

/// The coefficients start at the constant term.
template <class... Rest> KILN_HD Real polynomial(Real x, double constant, Rest... rest) {
    if constexpr (sizeof...(rest) == 0)
        return Real(constant);
    else
        return fma(x, polynomial(x, rest...), Real(constant));
}

/// An angle as a fraction of a turn, from -1/2 to 1/2 however large it is.
KILN_SIMD_FUNCTION Real turns_of(Real angle) {
    const Real turns = fraction_of_turn(angle);
    return turns - rint(turns);
}

/// From -1/4 to 1/4 of a turn.
KILN_HD Real sine_of_turns(Real turns) {
    return turns * polynomial(turns * turns, 6.28318527, -41.3416775, 81.6022317, -76.5750009, 39.7109785);
}
KILN_SIMD_FUNCTION Real sine_within_turn(Real turns) {
    return sine_of_turns(copysign(min(abs(turns), Real(0.5) - abs(turns)), turns));
}
KILN_SIMD_FUNCTION Real cosine_within_turn(Real turns) { return sine_of_turns(Real(0.25) - abs(turns)); }

KILN_SIMD_FUNCTION Real binary_exp(Real x) {
    // At these limits the scale's exponent is all zeros or all ones: 0 or infinity.
    const Real limited = min(Real(128), max(Real(-127), x)), whole = rint(limited);
    const Real scale = from_bits((to_integer(whole) + Bits(127U)) << 23);
    return scale * polynomial(limited - whole, 1, 0.693146978, 0.240222421, 0.0555073374, 0.00967151266, 0.00132647269);
}

KILN_SIMD_FUNCTION Real binary_log(Real x) {
    // x is 2^exponent times a number from the root of 1/2 to the root of 2.
    constexpr u32 root_of_half = 0x3f3504f3U, exponent_field = 0xff800000U;
    const Bits exponent = (bits_of(x) - Bits(root_of_half)) & Bits(exponent_field);
    const Real u = from_bits(bits_of(x) - exponent) - Real(1), squared = u * u;
    const Real series = fma(squared * squared, polynomial(u, 0.28709871, -0.248876889, 0.234042296, -0.145811516),
                            polynomial(u, 1.44269496, -0.721352788, 0.480923242, -0.360239639));
    const Real usual = fma(u, series, to_real(exponent) * Real(0x1p-23));
    const Real unusual = select(x == Real(0), Real(-infinity), x * Real(infinity) + Real(infinity));
    return select(x > Real(0) && x < Real(infinity), usual, unusual);
}

KILN_SIMD_FUNCTION Real atan2(Real y, Real x) { return polynomial_atan2(y, x); }

KILN_HD Real sin(Real x) { return sine_within_turn(turns_of(x)); }
KILN_HD Real cos(Real x) { return cosine_within_turn(turns_of(x)); }
KILN_HD Real reduce_angle(Real x) { return two_term_reduction(x); }
KILN_HD Real exp(Real x) { return binary_exp(x * Real(1.4426950408889634)); }
KILN_HD Real log(Real x) { return binary_log(x) * Real(0.6931471805599453); }
KILN_HD Real pow(Real base, Real exponent) {
    return select(exponent == Real(0), Real(1), binary_exp(exponent * binary_log(base)));
}

} // namespace kiln::cpu::KILN_SIMD_SET
