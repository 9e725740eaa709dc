#pragma once
// One xform's variations applied to one point, in code that the host compiler and NVRTC both read.

#include "variations/kernel/formula.hpp"

namespace kiln::test {

/// Averages over a trial's draws of x, y, z, colour, their squares, x y, the flags `hidden` and `has_rgb`, and red,
/// green and blue.
struct Moments {
    static constexpr int count = 14;
    double mean[count], mean_square[count];
};

/// What a trial does with its draws.
enum class Summary : u8 {
    means,
    means_of_arctangents, ///< Takes the arctangents of x, y and z first, which tames long tails.
    last_draw             ///< Reports the last draw alone. Every variate is 0.
};

/// A Trial, or a share of its draws, as plain data.
struct FlatTrial {
    static constexpr int max_variates = 8;
    u32 first_operation, operation_count, draws, seed;
    Summary summary;
    double x, y, z, colour;
    int variate_count; ///< This many variates are drawn from `variates`, and pseudo-random ones after them.
    double variates[max_variates];
};

/// What all the trials of a run share. An Operation's offset counts from the start of `values`.
template <class Real> struct TrialTables {
    const Operation* operations;
    const Real* values;
    const Table* tables;
};

/// The argument of the GPU's kernel, which runs one trial in each block.
struct TrialArguments {
    const FlatTrial* trials;
    TrialTables<float> tables;
    Moments* results;
};

template <class Real> struct TrialRandom {
    const FlatTrial& trial;
    int used = 0;
    u64 state = 1 + trial.seed * 0x9e3779b97f4a7c15ULL;

    KILN_HD Real uniform() {
        if (used < trial.variate_count) return Real(trial.variates[used++]);
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return trial.summary == Summary::last_draw ? 0 : Real(u32(state >> 40)) * Real(0x1p-24);
    }
    KILN_HD bool coin() { return uniform() < Real(0.5); }
    KILN_HD Real bell() { return uniform() + uniform() + uniform() + uniform() - 2; }
};

template <class Runner, class Real>
KILN_HD_OUTLINED void apply_in_trial(const Real* values, Stage stage, XformState<Real>& state,
                                     TrialRandom<Real>& random, Storage<Real> storage) {
    Runner::apply(values, stage, state, random, storage);
}

/// `Variations::apply(id, values, stage, state, random, storage)` calls apply_in_trial() for the variation of that id.
template <class Variations, class Real> KILN_HD Moments run_trial(const FlatTrial& trial, TrialTables<Real> tables) {
    Moments moments{};
    TrialRandom<Real> random{trial};
    Real memory[max_memory_size] = {};
    for (u32 draw = 0; draw < trial.draws; ++draw) {
        XformState<Real> state{{Real(trial.x), Real(trial.y)}, Real(trial.z), {0, 0}, 0, Real(trial.colour)};
        for (u32 i = 0; i < trial.operation_count; ++i) {
            const Operation operation = tables.operations[trial.first_operation + i];
            run_placed(operation.placement, state, [&](XformState<Real>& placed) {
                Variations::apply(operation.type, tables.values + operation.offset, operation.placement.form, placed,
                                  random, operation.share_of(Storage<Real>{memory, tables.tables}));
            });
        }
        if (trial.summary == Summary::last_draw && draw + 1 != trial.draws) continue;
        const auto tamed = [&](double t) { return trial.summary == Summary::means_of_arctangents ? ::atan(t) : t; };
        const double x = tamed(state.sum.x), y = tamed(state.sum.y), z = tamed(state.sum_z), c = state.colour;
        const double terms[Moments::count] = {x,
                                              y,
                                              z,
                                              c,
                                              x * x,
                                              y * y,
                                              z * z,
                                              c * c,
                                              x * y,
                                              state.hidden,
                                              state.has_rgb,
                                              state.rgb.xy.x,
                                              state.rgb.xy.y,
                                              state.rgb.z};
        const double share = trial.summary == Summary::last_draw ? 1 : 1.0 / trial.draws;
        for (int i = 0; i < Moments::count; ++i) {
            moments.mean[i] += share * terms[i];
            moments.mean_square[i] += share * terms[i] * terms[i];
        }
    }
    return moments;
}

} // namespace kiln::test
