#pragma once
// Steps that make an xform's result symmetric, by sending each point to one of its copies at random.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Reflects in a plane across one axis. The weight pulls the two halves apart, and `rotation` tilts them.
template <class Real> struct PostAxisSymmetryWf {
    KILN_VARIATION("post_axis_symmetry_wf", from::jwildfire, (axis, 0, .kind = Kind::mode, .limits = integers(0, 2)),
                   (centre_x, 0.25), (centre_y, 0.5), (centre_z, 0.5), (rotation, 30), (x1colorshift, 0),
                   (y1colorshift, 0), (z1colorshift, 0), (x2colorshift, 0), (y2colorshift, 0), (z2colorshift, 0));
    KILN_TRAITS(trait::post_only | trait::reads_z | trait::writes_colour);
    Vec2<Real> centre{centre_x, axis == 2 ? centre_z : centre_y}, tilt = cis(radians(rotation));
    // JWildfire puts tilted halves back at centre_y even on the z axis, and drops y2colorshift if they are not tilted.
    Vec2<Real> new_centre = rotation == 0 ? centre : Vec2<Real>{centre_x, centre_y};
    Real plain_colour_shift = axis == 0 ? x1colorshift : axis == 1 ? y1colorshift : z1colorshift;
    Real mirrored_colour_shift = axis == 0 ? x2colorshift : axis == 2 ? z2colorshift : rotation == 0 ? 0 : y2colorshift;

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        if (weight == 0) return;
        const Vec3<Real> p = state.input_of(stage);
        const bool mirrored = random.coin(), in_depth = axis == 2;
        Vec2<Real> offset = Vec2<Real>{p.xy.x, in_depth ? p.z : p.xy.y} - centre;
        if (axis == 0)
            offset.x = negate_if(mirrored, offset.x + weight / 2);
        else
            offset.y = negate_if(mirrored, offset.y + weight / 2);
        const Vec2<Real> moved = offset * (mirrored ? tilt : conjugate(tilt)) + new_centre;
        state.colour = fmod(state.colour + (mirrored ? mirrored_colour_shift : plain_colour_shift), 1);
        state.write(stage, in_depth ? vec3<Real>(moved.x, p.xy.y, moved.y) : Vec3<Real>{moved, p.z});
    }
};

/// Turns the point about a centre by a random multiple of a turn divided by `order`.
template <class Real> struct PostPointSymmetryWf {
    KILN_VARIATION("post_point_symmetry_wf", from::jwildfire, (centre_x, 0.25), (centre_y, 0.5),
                   (order, 3, .limits = integers(1)), (colorshift, 0));
    KILN_TRAITS(trait::post_only | trait::writes_colour);
    Vec2<Real> centre{centre_x, centre_y};
    Real step = -tau / order;

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Real copy = trunc(order * random.uniform());
        state.colour = fmod(state.colour + copy * colorshift, 1);
        state.write(stage, centre + (state.input_of(stage).xy - centre) * from_polar(weight, copy * step));
    }
};

/// Reflects half of the points across each of the chosen axes.
template <class Real> struct PostMirrorWf {
    KILN_VARIATION("post_mirror_wf", from::jwildfire, (xaxis, 1, .kind = Kind::toggle, .limits = integers()),
                   (yaxis, 0, .kind = Kind::toggle, .limits = integers()),
                   (zaxis, 0, .kind = Kind::toggle, .limits = integers()), (xshift, 0), (yshift, 0), (zshift, 0),
                   (xscale, 1), (yscale, 1), (xcolorshift, 0), (ycolorshift, 0), (zcolorshift, 0));
    KILN_TRAITS(trait::post_only | trait::writes_colour);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        if (weight == 0) return;
        Vec3<Real> p = state.input_of(stage);
        if (xaxis > 0 && random.coin()) {
            p.xy = {-xscale * (p.xy.x + xshift), yscale * p.xy.y};
            state.colour = fmod(state.colour + xcolorshift, 1);
        }
        if (yaxis > 0 && random.coin()) {
            p.xy = {xscale * p.xy.x, -yscale * (p.xy.y + yshift)};
            state.colour = fmod(state.colour + ycolorshift, 1);
        }
        if (zaxis > 0 && random.coin()) {
            p.z = -(p.z + zshift);
            state.colour = fmod(state.colour + zcolorshift, 1);
        }
        state.write(stage, p);
    }
};

} // namespace kiln::variations
