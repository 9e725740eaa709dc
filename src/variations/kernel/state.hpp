#pragma once
// What a variation reads and changes.

#include "variations/kernel/geometry.hpp"
#include "variations/kernel/stage.hpp"

namespace kiln {

/// A point on its way through an xform's variations. It holds nothing but Reals.
template <class Real> struct XformState {
    Vec2<Real> input; ///< The point after the affine and the pre_ variations so far.
    Real input_z;
    Vec2<Real> sum; ///< The sum starts at -0, which unlike +0 the compiler may drop from an addition.
    Real sum_z;
    Real colour;
    Real hidden{};    ///< 1 if the point is not to be plotted. It stays so until a variation says otherwise.
    Vec3<Real> rgb{}; ///< A colour in place of the palette's, from 0 to 255.
    Real has_rgb{};   ///< 1 if a variation of this xform has set `rgb`.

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
    /// These set the stage's output, where write() and write_z() would add to it at the regular stage.
    KILN_HD void replace(Stage stage, Vec3<Real> value) {
        write(stage == Stage::pre ? Stage::pre : Stage::post, value);
    }
    KILN_HD void replace_z(Stage stage, Real value) { write_z(stage == Stage::pre ? Stage::pre : Stage::post, value); }

    KILN_HD void hide(bool hides) { hidden = Real(hides ? 1 : 0); }
    KILN_HD auto is_hidden() const { return hidden != Real(0); }
    KILN_HD void set_rgb(Vec3<Real> value) {
        rgb = value;
        has_rgb = Real(1);
    }
};

/// Numbers that the host has worked out for one use of a variation; see KILN_TABLE.
struct Table {
    const float* values;
    int size;

    KILN_HD float operator[](int index) const { return values[index]; }
};

/// The number of Reals that a walker has for all the variations of a flame that keep something between steps.
inline constexpr u32 max_memory_size = 16;

/// Points to a walker's memory and a flame's tables, or to one variation's share of them.
template <class Real> struct Storage {
    Real* memory;
    const Table* table;
};

} // namespace kiln
