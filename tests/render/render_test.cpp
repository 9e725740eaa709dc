#include "backends/cpu/device.hpp"
#include "backends/cuda/gpu.hpp"
#include "flame/io/read.hpp"
#include "render/devices.hpp"
#include "render/examples.hpp"
#include "render/measure.hpp"
#include "support/gasket.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

namespace kiln::test {
namespace {

Flame gasket(const std::string& settings = "") { return FlameFile::parse(gasket_xml(settings), "gasket").flame(0); }

class EveryDevice : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (GetParam() == Backend::cuda && !cuda::why_no_gpu().empty()) GTEST_SKIP() << cuda::why_no_gpu();
        device_ = open_device({GetParam(), 2}).device;
    }

    Device& device() { return *device_; }

private:
    std::unique_ptr<Device> device_;
};

TEST_P(EveryDevice, PassesShareTheSamplesAndProgressRunsToOne) {
    Renderer renderer(device());
    std::vector<double> fractions;
    const auto record = [&](double fraction) { fractions.push_back(fraction); };
    const Picture picture = renderer.render(gasket(R"(passes="3" estimator_radius="0")"), {}, record).value();
    EXPECT_EQ(picture.statistics().iterations, 48U * 32 * 60);
    EXPECT_EQ(picture.statistics().deposits, picture.statistics().iterations);
    EXPECT_EQ(picture.statistics().lost, 0U);
    ASSERT_GE(fractions.size(), 3U);
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_EQ(fractions.back(), 1);

    const Image one_pass = renderer.render(gasket(R"(estimator_radius="0")")).value().image();
    const Image dark{48, 32, std::vector<u8>(one_pass.rgba.size())};
    EXPECT_NEAR(picture_error(picture.image(), dark).rms / picture_error(one_pass, dark).rms, 1, 0.1);
}

TEST_P(EveryDevice, ARendererKeepsNothingOfEarlierOrStoppedRenders) {
    Renderer renderer(device());
    const Image first = renderer.render(gasket()).value().image();
    std::stop_source stop;
    const auto cancel = [&](double) { stop.request_stop(); };
    EXPECT_FALSE(
        renderer.render(gasket(R"(size="90 70" supersample="2" quality="1e9")"), {}, cancel, stop.get_token()));
    EXPECT_EQ(renderer.render(gasket()).value().image().rgba, first.rgba);
    EXPECT_NE(renderer.render(gasket(), {.seed = 1}).value().image().rgba, first.rgba);
}

TEST_P(EveryDevice, ProgressiveRendersKeepInStepAndChangeToneWithoutSampling) {
    const RenderJob job = make_job(gasket(), {.quality = 1e6, .mode = Mode::packed});
    ProgressiveRender leader(device()), follower(device());
    leader.start(job);
    follower.start(job, job.grid(), 0, {}, {.mode = Mode::tiled});
    while (leader.statistics().deposits == 0) follower.advance_by(leader.advance(0.005, true));
    follower.flush();
    EXPECT_FALSE(leader.finished());
    EXPECT_TRUE(leader.histogram() == follower.histogram());

    const PostProcessSettings darker = make_job(gasket(R"(brightness="0.1")"), {}).post_process;
    leader.filter();
    const Image before = leader.image();
    leader.set_post_process(darker);
    follower.set_post_process(darker);
    follower.filter();
    EXPECT_NE(leader.image().rgba, before.rgba);
    EXPECT_EQ(leader.image().rgba, follower.image().rgba);
}

TEST_P(EveryDevice, MeasuringLeavesTheHistogramOfOneRun) {
    ProgressiveRender render(device());
    const Measurement measured = measure(render, make_job(gasket(), {}), Mode::packed, 3);
    EXPECT_EQ(measured.statistics.mode, Mode::packed);
    EXPECT_DOUBLE_EQ(measured.rate().lowest * measured.seconds.highest, 48 * 32 * 60);
    render.filter();
    EXPECT_EQ(render.image().rgba, Renderer(device()).render(gasket()).value().image().rgba);
}

TEST_P(EveryDevice, NoiseIsThatOfIndependentOrbits) {
    Renderer renderer(device());
    const RenderJob job = make_job(gasket(R"(quality="2" brightness="1")"), {.width = 480});
    ASSERT_TRUE(job.plan->structure.is_paired);
    const Noise noise = measure_noise(renderer, job);
    EXPECT_GT(noise.reference_error, 0.1);
    EXPECT_NEAR(noise.ratio(), 1, 0.05);
}

INSTANTIATE_TEST_SUITE_P(On, EveryDevice, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(Measure, Averages) {
    const Spread spread = spread_of({9, 1, 3, 5});
    EXPECT_EQ(std::tuple(spread.median, spread.lowest, spread.highest, spread.relative()), std::tuple(4, 1, 9, 2));
    EXPECT_EQ(spread_of({9, 1, 3}).median, 3);
    EXPECT_DOUBLE_EQ(geometric_mean(std::array{2.0, 8.0}), 4);
}

TEST(Measure, LossIsFoundPerPixel) {
    const Grid grid{3, 1, 2, 1};
    const Histogram exact{{grid}, std::vector<u64>(grid.cells() * 4, 1'000'000)};
    Histogram lossy = exact;
    const auto lose = [&](int column, int row, u64 count) {
        lossy.totals[(row * grid.columns() + column) * 4 + channel::count] -= count;
    };
    lose(0, 0, 1000); // In the gutter.
    lose(3, 1, 1'000'000);
    lose(6, 2, 1);
    std::array<u32, 3> colours{};
    std::memcpy(colours.data(), loss_map(exact, lossy).rgba.data(), sizeof colours);
    EXPECT_EQ(colours, (std::array{0xff000000U, loss_colour(4, 3), heat_colour(0)}));
}

TEST(Measure, PictureErrorLeavesAlphaOut) {
    const PictureError error = picture_error({1, 1, {10, 20, 30, 0}}, {1, 1, {11, 15, 31, 255}});
    EXPECT_EQ(std::pair(error.rms, error.largest), std::pair(3.0, 5));
}

TEST(Examples, AreBuiltInAndFullySupported) {
    EXPECT_FALSE(example_flames().empty());
    for (const auto& [name, content] : example_flames()) {
        const Flame flame = FlameFile::parse(content, std::string(name)).flame(0);
        EXPECT_TRUE(flame.unsupported().empty()) << name;
        EXPECT_TRUE(make_job(flame, {}).warnings.empty()) << name;
    }
}

} // namespace
} // namespace kiln::test
