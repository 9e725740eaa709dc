#include "backends/cpu/device.hpp"
#include "backends/cuda/gpu.hpp"
#include "flame/io/read.hpp"
#include "render/devices.hpp"
#include "render/examples.hpp"
#include "render/measure.hpp"
#include "support/gasket.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace kiln::test {
namespace {

Flame gasket(const std::string& settings = "") { return FlameFile::parse(gasket_xml(settings), "gasket").flame(0); }

class EveryDevice : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (GetParam() == Backend::cuda && !cuda::why_no_gpu().empty()) GTEST_SKIP() << cuda::why_no_gpu();
        device_ = open_device(GetParam(), 2).device;
    }

    Device& device() { return *device_; }

private:
    std::unique_ptr<Device> device_;
};

TEST_P(EveryDevice, PassesShareTheSamplesAndProgressRunsToOne) {
    std::vector<double> shares;
    const RenderedPicture picture =
        render_picture(device(), gasket(R"(passes="3" estimator_radius="0")"), {}, [&](double share) {
            shares.push_back(share);
        }).value();
    EXPECT_EQ(picture.statistics.iterations, 48U * 32 * 60);
    EXPECT_EQ(picture.statistics.deposits, picture.statistics.iterations);
    EXPECT_EQ(picture.statistics.lost, 0U);
    ASSERT_GE(shares.size(), 3U);
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(shares.back(), 1);

    const Image one_pass = render_picture(device(), gasket(R"(estimator_radius="0")"), {}).value().image;
    const Image dark{48, 32, std::vector<u8>(one_pass.rgba.size())};
    EXPECT_NEAR(picture_error(picture.image, dark).rms / picture_error(one_pass, dark).rms, 1, 0.1);
}

TEST_P(EveryDevice, AStudioKeepsNothingOfEarlierOrStoppedRenders) {
    Studio studio(device());
    const Image first = studio.render(gasket(), {}).value().image;
    std::stop_source stop;
    const Flame endless = gasket(R"(size="90 70" supersample="2" quality="1e9")");
    EXPECT_FALSE(studio.render(
        endless, {}, [&](double) { stop.request_stop(); }, stop.get_token()));
    EXPECT_EQ(studio.render(gasket(), {}).value().image.rgba, first.rgba);
    EXPECT_NE(studio.render(gasket(), {.sampling = {.seed = 1}}).value().image.rgba, first.rgba);
}

TEST_P(EveryDevice, MeasuringLeavesTheHistogramOfOneRun) {
    Studio studio(device());
    const Flame flame = gasket();
    const Measurement measured = measure(studio, make_plan(flame, {}), {.mode = Mode::packed}, 3);
    EXPECT_EQ(measured.statistics.mode, Mode::packed);
    EXPECT_DOUBLE_EQ(measured.rate().lowest * measured.seconds.highest, 48 * 32 * 60);
    const Image image = studio.tone_map(flame, {}, measured.statistics).image;
    EXPECT_EQ(image.rgba, studio.render(flame, {}).value().image.rgba);
}

TEST_P(EveryDevice, NoiseIsAboutTheReferences) {
    const auto reference_device = cpu::open_reference(2);
    Studio studio(device()), reference(*reference_device);
    const Noise noise = measure_noise(studio, reference, gasket(R"(quality="10" brightness="1")"), {});
    EXPECT_GT(noise.reference_error, 0.1);
    EXPECT_NEAR(noise.ratio(), 1, 0.15);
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
    EXPECT_EQ(lost_shares(exact, lossy), (std::vector{0.0F, 0.25F, 2.5e-7F}));
    EXPECT_EQ(loss_map(exact, lossy).rgba, (std::vector<u8>{0, 0, 0, 255, 255, 159, 0, 255, 64, 0, 0, 255}));
}

TEST(Measure, PictureErrorLeavesAlphaOut) {
    const PictureError error = picture_error({1, 1, {10, 20, 30, 0}}, {1, 1, {11, 15, 31, 255}});
    EXPECT_EQ(std::pair(error.rms, error.largest), std::pair(3.0, 5));
}

TEST(Examples, AreBuiltInAndFullySupported) {
    EXPECT_FALSE(example_flames().empty());
    for (const auto& [name, content] : example_flames()) {
        const Flame flame = FlameFile::parse(content, std::string(name)).flame(0);
        EXPECT_TRUE(flame.info.unsupported.empty()) << name;
        EXPECT_TRUE(make_plan(flame, {})->warnings.empty()) << name;
    }
}

} // namespace
} // namespace kiln::test
