#pragma once
// The variations as functions of one point, for the reference back end and for probes of a flame on the host.

#include "sampling/kernel/random.hpp"
#include "variations/kernel/formula.hpp"

namespace kiln {

/// `values` holds the members of the variation's struct.
template <class Variation, class Real>
void apply_scalar(const Real* values, Stage stage, XformState<Real>& state, Random<Real>& random) {
    const Variation variation = *reinterpret_cast<const Variation*>(values);
    apply_variation(variation, stage, state, random);
}

struct ScalarVariation {
    void (*in_float)(const float*, Stage, XformState<float>&, Random<float>&);
    void (*in_double)(const double*, Stage, XformState<double>&, Random<double>&);
};

/// CMake generates this table, indexed by VariationType::id.
extern const ScalarVariation* const scalar_variations[];

/// Runs any variation on the host. This is the Interpreter's usual way to reach the formulas.
struct HostVariations {
    template <class Real>
    static void apply(u32 id, const Real* values, Stage stage, XformState<Real>& state, Random<Real>& random) {
        if constexpr (sizeof(Real) == sizeof(float))
            scalar_variations[id]->in_float(values, stage, state, random);
        else
            scalar_variations[id]->in_double(values, stage, state, random);
    }
};

} // namespace kiln
