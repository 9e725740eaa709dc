#pragma once
// Variations that give the picture depth and leave its x and y much as they are.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

template <class Real> struct InflateZ1 {
    KILN_VARIATION("inflateZ_1", from::jwildfire);
    KILN_TRAITS(trait::only_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return {{}, weight * (sin(argument(p.xy)) - 2 * p.xy.y)}; }
};

template <class Real> struct InflateZ3 {
    KILN_VARIATION("inflateZ_3", from::jwildfire);
    KILN_TRAITS(trait::only_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real angle = argument(p.xy);
        return {{}, weight * (pi - angle) * cos(3 * angle + p.xy.y - p.xy.x) / 5};
    }
};

/// Lifts the plane into two spiral ramps.
template <class Real> struct InflateZ4 {
    KILN_VARIATION("inflateZ_4", from::jwildfire);
    KILN_TRAITS(trait::only_z);

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        return {{}, random_sign(random) * weight * (pi / 2 - argument(p.xy)) / 4};
    }
};

template <class Real> struct InflateZ5 {
    KILN_VARIATION("inflateZ_5", from::jwildfire);
    KILN_TRAITS(trait::only_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return {{}, weight * sin(argument(p.xy)) / 2}; }
};

template <class Real> struct InflateZ6 {
    KILN_VARIATION("inflateZ_6", from::jwildfire);
    KILN_TRAITS(trait::only_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real angle = argument(p.xy);
        return {{}, weight * (1.5 - acos(angle * sin(angle) * sin(p.xy.y - p.xy.x) / 2))};
    }
};

/// Scales and moves the z of the sum so far. It is a regular variation in spite of its name.
template <class Real> struct PostZscaleWf {
    KILN_VARIATION("post_zscale_wf", from::jwildfire, (ztranslate, 0));
    KILN_TRAITS(trait::only_z);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        state.replace_z(stage, weight * state.output_of(stage).z + ztranslate);
    }
};

/// Raises each point in proportion to its colour coordinate. `sides` fills the space below it.
template <class Real> struct ColorscaleWf {
    KILN_VARIATION("colorscale_wf", from::jwildfire, (scale_x, 0), (scale_y, 0), (scale_z, 0.5), (offset_z, 0),
                   (reset_z, 0, .kind = Kind::toggle), (sides, 0, .kind = Kind::toggle));

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Real height = weight * scale_z * state.colour + offset_z;
        state.write(stage, weight * scaled(state.input_of(stage).xy, {scale_x, scale_y}));
        if (reset_z > 0)
            state.replace_z(stage, height);
        else
            state.write_z(stage, sides > 0 ? height * random.uniform() : height);
    }
};

} // namespace kiln::variations
