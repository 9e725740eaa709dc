#pragma once
// Variations that set z, or turn or mirror space about an axis.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

template <class Real> struct Flatten {
    KILN_VARIATION("flatten", from::plugins);
    KILN_TRAITS(trait::only_z | trait::flattens);

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const { state.replace_z(stage, Real(0)); }
};

template <class Real> struct Linear3D {
    KILN_VARIATION("linear3D", from::both);
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.runs_as = "linear", .unflattens = {.regular = true});

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * p; }
};

template <class Real> struct Zscale {
    KILN_VARIATION("zscale", from::both);
    KILN_TRAITS(trait::weights_z | trait::only_z);
    KILN_FACTS(.apophysis_order = {.pre = 2}, .jwildfire_names = {"zscale", "pre_zscale"});
    Context<Real> context;
    // Fractorium's pre_ and post_ forms send x and y to 0.
    Real kept = context.is(Stage::regular) || context.fractorium() ? 0 : 1;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return choose(kept > Real(0), p, origin<Real>()); }
};

template <class Real> struct Ztranslate {
    KILN_VARIATION("ztranslate", from::both);
    KILN_TRAITS(trait::only_z | trait::fades);
    KILN_FACTS(.unflattens = {.pre = true, .regular = true}, .apophysis_order = {.pre = 3},
               .jwildfire_names = {"ztranslate", "pre_ztranslate"});

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const {
        state.replace_z(stage, state.output_of(stage).z + weight);
    }
};

template <class Real> struct Zcone {
    KILN_VARIATION("zcone", from::both);
    KILN_TRAITS(trait::only_z);
    KILN_FACTS(.unflattens = {.regular = true});

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const {
        state.write_z(stage, weight * length(state.input_of(stage).xy));
    }
};

template <class Real> struct Zblur {
    KILN_VARIATION("zblur", from::both);
    KILN_TRAITS(trait::only_z | trait::fades);
    KILN_FACTS(.unflattens = {.regular = true});

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto& random) const {
        state.replace_z(stage, fma(weight, random.bell(), state.output_of(stage).z));
    }
};

template <class Real> struct Extrude {
    KILN_VARIATION("extrude", from::both, (root_face, 0.5));
    KILN_TRAITS(trait::overwrites_z | trait::only_z);

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const auto on_face = random.uniform() < root_face;
        state.replace_z(stage, select(on_face, max(weight, Real(0)), weight * random.uniform()));
    }
};

/// In rotate_x, rotate_y and rotate_z the weight is the angle, in quarter turns.
template <class Real> struct RotateX {
    KILN_VARIATION("rotate_x", from::both);
    KILN_TRAITS(trait::overwrites_x | trait::reads_z | trait::fades);
    KILN_FACTS(.unflattens = {.pre = true, .post = true}, .apophysis_order = {.pre = 4, .post = 1},
               .jwildfire_names = {"pre_rotate_x", "post_rotate_x"});
    Vec2<Real> turn = cis(-weight * pi / 2);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> turned = times({p.xy.y, p.z}, turn);
        return {{p.xy.x, turned.x}, turned.y};
    }
};

template <class Real> struct RotateY {
    KILN_VARIATION("rotate_y", from::both);
    KILN_TRAITS(trait::overwrites_y | trait::reads_z | trait::fades);
    KILN_FACTS(.unflattens = {.pre = true, .post = true}, .apophysis_order = {.pre = 5, .post = 2},
               .jwildfire_names = {"pre_rotate_y", "post_rotate_y"});
    Vec2<Real> turn = cis(weight * pi / 2);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> turned = times({p.xy.x, p.z}, turn);
        return {{turned.x, p.xy.y}, turned.y};
    }
};

template <class Real> struct RotateZ {
    KILN_VARIATION("rotate_z", from::both);
    KILN_TRAITS(trait::overwrites_z | trait::fades);
    KILN_FACTS(.other_names = {"spin_z"}, .jwildfire_names = {"pre_spin_z", "post_spin_z", "post_rotate_z"});
    Vec2<Real> turn = cis(-weight * pi / 2);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const { return {times(p.xy, turn), p.z}; }
};

template <class Real> struct MirrorX {
    KILN_VARIATION("mirror_x", from::plugins);
    KILN_TRAITS(trait::overwrites_all);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        return {{negate_if(random.coin(), p.xy.x), p.xy.y}, p.z};
    }
};

template <class Real> struct MirrorY {
    KILN_VARIATION("mirror_y", from::plugins);
    KILN_TRAITS(trait::overwrites_all);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        return {{p.xy.x, negate_if(random.coin(), p.xy.y)}, p.z};
    }
};

template <class Real> struct MirrorZ {
    KILN_VARIATION("mirror_z", from::plugins);
    KILN_TRAITS(trait::overwrites_all);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const { return {p.xy, negate_if(random.coin(), p.z)}; }
};

template <class Real> struct Depth {
    KILN_VARIATION("depth", from::plugins, (power, 1));
    KILN_TRAITS(trait::reads_z);

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const {
        // Even the post_ form starts from the point that the regular variations saw.
        const Vec3<Real> p = state.input_of(stage);
        const Real gain = select(p.z == Real(0), Real(0), pow(abs(p.z), power));
        state.write(stage, weight * (state.input_of(Stage::regular) + gain * p));
    }
};

} // namespace kiln::variations
