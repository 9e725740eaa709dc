#pragma once
// An affine map as the triangle that artists drag. As in Apophysis, its Y arm points up the picture, where the plane's
// y points down.

#include "flame/editing/affines.hpp"
#include "flame/flame.hpp"
#include "variations/kernel/geometry.hpp"

#include <optional>

namespace kiln::editing {

using Point = Vec2<double>;

/// The corners of an affine map's triangle, in the flame's plane.
struct Triangle {
    Point o, x, y;
};

Triangle triangle_of(const Affine<double>& affine);

/// The same map in coordinates whose y points up, as Apophysis shows it. Applying this twice gives the original.
Affine<double> with_y_up(const Affine<double>& affine);

/// The map whose whole triangle has been put through `change`, with `pivot` as that change's origin.
Affine<double> transformed(const Affine<double>& affine, const Affine<double>& change, Point pivot);

/// One of an xform's affines. Only JWildfire has those of the planes yz and zx.
struct AffineSlot {
    enum class Plane { xy, yz, zx };

    bool post = false;
    Plane plane = Plane::xy;

    template <class AnyXform> auto& of(AnyXform& xform) const {
        auto& depth = post ? xform.post3d : xform.affine3d;
        return plane == Plane::yz ? depth.yz : plane == Plane::zx ? depth.xz : post ? xform.post : xform.affine;
    }
};

/// The part of a triangle that is dragged.
enum class Grip {
    body,  ///< The inside or the corner O, which moves the triangle.
    x,     ///< The corner X, which moves alone.
    y,     ///< The corner Y, which moves alone.
    arm,   ///< A side from O, which rotates the triangle.
    base,  ///< The side from X to Y, which scales the triangle.
    whole, ///< Rotates and scales the triangle at once.
};

struct Hit {
    Grip grip;
    int rank; ///< Where triangles overlap, the lowest wins: corners, then sides, then insides.
};

/// The part of the triangle that is within `reach` of a point, if any.
std::optional<Hit> hit(const Triangle& triangle, Point point, double reach);

inline constexpr double snap_length = 0.05, snap_degrees = 15;

/// The map that results when a part of its triangle is dragged from `from` to `to`.
Affine<double> dragged(const Affine<double>& affine, Grip grip, Point from, Point to, bool snap);

} // namespace kiln::editing
