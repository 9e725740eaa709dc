#pragma once
// The variations w, x and z. Like y, they move the point by a sum of four outlines around the origin.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/polygons.hpp"

namespace kiln::variations {

/// Turns the inside of the outline, and stretches it to fill the outline again.
template <class Real> struct ShapeRotation {
    KILN_VARIATION("w", from::both, (rotation, 0, .name = "angle", .kind = Kind::angle), KILN_SHAPE_SUM_PARAMETERS);
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_names = {"faber_w"});
    Context<Real> context;
    ShapeSum<Real> outline{KILN_SHAPE_SUM_MEMBERS};
    Real turn = context.jwildfire() ? rotation : wrapped(rotation, -pi, pi);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = argument(p), rim = outline(angle);
        if (!(length(p) <= rim)) return weight * p;
        Real turned = angle + turn;
        if (abs(turned) > pi) turned -= sign(turned) * tau;
        return from_polar(weight * length(p) * outline(turned) / rim, turned);
    }
};

/// Opens a hole in the shape of the outline, and keeps areas.
template <class Real> struct ShapeHole {
    KILN_VARIATION("x", from::both, KILN_SHAPE_SUM_PARAMETERS);
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_names = {"faber_x"});
    Context<Real> context;
    ShapeSum<Real> outline{KILN_SHAPE_SUM_MEMBERS};

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * sqrt(norm(p) + square(outline(argument(p)))) * polar_unit(p);
    }
};

/// Opens a hole in the shape of the outline, and keeps lengths along each ray.
template <class Real> struct ShapeOffset {
    KILN_VARIATION("z", from::both, KILN_SHAPE_SUM_PARAMETERS);
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    ShapeSum<Real> outline{KILN_SHAPE_SUM_MEMBERS};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * (length(p) + outline(argument(p))) * polar_unit(p); }
};

} // namespace kiln::variations
