#pragma once
// Seeded random streams, one per orbit, and the distributions drawn from them.

#include "variations/kernel/geometry.hpp"

namespace kiln {

/// The integers that go with a number type. The SIMD type specialises this.
template <class Real> struct Lanes {
    using Bits = u32;

    /// 1 plus the top 23 bits as a fraction, which takes one instruction.
    static KILN_HD Real one_to_two(Bits bits) { return __builtin_bit_cast(float, 0x3f800000U | bits >> 9); }
    /// In [0, 1), and exact in a float, so it never rounds up to 1.
    static KILN_HD Real fraction(Bits bits) { return one_to_two(bits) - 1; }
    static KILN_HD bool top_bit(Bits bits) { return int(bits) < 0; }
    /// The index is a whole number within the table.
    static KILN_HD Real look_up(const Real* table, Real index) { return table[int(index)]; }
};

/// SplitMix64's finaliser: every input bit changes half the output bits.
KILN_HD constexpr u64 scramble(u64 x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ x >> 27) * 0x94d049bb133111ebULL;
    return x ^ x >> 31;
}

/// The key of the `number`th child of a key.
KILN_HD constexpr u64 derive_key(u64 key, u64 number) { return scramble(key + (number + 1) * 0x9e3779b97f4a7c15ULL); }

/// A permuted congruential generator in four instructions. Each stream has an increment of its own, so the 32-bit
/// states of a million orbits never run along the same sequence.
template <class Bits> struct Stream {
    Bits state, increment;

    KILN_HD Bits next() {
        state = state * Bits(747796405U) + increment;
        return (state ^ (state >> 16)) * Bits(0x7feb352dU);
    }

    /// An unrelated stream, which leaves this one where it is.
    KILN_HD Stream fork(u32 salt) const {
        return {(state ^ (state >> 15)) * Bits(0x846ca68bU), increment ^ Bits(salt << 1)};
    }
};

KILN_HD constexpr Stream<u32> make_stream(u64 key) { return {u32(key), u32(key >> 32) | 1U}; }

/// Two independent standard normals from two uniforms on [0, 1).
template <class Real> KILN_HD Vec2<Real> box_muller(Real u, Real v) {
    // 1 - u is never 0. The GPU's logarithm can come out just above 0 near 1.
    const Real radius = sqrt(abs(Real(-2) * log(Real(1) - u)));
    return from_polar(radius, fma(v, Real(tau), Real(-pi)));
}

template <class Real> struct Random {
    /// The standard deviation of both of flam3's distributions: uniform on [-1, 1], and four uniforms less 2.
    static constexpr double flam3_deviation = 0.57735026918962576;

    Stream<typename Lanes<Real>::Bits> stream;
    bool use_box_muller;

    KILN_HD Real uniform() { return Lanes<Real>::fraction(stream.next()); }
    KILN_HD auto coin() { return Lanes<Real>::top_bit(stream.next()); }

    KILN_HD Vec2<Real> normals() {
        const Real u = uniform();
        return box_muller(u, uniform());
    }

    /// The Gaussian blurs' variate.
    KILN_HD Real bell() {
        if (use_box_muller) return Real(flam3_deviation) * normals().x;
        Real sum = Real(-2);
        KILN_UNROLL
        for (int i = 0; i < 4; ++i) sum = sum + uniform();
        return sum;
    }

    /// Where a walker starts, or restarts after a bad point.
    KILN_HD Vec2<Real> start(Real range) {
        if (use_box_muller) return (range * Real(flam3_deviation)) * normals();
        const Real x = fma(uniform(), Real(2), Real(-1));
        return range * Vec2<Real>{x, fma(uniform(), Real(2), Real(-1))};
    }
};

} // namespace kiln
