#pragma once
// How a back end applies a variation to a point. declaration.hpp says how a variation is written.

#include "variations/kernel/geometry.hpp"
#include "variations/kernel/stage.hpp"

namespace kiln {

/// The program whose version of a variation is wanted, where programs disagree.
enum class Dialect : u8 { flam3, apophysis, fractorium };

/// The bits for KILN_TRAITS, which say how a variation behaves.
namespace trait {
/// The formula is 2D, and z becomes weight * z. Other 2D formulas have a member `z_gain`, or give no z.
inline constexpr u32 weights_z = 1;
/// The pre_ and post_ forms add their value to the point instead of replacing it.
inline constexpr u32 displaces = 2;
/// The x, y or colour that the variation gives depends on z.
inline constexpr u32 reads_z = 4;
inline constexpr u32 writes_colour = 8;
/// The regular form replaces this coordinate of the sum so far instead of adding to it.
inline constexpr u32 overwrites_x = 16, overwrites_y = 32, overwrites_z = 64;
inline constexpr u32 overwrites_all = overwrites_x | overwrites_y | overwrites_z;
/// The regular form changes nothing but z.
inline constexpr u32 only_z = 128;
/// The variation has only one form. A pre-only variation has "pre_" in its name already.
inline constexpr u32 pre_only = 256, post_only = 512;
/// The pre_ and post_ forms do nothing at a weight of 0, so a blend can fade them. `displaces` implies this.
inline constexpr u32 fades = 1024;
/// The regular form sets the sum's z to 0 whatever its weight, and runs after the other regular variations.
inline constexpr u32 flattens = 2048;
/// The value is the weight times the point, so an xform with no other variation is affine.
inline constexpr u32 is_linear = 4096;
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

/// What a variation's optional member notes() tells the host about the parameters that it was given.
struct VariationNotes {
    bool remembers = false; ///< Whether the variation uses XformState::memory.
    const char* warning = nullptr;
};

/// A point on its way through an xform's variations.
template <class Real> struct XformState {
    Vec2<Real> input; ///< The point after the affine and the pre_ variations so far.
    Real input_z;
    Vec2<Real> sum; ///< The sum starts at -0, which unlike +0 the compiler may drop from an addition.
    Real sum_z;
    Real colour;
    XformMemory<Real> memory; ///< The memory is kept between steps only if a variation's notes ask for it.

    /// The point that a variation of this stage reads.
    KILN_HD Vec3<Real> input_of(Stage stage) const {
        if (stage == Stage::post) return {sum, sum_z};
        return {input, input_z};
    }
    /// The point that a variation of this stage changes.
    KILN_HD Vec3<Real> output_of(Stage stage) const { return input_of(stage == Stage::pre ? Stage::pre : Stage::post); }

    /// Adds a regular variation's value to the sum. The value of a pre_ or post_ variation replaces its input.
    KILN_HD void write(Stage stage, Vec2<Real> value) {
        if (stage == Stage::pre) input = value;
        if (stage == Stage::regular) sum = sum + value;
        if (stage == Stage::post) sum = value;
    }
    KILN_HD void write_z(Stage stage, Real value) {
        if (stage == Stage::pre) input_z = value;
        if (stage == Stage::regular) sum_z = sum_z + value;
        if (stage == Stage::post) sum_z = value;
    }
    KILN_HD void write(Stage stage, Vec3<Real> value) {
        write(stage, value.xy);
        write_z(stage, value.z);
    }
    /// Sets z of the stage's output, where write_z() would add to it at the regular stage.
    KILN_HD void replace_z(Stage stage, Real value) { write_z(stage == Stage::pre ? Stage::pre : Stage::post, value); }
};

namespace variations {

template <class Variation, class Point, class Random>
concept DrawsNumbers = requires(const Variation& variation, Point point, Random& random) {
    variation(point, random);
};
template <class Variation, class Point, class Random>
concept Accepts = DrawsNumbers<Variation, Point, Random> || requires(const Variation& variation, Point point) {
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

/// Runs one variation on a point. `random` offers uniform() on [0, 1), coin(), and bell(), which is flam3's sum of four
/// uniforms less 2, or a Box-Muller normal of the same variance.
template <class Variation, class Real, class Random>
KILN_HD void apply_variation(const Variation& variation, Stage stage, XformState<Real>& state, Random& random) {
    if constexpr (requires { variation.apply(stage, state, random); }) {
        variation.apply(stage, state, random);
    } else {
        constexpr u32 traits = traits_of<Variation>();
        constexpr bool is_3d = variations::Accepts<Variation, Vec3<Real>, Random>;
        constexpr bool weights_z = (traits & trait::weights_z) != 0, has_gain = requires { variation.z_gain; };
        const Vec3<Real> point = state.input_of(stage);
        Vec3<Real> value = point;
        if constexpr (is_3d)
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
        state.write(stage, value.xy);
        if constexpr (is_3d || weights_z || has_gain) state.write_z(stage, value.z);
    }
}

} // namespace kiln
