#pragma once
// Simplex noise in three dimensions, as in Fractorium and JWildfire.

#include "variations/formulas/common/scalar.hpp"
#include "variations/formulas/common/simplex_gradients.hpp"

namespace kiln::variations {

/// One lattice corner's share of the noise. `offset` leads from the corner to the point.
template <class Real> Real simplex_corner(Vec3<Real> corner, Vec3<Real> offset) {
    const Real closeness = 0.6 - dot(offset, offset);
    if (closeness <= 0) return 0;
    const int row = to_int(corner.xy.y), layer = to_int(corner.z), measured = simplex_row_start(row, layer);
    // In a row that was not measured, any other start gives the same texture with other blotches.
    const int start = measured >= 0 ? measured : int(1024 * wang_hash(int(u32(row) + 65599U * u32(layer))));
    const short* gradient = simplex_gradient(u32(start) + u32(to_int(corner.xy.x)));
    return simplex_gradient_unit * square(square(closeness)) *
           dot(offset, vec3<Real>(gradient[0], gradient[1], gradient[2]));
}

/// Smooth noise with a mean of 0 and a standard deviation of 0.3.
template <class Real> Real simplex_noise(Vec3<Real> p) {
    const Vec3<Real> diagonal = vec3<Real>(1, 1, 1);
    const Vec3<Real> first = each_floor(p + 0.333333 * dot(p, diagonal) * diagonal);
    const Vec3<Real> offset = p - first + 0.1666666 * dot(first, diagonal) * diagonal;
    // The path to the opposite corner steps along the axes in falling order of the offset's coordinates.
    const Real x = offset.xy.x, y = offset.xy.y, z = offset.z;
    const int x_rank = int(x < y) + int(x < z), y_rank = int(y <= x) + int(y < z), z_rank = 3 - x_rank - y_rank;
    Real sum = 0;
    for (int steps = 0; steps < 4; ++steps) {
        const Vec3<Real> path = vec3<Real>(x_rank < steps, y_rank < steps, z_rank < steps);
        sum += simplex_corner(first + path, offset - path + Real(0.1666666) * steps * diagonal);
    }
    return 32 * sum;
}

} // namespace kiln::variations
