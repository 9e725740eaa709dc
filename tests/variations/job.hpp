#pragma once
// One xform's variations applied to one point, in code that the host and the GPU share.

#include "variations/all.hpp"
#include "variations/trial.hpp"

namespace kiln::test {

struct JobOperation {
    int type;
    Stage stage;
    u32 offset;
};

struct Job {
    static constexpr int max_variates = 8;
    u32 first_operation, operation_count, draws;
    double x, y, z, colour;
    int variate_count; ///< These come first, then pseudo-random ones.
    double variates[max_variates];
};

template <class Real> struct JobRandom {
    const Job& job;
    int used = 0;
    u64 state = 1;

    KILN_HD Real uniform() {
        if (used < job.variate_count) return Real(job.variates[used++]);
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return Real(u32(state >> 40)) * Real(0x1p-24);
    }
    KILN_HD bool coin() { return uniform() < Real(0.5); }
    KILN_HD Real bell() { return uniform() + uniform() + uniform() + uniform() - 2; }
};

template <class Real> KILN_HD Moments run_job(const Job& job, const JobOperation* operations, const Real* values) {
    Moments time_samples{};
    JobRandom<Real> random{job};
    XformMemory<Real> memory{};
    for (u32 draw = 0; draw < job.draws; ++draw) {
        XformState<Real> state{{Real(job.x), Real(job.y)}, Real(job.z), {0, 0}, 0, Real(job.colour), memory};
        for (u32 i = 0; i < job.operation_count; ++i) {
            const JobOperation operation = operations[job.first_operation + i];
            visit_variation<Real>(operation.type, [&]<class V>(const V*) {
                apply_variation(*reinterpret_cast<const V*>(values + operation.offset), operation.stage, state, random);
            });
        }
        memory = state.memory;
        const double x = state.sum.x, y = state.sum.y, z = state.sum_z, c = state.colour;
        const double terms[Moments::count] = {x, y, z, c, x * x, y * y, z * z, c * c, x * y};
        for (int i = 0; i < Moments::count; ++i) {
            time_samples.mean[i] += terms[i] / job.draws;
            time_samples.mean_square[i] += terms[i] * terms[i] / job.draws;
        }
    }
    return time_samples;
}

// These two exist only in builds with CUDA.
std::string why_no_device();
std::vector<Moments> run_on_gpu(std::span<const Job> jobs, std::span<const JobOperation> operations,
                                std::span<const float> values);

} // namespace kiln::test
