// The GPU as a desktop has it: shared with a display and other programs, and perhaps newer than the toolkit.

#include "backends/cuda/launch_sizer.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/post_processor.hpp"
#include "backends/cuda/resources.hpp"
#include "render/cpu_fallback.hpp"
#include "render/devices.hpp"
#include "render/job.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"
#include "util/stopwatch.hpp"
#include "variations/catalog.hpp"

#include <gmock/gmock.h>

#include <ctime>
#include <future>

namespace kiln::test {
namespace {
using testing::HasSubstr;

/// The seconds of each of 30 launches on a card whose launches take `fixed` seconds and `per_step` for each step.
std::vector<double> launch_times(double fixed, double per_step) {
    cuda::LaunchSizer sizer;
    std::vector<double> times;
    for (int launch = 0; launch < 30; ++launch)
        sizer.note(sizer.steps(), times.emplace_back(fixed + per_step * double(sizer.steps())));
    return times;
}

TEST(LaunchSizer, KeepsLaunchesShortOnAnyCardAndFillsThem) {
    for (const double per_step : {1e-5, 1e-4, 1e-3, 1e-2, 0.1}) {
        const std::vector<double> times = launch_times(2e-5, per_step);
        EXPECT_THAT(times, testing::Each(testing::Lt(0.41))) << per_step;
        EXPECT_GT(times[5], 0.03) << per_step;
    }
}

TEST(LaunchSizer, DoesNotShrinkToNothingOnABusyGpu) {
    const double waiting = 0.1;
    EXPECT_GT(launch_times(waiting, 1e-4).back(), 2 * waiting);
}

TEST(LaunchSizer, TrustsAShortLaunchOnlySoFarAndShrinksAtOnce) {
    cuda::LaunchSizer sizer;
    sizer.note(1, 1e-6);
    EXPECT_EQ(sizer.steps(), 16);
    sizer.note(16, 0.2);
    EXPECT_EQ(sizer.steps(), 4);
}

TEST(NvrtcAge, IsNamedWhenTheCardIsNewer) {
    EXPECT_EQ(cuda::why_no_nvrtc(86), "");
    EXPECT_THAT(cuda::why_no_nvrtc(990), HasSubstr("too old for this card (sm_990)"));
}

class DesktopGpu : public testing::Test {
    void SetUp() override { SKIP_WITHOUT_GPU(); }
};

TEST_F(DesktopGpu, AFailedCompileGivesTheGeneralKernelsPictureAndOneWarning) {
    const auto newer = cuda::open_gpu({.architecture = 990});
    std::vector<std::string> warnings;
    newer->on_warning([&](const Warning& warning) { warnings.push_back(warning.message); });
    for (const Flame& flame : {gasket(), busy()}) {
        const auto plan = plan_of(flame, 1'000'000);
        const Rendered general = accumulate(*newer, plan, {.specialise = Specialise::always});
        EXPECT_FALSE(general.statistics.specialised);
        EXPECT_TRUE(general.histogram == accumulate(*cuda::open_gpu(), plan).histogram);
    }
    EXPECT_THAT(warnings, testing::ElementsAre(testing::AllOf(HasSubstr("sm_990"), HasSubstr("slower"))));
    const auto in_double = plan_of(gasket(), 1000, {.precision = Precision::float64});
    EXPECT_NE(newer->why_unsupported(*in_double), "");
    EXPECT_EQ(cuda::open_gpu()->why_unsupported(*in_double), "");
}

TEST_F(DesktopGpu, DoublePrecisionGoesToTheCpuWithoutACompiler) {
    const auto plan = plan_of(busy(), 1'000'000, {.precision = Precision::float64});
    const auto device = with_cpu_fallback(cuda::open_gpu({.architecture = 990}));
    EXPECT_TRUE(accumulate(*device, plan).histogram == accumulate(*cpu::open_cpu(0), plan).histogram);
}

TEST_F(DesktopGpu, WideFiltersInManyLaunchesGiveTheSamePixels) {
    Flame flame = enlarged(gasket(R"(estimator_radius="100" filter="60" supersample="2")"), 1600, 1200);
    flame.sampling.quality = 0.01;
    const auto gpu = cuda::open_gpu();
    const auto builder = gpu->make_histogram_builder();
    builder->start(make_job(flame, {}).plan, {});
    builder->advance(~0ULL >> 8);
    const u64 iterations = builder->flush().iterations;
    const auto picture = [&](std::size_t chunk_cells) {
        const auto post_processor = cuda::make_post_processor(chunk_cells);
        post_processor->filter(builder->totals(), post_process_settings(flame, Look::flam3).filter, 0, iterations);
        return post_processor->tone_map(post_process_settings(flame, Look::flam3).tone, false, Depth::eight).rgba;
    };
    // Launches start anew in each band, so bands of another size cut the work elsewhere.
    const auto whole = picture(std::size_t(1) << 26);
    EXPECT_TRUE(whole == picture(std::size_t(1) << 20));
    EXPECT_GT(whole[4 * (1100 * 1600 + 50) + 1], 0);
}

TEST_F(DesktopGpu, AFullCardLeavesTheRenderToTheCpu) {
    ASSERT_EQ(open_device().device->backend(), Backend::cuda);
    const auto taken = cuda::allocate_device(cuda::free_gpu_bytes() - (100 << 20), "another program's memory");
    const OpenedDevice opened = open_device();
    EXPECT_EQ(opened.device->backend(), Backend::cpu);
    EXPECT_THAT(opened.notice, testing::AllOf(HasSubstr("MiB free"), HasSubstr("close other programs")));
    EXPECT_THROW(open_device({Backend::cuda}), Error);
}

TEST_F(DesktopGpu, ASlowFlameLetsOtherWorkInAndLeavesTheCoreIdle) {
    const auto gpu = cuda::open_gpu();
    Flame flame = gasket();
    flame.sampling.orbit_length = 1000;
    for (Xform& xform : flame.first_layer().xforms)
        xform.variations.resize(1000, {find_variation("spherical"), Stage::regular, 1e-6});
    const auto slow = plan_of(flame, 800'000'000);
    const auto other = gpu->make_histogram_builder();
    other->start(plan_of(gasket(), 1), {.specialise = Specialise::never});

    const Stopwatch wall;
    const std::clock_t cpu_before = std::clock();
    auto render = std::async(std::launch::async, [&] { accumulate(*gpu, slow, {.specialise = Specialise::never}); });
    // A launch fills every multiprocessor, so other work waits for its end, as the desktop's would.
    double longest_wait = 0;
    while (render.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
        const Stopwatch waiting;
        other->flush();
        longest_wait = std::max(longest_wait, waiting.seconds());
    }
    render.get();
    const double cpu_seconds = double(std::clock() - cpu_before) / CLOCKS_PER_SEC;
    RecordProperty("figures",
                   fmt::format("{} s, CPU {} s, longest wait {} s", wall.seconds(), cpu_seconds, longest_wait));
    ASSERT_GT(wall.seconds(), 2) << "the flame is too quick to show anything";
    EXPECT_LT(longest_wait, 1);
    EXPECT_LT(cpu_seconds, wall.seconds() / 2);
}

} // namespace
} // namespace kiln::test
