#pragma once
// What a variation is, and how a back end applies one.
//
// A variation is an aggregate of Reals: its weight, then the xform's `affine` and the `setting` if it reads them, then
// its parameters with their defaults, then values derived from those. The host works the derived values out once in
// double precision; a back end reads the whole struct from an array, as floats, doubles or SIMD lanes that
// all hold the same value.
//
// Its formula is an operator() from Vec2 to Vec2 or from Vec3 to Vec3, with `random` as a second argument if it draws
// numbers. One that must see or change more than its own term has apply(stage, state, random) instead.

#include "variations/kernel/geometry.hpp"
#include "variations/kernel/stage.hpp"

/// Opens a variation: its name in files, its number in flam3 or -1, and its parameters in the order declared.
#define KILN_VARIATION(NAME, FLAM3_NUMBER, ...)                                                                        \
    static constexpr const char* name = NAME;                                                                          \
    static constexpr const char* source_file = __FILE__;                                                               \
    static constexpr int flam3_number = FLAM3_NUMBER;                                                                  \
    static constexpr const char* parameter_names = #__VA_ARGS__;                                                       \
    Real weight = 1

#define KILN_TRAITS(TRAITS) static constexpr u32 traits = TRAITS

namespace kiln {

/// The program whose reading of a variation is wanted, where they disagree.
enum class Dialect : u8 { flam3, apophysis, fractorium };

namespace trait {
/// A flat formula whose z value is weight * z. Others give a member `z_gain`, or have no z value.
inline constexpr u32 weights_z = 1;
/// The pre_ and post_ forms add their value to the point instead of replacing it.
inline constexpr u32 displaces = 2;
/// The x, y or colour that it gives depends on z.
inline constexpr u32 reads_z = 4;
inline constexpr u32 writes_colour = 8;
/// As a regular variation it takes the place of this part of the sum so far.
inline constexpr u32 overwrites_x = 16, overwrites_y = 32, overwrites_z = 64;
inline constexpr u32 overwrites_all = overwrites_x | overwrites_y | overwrites_z;
/// As a regular variation it changes nothing but z.
inline constexpr u32 only_z = 128;
inline constexpr u32 post_only = 256;
} // namespace trait

template <class Variation> KILN_HD constexpr u32 traits_of() {
    if constexpr (requires { Variation::traits; })
        return Variation::traits;
    else
        return 0;
}

/// What an xform keeps from one use to the next.
template <class Real> struct XformMemory {
    Vec3<Real> point;
    Real colour;
};

/// What a variation's optional member notes() tells the host about the values that it was given.
struct VariationNotes {
    bool remembers = false;
    const char* warning = nullptr;
};

/// A point on its way through an xform's variations.
template <class Real> struct XformState {
    Vec2<Real> input; ///< After the affine and the pre variations so far.
    Real input_z;
    Vec2<Real> sum; ///< Starts at -0, which unlike +0 the compiler may drop from an addition.
    Real sum_z;
    Real colour;
    XformMemory<Real> memory; ///< Matters only if the xform's sequence `remembers`.

    /// The point that a variation of this stage acts on.
    KILN_HD Vec3<Real> argument(Stage stage) const {
        if (stage == Stage::post) return {sum, sum_z};
        return {input, input_z};
    }
    /// Adds a regular variation's value to the sum, or puts another's in place of its argument.
    KILN_HD void give(Stage stage, Vec2<Real> value) {
        if (stage == Stage::pre) input = value;
        if (stage == Stage::regular) sum = sum + value;
        if (stage == Stage::post) sum = value;
    }
    KILN_HD void give_z(Stage stage, Real value) {
        if (stage == Stage::pre) input_z = value;
        if (stage == Stage::regular) sum_z = sum_z + value;
        if (stage == Stage::post) sum_z = value;
    }
    KILN_HD void give(Stage stage, Vec3<Real> value) {
        give(stage, value.xy);
        give_z(stage, value.z);
    }
    /// What giving a value at this stage changes.
    KILN_HD Vec3<Real> result(Stage stage) const { return argument(stage == Stage::pre ? Stage::pre : Stage::post); }
    KILN_HD void replace_z(Stage stage, Real value) { give_z(stage == Stage::pre ? Stage::pre : Stage::post, value); }
};

namespace variations {

template <class Variation, class Point, class Random>
concept DrawsNumbers = requires(const Variation& variation, Point point, Random& random) {
    variation(point, random);
};
template <class Variation, class Point, class Random>
concept Maps = DrawsNumbers<Variation, Point, Random> || requires(const Variation& variation, Point point) {
    variation(point);
};

template <class Variation, class Point, class Random>
KILN_HD Point evaluate(const Variation& variation, Point point, Random& random) {
    if constexpr (DrawsNumbers<Variation, Point, Random>)
        return variation(point, random);
    else
        return variation(point);
}

} // namespace variations

/// `random` offers uniform() on [0, 1), coin(), and bell(): flam3's sum of four uniforms less 2, or a Box-Muller
/// normal of the same variance.
template <class Variation, class Real, class Random>
KILN_HD void apply_variation(const Variation& variation, Stage stage, XformState<Real>& state, Random& random) {
    if constexpr (requires { variation.apply(stage, state, random); }) {
        variation.apply(stage, state, random);
    } else {
        constexpr u32 traits = traits_of<Variation>();
        constexpr bool solid = variations::Maps<Variation, Vec3<Real>, Random>;
        constexpr bool weights_z = (traits & trait::weights_z) != 0, has_gain = requires { variation.z_gain; };
        const Vec3<Real> point = state.argument(stage);
        Vec3<Real> value = point;
        if constexpr (solid)
            value = variations::evaluate(variation, point, random);
        else
            value.xy = variations::evaluate(variation, point.xy, random);
        if constexpr (weights_z) value.z = variation.weight * point.z;
        if constexpr (has_gain) value.z = variation.z_gain * point.z;
        if constexpr ((traits & trait::displaces) != 0) {
            if (stage != Stage::regular) value = point + value;
        }
        if (stage == Stage::regular) {
            if constexpr ((traits & trait::overwrites_x) != 0) state.sum.x = Real(-0.0);
            if constexpr ((traits & trait::overwrites_y) != 0) state.sum.y = Real(-0.0);
            if constexpr ((traits & trait::overwrites_z) != 0) state.sum_z = Real(-0.0);
        }
        state.give(stage, value.xy);
        if constexpr (solid || weights_z || has_gain) state.give_z(stage, value.z);
    }
}

template <template <class> class... Variations> struct VariationList {};

} // namespace kiln
