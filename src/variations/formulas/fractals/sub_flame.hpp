#pragma once
// Variations that hold a whole flame, and give its points in place of their input.

#include "variations/formulas/common/pick.hpp"

namespace kiln::variations {

/// One of the points that a FlameSampler draws.
struct SubFlamePoint {
    enum Kind { from_palette, with_own_rgb, hidden };

    float x, y, z, colour;
    float
        rgb; ///< Whole levels of red, green and blue, as the bytes of one whole number from the highest to the lowest.
    float kind; ///< A Kind.
};

/// Declares one of the two forms. The flame_sequence parameters act only on outside files, which Kiln does not read.
#define KILN_SUB_FLAME_VARIATION(NAME, TRAITS)                                                                         \
    KILN_VARIATION(NAME, from::jwildfire, (scale, 1), (angle, 0), (offset_x, 0), (offset_y, 0), (offset_z, 0),         \
                   (colorscale_z, 0), (color_mode, -1, .kind = Kind::mode, .limits = integers(-2, 4)),                 \
                   (flame_is_sequence, 0, .kind = Kind::mode, .limits = integers(0, 2)),                               \
                   (flame_sequence_start, 1, .limits = integers()), (flame_sequence_end, 0, .limits = integers()),     \
                   (flame_sequence_repeat, 1, .limits = integers()),                                                   \
                   (flame_sequence_digits, 4, .limits = integers()));                                                  \
    KILN_TRAITS(trait::writes_colour | trait::hides | trait::sets_rgb | (TRAITS));                                     \
    KILN_FACTS(.texts = {{"flame", default_sub_flame, TextKind::flame},                                                \
                         {"flame_filename", "", TextKind::unsupported}});                                              \
    KILN_TABLE(inputs.sample_flame, inputs.text(0));                                                                   \
    SubFlameView<Real> view{                                                                                           \
        from_polar(scale, radians(angle)), {{offset_x, offset_y}, offset_z}, scale, colorscale_z, color_mode};         \
    void apply(Stage stage, XformState<Real>& state, auto& random, Table points) const {                               \
        view.show(random_entry<SubFlamePoint>(points, random), stage, state);                                          \
    }

#ifdef KILN_CATALOG
inline constexpr std::string_view default_sub_flame =
    R"(<flame name="gasket"><xform weight="1" color="0" linear="1" coefs="0.5 0 0 0.5 -0.5 0.4"/>)"
    R"(<xform weight="1" color="0.5" linear="1" coefs="0.5 0 0 0.5 0.5 0.4"/>)"
    R"(<xform weight="1" color="1" linear="1" coefs="0.5 0 0 0.5 0 -0.4"/></flame>)";
#endif

/// Places and colours the points of a sub-flame. The variation's weight plays no part.
template <class Real> struct SubFlameView {
    Vec2<Real> turn;
    Vec3<Real> offset;
    Real z_scale, z_by_colour, colour_mode;

    void show(SubFlamePoint point, Stage stage, XformState<Real>& state) const {
        state.write(stage, offset + Vec3<Real>{turn * Vec2<Real>{point.x, point.y},
                                               z_scale * point.z + z_by_colour * point.colour});
        state.hide(int(point.kind) == SubFlamePoint::hidden);
        if (state.is_hidden() || colour_mode == -1) return;
        const int levels = int(point.rgb);
        const Vec3<Real> rgb = vec3<Real>(levels >> 16, levels >> 8 & 255, levels & 255);
        if (colour_mode == -2 || int(point.kind) == SubFlamePoint::with_own_rgb) state.set_rgb(rgb);
        const Real brightness = dot(rgb, vec3<Real>(0.299, 0.588, 0.113));
        state.colour = colour_mode <= 0 ? Real(point.colour)
                                        : pick(int(colour_mode) - 1, rgb.xy.x, rgb.xy.y, rgb.z, brightness) / 255;
    }
};

template <class Real> struct SubflameWf { KILN_SUB_FLAME_VARIATION("subflame_wf", 0) };
template <class Real> struct PreSubflameWf { KILN_SUB_FLAME_VARIATION("pre_subflame_wf", trait::pre_only) };

} // namespace kiln::variations
