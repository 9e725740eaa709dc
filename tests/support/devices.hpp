#pragma once
// One test body for every back end.

#include "backends/cpu/device.hpp"
#include "backends/cuda/gpu.hpp"

#include <gtest/gtest.h>

#define SKIP_WITHOUT_GPU()                                                                                             \
    if (const std::string no_gpu = kiln::cuda::why_no_gpu(); !no_gpu.empty()) GTEST_SKIP() << no_gpu

namespace kiln::test {

/// Instantiate with ON_EVERY_BACKEND.
class BackendTest : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (on_gpu()) {
            SKIP_WITHOUT_GPU();
            device_ = cuda::open_gpu();
        } else {
            device_ = GetParam() == "cpu" ? cpu::open_cpu(3) : cpu::open_reference(3);
        }
    }

    static bool on_gpu() { return GetParam() == "gpu"; }
    Device& device() { return *device_; }

private:
    std::unique_ptr<Device> device_;
};

} // namespace kiln::test

#define ON_EVERY_BACKEND(Suite)                                                                                        \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("reference", "cpu", "gpu"),                                      \
                             [](const auto& test) { return test.param; })
