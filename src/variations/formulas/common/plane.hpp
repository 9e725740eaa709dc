#pragma once
// Small terms that Fractorium's variations share with their relatives in JWildfire.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Fractorium reads some parameters this way: a magnitude below a millionth becomes the epsilon of a double.
template <class Real> Real epsilon_if_small(Real x) { return abs(x) < 1e-6 ? copysign(Real(0x1p-52), x) : x; }

/// The inversion in the unit circle. It leaves the origin where it is.
template <class Real> Vec2<Real> unit_inversion(Vec2<Real> p) { return p / nonzero(norm(p)); }
/// The unit vector toward p, or 0 at the origin.
template <class Real> Vec2<Real> radial_unit(Vec2<Real> p) { return p / nonzero(length(p)); }
/// The unit vector at p's polar angle, which at the origin is 0.
template <class Real> Vec2<Real> polar_unit(Vec2<Real> p) { return norm(p) == 0 ? Vec2<Real>{1, 0} : p / length(p); }
template <class Real> Vec2<Real> turned_by(Vec2<Real> p, Same<Real> angle) { return p * cis(angle); }
/// The signed area of the parallelogram on a and b.
template <class Real> Real perp_dot(Vec2<Real> a, Vec2<Real> b) { return a.x * b.y - a.y * b.x; }

/// An exponential variate with a random sign.
template <class Random> auto laplace_variate(Random& random) {
    const int side = random_sign(random);
    return side * log(1 - random.uniform());
}

/// Like sine_hash(), but from -1 to 1.
inline double signed_sine_hash(double x) { return fmod(43758.5453 * sin(x), 1.0); }
/// A number from 0 to 1 that is fixed for a place. Rounding an argument to a float would give another pattern.
inline double cell_hash(double x, double y, double seed) { return sine_hash(12.9898 * x + 78.233 * y + seed); }

/// Writes the value of a variation that adds to the sum in Fractorium, and overwrites the sum's x and y in JWildfire.
template <class Real>
void write_over_in_jwildfire(Context<Real> context, Stage stage, XformState<Real>& state, Vec2<Real> value) {
    if (context.jwildfire() && stage == Stage::regular) state.sum = origin<Real>();
    state.write(stage, value);
}

} // namespace kiln::variations
