#pragma once
// What a variation is, and how a back end applies one.
//
// A variation is an aggregate of Reals: its weight, then the xform's `affine` if it reads it, then its parameters
// with their defaults, then values derived from those. The host works the derived values out once in double
// precision; a back end reads the whole struct from an array, as floats, doubles or SIMD lanes.

#include "variations/geometry.hpp"

/// Opens a variation: its name in files, its number in flam3 or -1, and its parameters in the order declared.
#define KILN_VARIATION(NAME, FLAM3_NUMBER, ...)                                                                        \
    static constexpr const char* name = NAME;                                                                          \
    static constexpr int flam3_number = FLAM3_NUMBER;                                                                  \
    static constexpr const char* parameter_names = #__VA_ARGS__;                                                       \
    Real weight = 1

namespace kiln {

/// When a variation acts: on the input of the sum, as a term of it, or on its result.
enum class Stage : u8 { pre, regular, post };

/// A point on its way through an xform's variations.
template <class Real> struct XformState {
    Vec2<Real> input; ///< After the affine and the pre variations so far.
    Real input_z;
    Vec2<Real> sum; ///< Starts at -0, which unlike +0 the compiler may drop from an addition.
    Real sum_z;
    Real colour;
};

/// `random` offers uniform() on [0, 1), coin(), and bell(): flam3's sum of four uniforms less 2, or a Box-Muller
/// normal of the same variance.
template <class Variation, class Real, class Random>
KILN_HD void apply_variation(const Variation& variation, Stage stage, XformState<Real>& state, Random& random) {
    const Vec2<Real> value = variation(stage == Stage::post ? state.sum : state.input, random);
    if (stage == Stage::pre) state.input = value;
    if (stage == Stage::regular) state.sum = state.sum + value;
    if (stage == Stage::post) state.sum = value;
}

template <template <class> class... Variations> struct VariationList {};

} // namespace kiln
