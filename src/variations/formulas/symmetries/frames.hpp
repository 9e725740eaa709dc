#pragma once
// Changes of coordinates. A prepost_ variation undoes its map before the regular variations and applies it after them,
// so that they act in another frame.

#include "variations/formulas/common/matrix.hpp"

namespace kiln::variations {

/// Scales, shears, rotates and then moves the point. The angles are in degrees.
template <class Real> struct Affine3D {
    KILN_VARIATION("affine3D", from::jwildfire, (translateX, 0), (translateY, 0), (translateZ, 0), (scaleX, 1),
                   (scaleY, 1), (scaleZ, 1), (rotateX, 0), (rotateY, 0), (rotateZ, 0), (shearXY, 0), (shearXZ, 0),
                   (shearYX, 0), (shearYZ, 0), (shearZX, 0), (shearZY, 0));
    KILN_TRAITS(trait::reads_z);
    Matrix3<Real> shear{vec3<Real>(1, shearYX, shearZX), vec3<Real>(shearXY, 1, shearZY),
                        vec3<Real>(shearXZ, shearYZ, 1)};
    Matrix3<Real> matrix = rotation_about_z(radians(rotateZ)) * rotation_about_y(radians(rotateY)) *
                           rotation_about_x(radians(rotateX)) * shear * scaling(scaleX, scaleY, scaleZ);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * (matrix * p + vec3<Real>(translateX, translateY, translateZ));
    }
};

/// The frame is scaled, rotated and moved. The angles are in degrees.
template <class Real> struct PrepostAffine {
    KILN_VARIATION("prepost_affine", from::jwildfire, (scale_x, 1), (scale_y, 1), (scale_z, 1), (yaw, 0), (pitch, 0),
                   (roll, 0), (move_x, 0), (move_y, 0), (move_z, 0));
    KILN_TRAITS(trait::wraps | trait::reads_z);
    Vec3<Real> size = weight * vec3<Real>(scale_x, scale_y, scale_z), move = vec3<Real>(move_x, move_y, move_z);
    Matrix3<Real> forward = rotation_about_y(radians(-roll)) * rotation_about_x(radians(pitch)) *
                            rotation_about_z(radians(yaw)) * scaling(size.xy.x, size.xy.y, size.z);
    Matrix3<Real> backward = scaling(1 / size.xy.x, 1 / size.xy.y, 1 / size.z) * rotation_about_z(radians(-yaw)) *
                             rotation_about_x(radians(-pitch)) * rotation_about_y(radians(roll));

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        if (weight == 0) return;
        const Vec3<Real> p = state.input_of(stage);
        state.write(stage, stage == Stage::post ? forward * p + move : backward * (p - move));
    }
};

/// The frame is the Mobius map (a p + b) / (c p + d).
template <class Real> struct PrepostMobius {
    KILN_VARIATION("prepost_mobius", from::jwildfire, (re_a, 1), (re_b, 0), (re_c, 0), (re_d, 1), (im_a, 0), (im_b, 0),
                   (im_c, 0), (im_d, 0));
    KILN_TRAITS(trait::wraps);
    Vec2<Real> a{re_a, im_a}, b{re_b, im_b}, c{re_c, im_c}, d{re_d, im_d};

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        if (weight == 0) return;
        const Vec2<Real> p = state.input_of(stage).xy;
        if (stage == Stage::post)
            state.write(stage, weight * over(a * p + b, c * p + d, Real(tiny)));
        else
            state.write(stage, over(d * p - b, a - c * p, Real(tiny)) / weight);
    }
};

/// The frame turns circles about the origin into regular polygons, or with `reverse` polygons into circles.
template <class Real> struct PrepostCirclize {
    KILN_VARIATION("prepost_circlize", from::jwildfire, (sides, 4, .name = "n", .limits = integers(3, 50)),
                   (rotation, 45), (reverse, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::wraps);
    Real sector = tau / sides, inradius = cos(sector / 2), first_corner = radians(rotation);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real polygon_radius = inradius / cos(mod(argument(p) - first_corner, sector) - sector / 2);
        const bool to_polygon = (stage == Stage::post) == (reverse == 0);
        state.write(stage, mix(1, to_polygon ? polygon_radius : 1 / polygon_radius, weight) * p);
    }
};

} // namespace kiln::variations
