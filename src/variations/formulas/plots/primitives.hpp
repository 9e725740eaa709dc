#pragma once
// Simple solids and plane figures.

#include "variations/formulas/common/pick.hpp"

namespace kiln::variations {

/// The shapes are a disc, a sphere, a cube, a square, a triangle, a pyramid and a torus. Any other number is the
/// sphere.
template <class Real> struct PrimitivesWf {
    KILN_VARIATION("primitives_wf", from::jwildfire, (shape, 1, .kind = Kind::mode, .limits = integers()), (a, 1),
                   (b, 1), (filled, 0, .limits = integers(0, 1)));
    Context<Real> context;
    Real kappa = context.preserves_z() ? weight : 0;

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const bool on_skin = filled == 0 || random.uniform() < 0.05;
        const Real depth = on_skin ? 1 : random.uniform(), side = random_sign(random);
        const auto [u, v] = random_pair(random);
        const Real s = u - 0.5, t = v - 0.5, face = on_skin ? side / 2 : depth - 0.5, z = kappa * p.z;
        // The triangle and the pyramid's sides use the variates under the diagonal, and give 0 for the others.
        const Real shown = u + v < 1 ? 1 : 0, across = side * u / 2;
        switch (to_int(shape)) {
        case 0: return {from_polar(weight * depth, tau * u), z};
        case 2:
            return weight *
                   pick_at_random(random, vec3<Real>(face, s, t), vec3<Real>(s, face, t), vec3<Real>(s, t, face));
        case 3:
            if (filled == 1 && random.coin()) return {weight * Vec2<Real>{s, t}, z};
            return {weight * (random.coin() ? Vec2<Real>{face, t} : Vec2<Real>{s, face}), z};
        case 4: return {shown * Vec2<Real>{2 * across, -v}, z};
        case 5: {
            const Vec2<Real> base = random_pair(random);
            const Real out = (1 - v) / 2, height = (1 - sqrt(3) * v) / 2;
            return shown * weight *
                   pick_at_random(random, vec3<Real>(base.x - 0.5, 0.5, base.y - 0.5), vec3<Real>(-out, height, across),
                                  vec3<Real>(out, height, across), vec3<Real>(across, height, -out),
                                  vec3<Real>(across, height, out));
        }
        case 6: {
            const Vec2<Real> tube = from_polar(a * depth, tau * u), around = from_polar(tube.y + 2 * b, tau * v);
            return weight * vec3<Real>(around.y, tube.x, around.x);
        }
        default: return weight * depth * Vec3<Real>{from_polar(sin(tau * u), tau * v), cos(tau * u)};
        }
    }
};

} // namespace kiln::variations
