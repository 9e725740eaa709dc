#pragma once
// The table through which trials on the host reach the formulas.

#include "variations/trial_kernel.hpp"

namespace kiln::test {

struct TrialVariation {
    void (*in_float)(const float*, Stage, XformState<float>&, TrialRandom<float>&, Storage<float>);
    void (*in_double)(const double*, Stage, XformState<double>&, TrialRandom<double>&, Storage<double>);
};

/// CMake generates this table, indexed by VariationType::id.
extern const TrialVariation* const trial_variations[];

struct HostTrialVariations {
    static void apply(u32 id, const float* values, auto&&... rest) { trial_variations[id]->in_float(values, rest...); }
    static void apply(u32 id, const double* values, auto&&... rest) {
        trial_variations[id]->in_double(values, rest...);
    }
};

} // namespace kiln::test
