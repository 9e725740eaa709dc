#pragma once
// The variations as functions of one point, for the reference back end and for probes of a flame on the host.
//
// Those outside formulas/core are compiled for the host only once, in double precision, which keeps the build short.
// Code that works in single precision reaches them through apply_in_double().

#include "sampling/kernel/random.hpp"
#include "variations/kernel/formula.hpp"

namespace kiln {

struct ScalarVariation {
    template <class Real>
    using Function = void (*)(const Real* values, Stage, XformState<Real>&, Random<Real>&, Storage<Real>);

    Function<float> in_float; ///< Null outside formulas/core.
    Function<double> in_double;
    u32 value_count, memory_size;
};

template <template <class> class Variation, class Real>
void apply_scalar(const Real* values, Stage stage, XformState<Real>& state, Random<Real>& random,
                  Storage<Real> storage) {
    AsWritten<Variation>::apply(values, stage, state, random, storage);
}

template <template <class> class Variation>
constexpr ScalarVariation scalar_variation(ScalarVariation::Function<float> in_float) {
    return {in_float, apply_scalar<Variation, double>, sizeof(Variation<double>) / sizeof(double),
            memory_size_of<Variation<double>>()};
}

/// CMake generates this table, indexed by VariationType::id.
extern const ScalarVariation* const scalar_variations[];

/// Some walkers in single precision. Each word of a struct is an array with one entry for each walker.
struct FloatWalkers {
    u32 count;
    float* state; ///< An XformState.
    Storage<float> storage;
    u32* stream; ///< A Stream.
    bool use_box_muller;
};

/// Runs a variation in double precision on each of the walkers. `values` holds the members of its struct.
void apply_in_double(u32 id, const double* values, Stage stage, const FloatWalkers& walkers);

/// Runs any variation on the host. This is the Interpreter's usual way to reach the formulas.
struct HostVariations {
    static void apply(const Operation& operation, const float* values, XformState<float>& state, Random<float>& random,
                      Storage<float> storage);
    static void apply(const Operation& operation, const double* values, XformState<double>& state,
                      Random<double>& random, Storage<double> storage);
};

} // namespace kiln
