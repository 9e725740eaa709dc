#include "variations/job.hpp"

#include <memory>
#include <stdexcept>

namespace kiln::test {
namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T> auto upload(std::span<const T> values) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, values.size_bytes() + 1));
    std::unique_ptr<T, cudaError_t (*)(void*)> owned(memory, cudaFree);
    check(cudaMemcpy(memory, values.data(), values.size_bytes(), cudaMemcpyHostToDevice));
    return owned;
}

/// A block to each job, since the jobs of a warp would take turns.
__global__ void run_jobs(const Job* jobs, const JobOperation* operations, const float* values, Moments* results) {
    results[blockIdx.x] = run_job(jobs[blockIdx.x], operations, values);
}

} // namespace

std::string why_no_device() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0 ? "" : "no GPU was found";
}

std::vector<Moments> run_on_gpu(std::span<const Job> jobs, std::span<const JobOperation> operations,
                                std::span<const float> values) {
    std::vector<Moments> results(jobs.size());
    const auto device_jobs = upload(jobs);
    const auto device_operations = upload(operations);
    const auto device_values = upload(values);
    const auto device_results = upload<Moments>(results);
    const void* pointers[] = {device_jobs.get(), device_operations.get(), device_values.get(), device_results.get()};
    void* arguments[] = {&pointers[0], &pointers[1], &pointers[2], &pointers[3]};
    check(cudaLaunchKernel(run_jobs, u32(jobs.size()), 1, arguments));
    check(cudaMemcpy(results.data(), device_results.get(), results.size() * sizeof(Moments), cudaMemcpyDeviceToHost));
    return results;
}

} // namespace kiln::test
