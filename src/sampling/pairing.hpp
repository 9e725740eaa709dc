#pragma once
// Deciding whether a flame's orbits run in pairs (see kernel/pair.hpp). Pairs never bias a picture, but lanes that
// share their choices can land on one pixel together, and that adds noise.

#include "sampling/plan.hpp"

namespace kiln {

/// Pairs a still's orbits if `pairing` says so. The automatic choice depends on the flame and the picture's size, and
/// not on the seed or the quality, so that a render can be extended.
void choose_pairing(SamplePlan& plan, Pairing pairing);

/// The share by which pairing would raise the variance of the picture's noise, from a trial of a few thousand
/// steps. The plan must not be paired yet.
double added_variance(const SamplePlan& plan);

} // namespace kiln
