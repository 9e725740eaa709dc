#pragma once
// How a back end applies a variation to a point. declaration.hpp says how a variation is written.

#include "variations/kernel/operation.hpp"

namespace kiln {

/// The program whose version of a variation is wanted, where programs disagree.
enum class Dialect : u8 { flam3, apophysis, fractorium, jwildfire };

/// The bits for KILN_TRAITS, which say how a variation behaves.
namespace trait {
/// The formula is 2D, and z becomes weight * z. Other 2D formulas have a member `z_gain`, or give no z.
inline constexpr u32 weights_z = 1;
/// The pre_ and post_ forms add their value to the point instead of replacing it.
inline constexpr u32 displaces = 2;
/// The x, y, colour or hiding that the variation gives depends on z.
inline constexpr u32 reads_z = 4;
inline constexpr u32 writes_colour = 8;
/// The regular form replaces this coordinate of the sum so far instead of adding to it.
inline constexpr u32 overwrites_x = 16, overwrites_y = 32, overwrites_z = 64;
inline constexpr u32 overwrites_all = overwrites_x | overwrites_y | overwrites_z;
/// The regular form, or the only form, changes nothing but z.
inline constexpr u32 only_z = 128;
/// The variation has only one form. A pre-only variation has "pre_" in its name already.
inline constexpr u32 pre_only = 256, post_only = 512;
/// The pre_ and post_ forms do nothing at a weight of 0, so a blend can fade them. `displaces` implies this.
inline constexpr u32 fades = 1024;
/// The regular form sets the sum's z to 0 whatever its weight, and runs after the other regular variations.
inline constexpr u32 flattens = 2048;
/// The value is the weight times the point, so an xform with no other variation is affine.
inline constexpr u32 is_linear = 4096;
/// In JWildfire the variation leaves z alone, except that with preserve_z its regular form adds weight * z. All of
/// flam3's variations are flat unless they are `curved`.
inline constexpr u32 flat = 1U << 13, curved = 1U << 14;
/// The variation's only form runs twice, as a pre_ step and as a post_ step.
inline constexpr u32 wraps = 1U << 15;
/// The variation calls XformState::hide() or XformState::set_rgb().
inline constexpr u32 hides = 1U << 16, sets_rgb = 1U << 17;
/// The variation makes rare events, so its picture takes far more steps to settle than an ordinary orbit has.
inline constexpr u32 needs_long_orbits = 1U << 18;
} // namespace trait

template <class Variation> KILN_HD constexpr u32 traits_of() {
    if constexpr (requires { Variation::traits; })
        return Variation::traits;
    else
        return 0;
}

/// The number of Reals in the struct Memory, in which a variation keeps something from one step to the next.
template <class Variation> KILN_HD constexpr u32 memory_size_of() {
    if constexpr (requires { typename Variation::Memory; })
        return sizeof(typename Variation::Memory) / sizeof(Variation::weight);
    else
        return 0;
}

/// What a variation's optional member notes() tells the host about the parameters that it was given.
struct VariationNotes {
    bool forgets = false; ///< Whether, with these parameters, the variation neither uses nor changes its Memory.
    const char* warning = nullptr;
    const char* refusal = nullptr; ///< Why Kiln cannot draw the variation with these parameters.
};

namespace variations {

template <class Variation, class... Arguments>
concept Accepts = requires(const Variation& variation, Arguments&... arguments) {
    variation(arguments...);
};

template <class Variation, class... Arguments>
concept Applies = requires(const Variation& variation, Stage stage, Arguments&... arguments) {
    variation.apply(stage, arguments...);
};

template <class Variation, class Point, class Random, class... Stored>
KILN_HD Point evaluate(const Variation& variation, Point point, Random& random, Stored&... stored) {
    if constexpr (Accepts<Variation, Point, Random, Stored...>)
        return variation(point, random, stored...);
    else
        return variation(point, stored...);
}

/// `stored` is the variation's Memory, its Table, both or neither.
template <class Variation, class Real, class Random, class... Stored>
KILN_HD void apply_formula(const Variation& variation, Stage stage, XformState<Real>& state, Random& random,
                           Stored&... stored) {
    if constexpr (Applies<Variation, XformState<Real>, Random, Stored...>) {
        variation.apply(stage, state, random, stored...);
    } else {
        constexpr u32 traits = traits_of<Variation>();
        constexpr bool is_3d =
            Accepts<Variation, Vec3<Real>, Random, Stored...> || Accepts<Variation, Vec3<Real>, Stored...>;
        constexpr bool weights_z = (traits & trait::weights_z) != 0, has_gain = requires { variation.z_gain; };
        const Vec3<Real> point = state.input_of(stage);
        Vec3<Real> value = point;
        if constexpr (is_3d)
            value = evaluate(variation, point, random, stored...);
        else
            value.xy = evaluate(variation, point.xy, random, stored...);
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

} // namespace variations

/// Runs one variation on a point. `random` offers uniform() on [0, 1), coin(), and bell(), which is flam3's sum of four
/// uniforms less 2, or a Box-Muller normal of the same variance.
template <class Variation, class Real, class Random>
KILN_HD void apply_variation(const Variation& variation, Stage stage, XformState<Real>& state, Random& random,
                             Storage<Real> storage) {
    constexpr bool has_table = requires { Variation::has_table; };
    if constexpr (memory_size_of<Variation>() != 0) {
        auto& memory = *reinterpret_cast<typename Variation::Memory*>(storage.memory);
        if constexpr (has_table)
            variations::apply_formula(variation, stage, state, random, memory, *storage.table);
        else
            variations::apply_formula(variation, stage, state, random, memory);
    } else if constexpr (has_table) {
        variations::apply_formula(variation, stage, state, random, *storage.table);
    } else {
        variations::apply_formula(variation, stage, state, random);
    }
}

/// Runs the variation whose members start at `values`, in the caller's own number type.
template <template <class> class Variation> struct AsWritten {
    template <class Real, class Random>
    static KILN_HD void apply(const Real* values, Stage stage, XformState<Real>& state, Random& random,
                              Storage<Real> storage) {
        const Variation<Real> variation = *reinterpret_cast<const Variation<Real>*>(values);
        apply_variation(variation, stage, state, random, storage);
    }
};

} // namespace kiln
