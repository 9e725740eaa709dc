#pragma once
// JWildfire's own versions of pre_ and post_ variations that the other programs have too.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// The sum of six uniform variates less 3, which spreads 22% wider than flam3's sum of four.
template <class Random> auto wide_bell(Random& random) {
    const auto pair = random_pair(random);
    return random.bell() + pair.x + pair.y - 1;
}

template <class Real> struct PreBlurJw {
    KILN_VARIATION("pre_blur", from::jwildfire);
    KILN_TRAITS(trait::pre_only | trait::fades | trait::flat);
    KILN_FACTS(.jwildfire_names = {"pre_blur", "pre_gaussian"});

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real radius = weight * wide_bell(random);
        return p + from_polar(radius, tau * random.uniform());
    }
};

template <class Real> struct PreBlur3DJw {
    KILN_VARIATION("pre_blur3D", from::jwildfire);
    KILN_TRAITS(trait::pre_only | trait::fades);

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real radius = weight * wide_bell(random);
        const Vec2<Real> tilt = from_polar(radius, pi * random.uniform());
        return p + Vec3<Real>{from_polar(tilt.y, tau * random.uniform()), tilt.x};
    }
};

template <class Real> struct FlattenJw {
    KILN_VARIATION("flatten", from::jwildfire);
    KILN_TRAITS(trait::post_only | trait::only_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return {p.xy, 0}; }
};

/// JWildfire's pre_flatten flattens the sum, which is still 0 at that stage.
template <class Real> struct PreFlattenJw {
    KILN_VARIATION("pre_flatten", from::jwildfire);
    KILN_TRAITS(trait::pre_only | trait::only_z | trait::fades);

    Vec2<Real> operator()(Vec2<Real> p) const { return p; }
};

template <class Real> struct PostFlattenJw {
    KILN_VARIATION("post_flatten", from::jwildfire);
    KILN_TRAITS(trait::post_only | trait::only_z | trait::fades);
    Real z_gain = 1 - min(abs(weight), Real(1));

    Vec2<Real> operator()(Vec2<Real> p) const { return p; }
};

template <class Real> Vec2<Real> curled(Vec2<Real> p, Real linear, Real quadratic) {
    return p / (1 + p * (linear + quadratic * p));
}

template <class Real> struct PreCurlJw {
    KILN_VARIATION("pre_curl", from::jwildfire, (c1, 0), (c2, 0));
    KILN_TRAITS(trait::pre_only);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * curled(p, c1, c2); }
};

template <class Real> struct PostCurlJw {
    KILN_VARIATION("post_curl", from::jwildfire, (c1, 0), (c2, 0));
    KILN_TRAITS(trait::post_only | trait::fades);

    Vec2<Real> operator()(Vec2<Real> p) const { return curled(p, weight * c1, weight * c2); }
};

template <class Real> struct PostCurl3DJw {
    KILN_VARIATION("post_curl3D", from::jwildfire, (cx, 0), (cy, 0), (cz, 0));
    KILN_TRAITS(trait::post_only | trait::fades | trait::reads_z);
    Vec3<Real> curl = weight * vec3<Real>(cx, cy, cz), mirrored{conjugate(curl.xy), curl.z};

    Vec3<Real> operator()(Vec3<Real> p) const {
        return (p + dot(p, p) * curl) / (1 + 2 * dot(mirrored, p) + dot(curl, curl) * dot(p, p));
    }
};

template <class Real> struct PostDepthJw {
    KILN_VARIATION("post_depth", from::jwildfire, (power, 1));
    KILN_TRAITS(trait::post_only | trait::fades | trait::reads_z);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const Real gain = p.z == 0 ? 0 : pow(abs(p.z), power);
        state.write(stage, p + weight * (state.input_of(Stage::regular) + gain * p));
    }
};

} // namespace kiln::variations
