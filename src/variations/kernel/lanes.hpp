#pragma once
// Access to single SIMD lanes, for the few formulas that need integers, tables or a switch on a parameter.

#include "variations/kernel/functions.hpp"

namespace kiln::variations {

/// A parameter or derived member as one number. It has the same value in every lane.
KILN_HD float scalar_of(float x) { return x; }
KILN_HD double scalar_of(double x) { return x; }

/// Applies a scalar function from Vec2 to Vec2 to each lane.
template <class Function> KILN_HD Vec2<float> lane_by_lane(Vec2<float> p, Function function) { return function(p); }
template <class Function> KILN_HD Vec2<double> lane_by_lane(Vec2<double> p, Function function) { return function(p); }

/// Undoes the draws of lanes that had already finished a loop, so that a point's draws never depend on its neighbours.
/// A scalar leaves the loop by itself, and has nothing to undo.
template <class Random> KILN_HD void rewind(bool, Random&, const Random&) {}

#ifndef __CUDACC__
/// A SIMD batch is laid out as an array of floats.
template <class Batch> struct FloatLanes { float lane[sizeof(Batch) / sizeof(float)]; };

template <class Batch> KILN_HD float scalar_of(Batch x) { return __builtin_bit_cast(FloatLanes<Batch>, x).lane[0]; }

template <class Batch, class Function> KILN_HD Vec2<Batch> lane_by_lane(Vec2<Batch> p, Function function) {
    auto x = __builtin_bit_cast(FloatLanes<Batch>, p.x), y = __builtin_bit_cast(FloatLanes<Batch>, p.y);
    for (unsigned i = 0; i < sizeof(Batch) / sizeof(float); ++i) {
        const Vec2<float> value = function(Vec2<float>{x.lane[i], y.lane[i]});
        x.lane[i] = value.x;
        y.lane[i] = value.y;
    }
    return {__builtin_bit_cast(Batch, x), __builtin_bit_cast(Batch, y)};
}
#endif

/// The argument of lane_by_lane's function. NVRTC would mistake a lambda with an `auto` argument for host code.
template <class Real> using LanePoint = Vec2<decltype(scalar_of(Real()))>;

/// Rounds toward 0. A number that an int cannot hold gives 0.
template <class Scalar> KILN_HD int to_int(Scalar x) { return abs(x) < Scalar(0x1p31) ? int(x) : 0; }
template <class Real> KILN_HD int int_of(Real x) { return to_int(scalar_of(x)); }

/// The hash by which the variation voron places its sites, from 0 to 1.
template <class Scalar = double> KILN_HD Scalar voron_hash(u32 n) {
    const u32 m = n ^ (n << 13);
    return Scalar((m * (m * m * 15731U + 789221U) + 1376312589U) & 0x7fffffffU) * Scalar(1.0 / 0x7fffffff);
}

/// A double kept as two Reals, so that 48 of its bits survive being stored in floats.
template <class Real> struct Exact {
    Real high, low;

    KILN_HD double operator()() const { return double(scalar_of(high)) + double(scalar_of(low)); }
};

/// Makes an Exact in the initialiser of a derived member.
template <class Real> KILN_HD Exact<Real> exactly(Real x) { return {Real(float(x)), x - Real(float(x))}; }

} // namespace kiln::variations
