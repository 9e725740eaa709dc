#pragma once
// One xform's variations applied to one point, in code that the host compiler and NVRTC both read.

#include "variations/kernel/formula.hpp"

namespace kiln::test {

/// Averages over a trial's draws of x, y, z, colour, their squares, and x y.
struct Moments {
    static constexpr int count = 9;
    double mean[count], mean_square[count];
};

struct TrialOperation {
    int type;
    Stage stage;
    u32 offset;
};

/// A Trial as plain data.
struct FlatTrial {
    static constexpr int max_variates = 8;
    u32 first_operation, operation_count, draws;
    double x, y, z, colour;
    int variate_count; ///< This many variates are drawn from `variates`, and pseudo-random ones after them.
    double variates[max_variates];
};

/// The argument of the GPU's kernel, which runs one trial in each block.
struct TrialArguments {
    const FlatTrial* trials;
    const TrialOperation* operations;
    const float* values;
    Moments* results;
};

template <class Real> struct TrialRandom {
    const FlatTrial& trial;
    int used = 0;
    u64 state = 1;

    KILN_HD Real uniform() {
        if (used < trial.variate_count) return Real(trial.variates[used++]);
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return Real(u32(state >> 40)) * Real(0x1p-24);
    }
    KILN_HD bool coin() { return uniform() < Real(0.5); }
    KILN_HD Real bell() { return uniform() + uniform() + uniform() + uniform() - 2; }
};

template <class Variation, class Real>
KILN_HD_OUTLINED void apply_in_trial(const Real* values, Stage stage, XformState<Real>& state,
                                     TrialRandom<Real>& random) {
    apply_variation(*reinterpret_cast<const Variation*>(values), stage, state, random);
}

/// `Variations::apply(id, values, stage, state, random)` calls apply_in_trial() for the variation of that id.
template <class Variations, class Real>
KILN_HD Moments run_trial(const FlatTrial& trial, const TrialOperation* operations, const Real* values) {
    Moments moments{};
    TrialRandom<Real> random{trial};
    XformMemory<Real> memory{};
    for (u32 draw = 0; draw < trial.draws; ++draw) {
        XformState<Real> state{{Real(trial.x), Real(trial.y)}, Real(trial.z), {0, 0}, 0, Real(trial.colour), memory};
        for (u32 i = 0; i < trial.operation_count; ++i) {
            const TrialOperation operation = operations[trial.first_operation + i];
            Variations::apply(operation.type, values + operation.offset, operation.stage, state, random);
        }
        memory = state.memory;
        const double x = state.sum.x, y = state.sum.y, z = state.sum_z, c = state.colour;
        const double terms[Moments::count] = {x, y, z, c, x * x, y * y, z * z, c * c, x * y};
        for (int i = 0; i < Moments::count; ++i) {
            moments.mean[i] += terms[i] / trial.draws;
            moments.mean_square[i] += terms[i] * terms[i] / trial.draws;
        }
    }
    return moments;
}

} // namespace kiln::test
