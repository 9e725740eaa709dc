// The jwildfire look's post-processing, against values worked out from its formulas.

#include "postprocess/fixture.hpp"
#include "postprocess/radial_filter.hpp"
#include "util/error.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <random>

namespace kiln::test {
namespace {

constexpr Look jwildfire = Look::jwildfire;

class EveryRadialFilter : public EveryPostProcessor {
protected:
    /// The only pixel of a picture in which `samples` of `quality` have this colour.
    Pixel lone_pixel(const Flame& flame, u64 samples, u64 quality, std::array<u64, 3> colour,
                     bool transparent = false) {
        Histogram histogram = empty_histogram(flame, jwildfire);
        deposit(histogram, 0, 0, samples, colour);
        return pixel_at(room().picture(histogram, flame, quality, jwildfire, transparent), 0, 0);
    }
};
INSTANTIATE_TEST_SUITE_P(On, EveryRadialFilter, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& test) { return std::string(name_of(test.param)); });

/// A flame of one pixel in which 9 samples of 1 have a density of 0.5, and a level is toned to half of itself.
Flame half_flame() {
    Flame flame = plain_flame(1, 1);
    flame.tone.brightness = 0.25;
    flame.tone.white_level = 256;
    flame.tone.low_density_brightness = 0;
    return flame;
}

TEST(RadialKernels, TheDefaultHasJWildfiresWeightsAndGutter) {
    const RadialKernels kernels({.radius = 0.75}, 1);
    ASSERT_EQ(kernels.windows.own.width, 5);
    std::vector<float> weights;
    for (const int at : {12, 13, 18})
        weights.insert(weights.end(), {kernels.weights[at].red, kernels.weights[at].density});
    EXPECT_THAT(weights,
                testing::Pointwise(testing::FloatNear(6e-5F), {1.1344, 0.9570, -0.0293, 0.0106, -0.0043, 0.0001}));

    Flame flame = plain_flame(8, 8);
    flame.filter.radius = 0.75;
    const Grid grid = make_grid(flame, jwildfire);
    EXPECT_EQ(grid.gutter - grid.padding, 2);
    flame.filter.radius = 50;
    EXPECT_THROW(make_grid(flame, jwildfire), InputError);
}

TEST_P(EveryRadialFilter, EachSettingActsOnTheLogDensity) {
    const auto pixel_with = [&](const std::function<void(Flame&)>& change, u64 samples = 9) {
        Flame flame = half_flame();
        change(flame);
        return lone_pixel(flame, samples, 1, {200, 100, 40});
    };
    EXPECT_EQ(pixel_with([](Flame&) {}), (Pixel{100, 50, 20, 255}));
    EXPECT_EQ(pixel_with([](Flame& flame) { flame.tone.balance = {2, 1, 0.5}; }), (Pixel{200, 50, 10, 255}));
    EXPECT_EQ(pixel_with([](Flame& flame) { flame.tone.contrast = 2; }, 18), (Pixel{200, 100, 40, 255}));
    EXPECT_EQ(pixel_with([](Flame& flame) { flame.tone.low_density_brightness = 2.5; }), (Pixel{150, 75, 30, 255}));
    EXPECT_EQ(pixel_with([](Flame& flame) { flame.animation.blur_length = 1; }, 18), (Pixel{200, 100, 40, 255}));
    EXPECT_EQ(pixel_with([](Flame& flame) {
                  flame.animation.motion_curves = {{"brightnessCurve", {.points = {{0, 0}, {2, 1}}}}};
              }),
              (Pixel{200, 100, 40, 255}));

    // A mirrored flame takes a step for each of a sample's two copies.
    Flame mirrored = half_flame();
    mirrored.sampling.post_symmetry.kind = PostSymmetry::Kind::x_axis;
    EXPECT_EQ(lone_pixel(mirrored, 9, 2, {200, 100, 40}), (Pixel{50, 25, 10, 255}));
}

TEST_P(EveryRadialFilter, TheMixerMapsTheMeanColour) {
    Flame flame = half_flame();
    ChannelMixer& mixer = flame.tone.mixer;
    mixer.curves[0][0] = mixer.curves[2][1] = {.points = {{0, 0}, {25600, 12800}}};
    const auto pixel_in = [&](ChannelMixer::Mode mode) {
        return mixer.mode = mode, lone_pixel(flame, 9, 1, {200, 100, 40});
    };
    EXPECT_EQ(pixel_in(ChannelMixer::Mode::rgb), (Pixel{50, 50, 20, 255}));
    EXPECT_EQ(pixel_in(ChannelMixer::Mode::full), (Pixel{50, 50, 45, 255}));
    EXPECT_EQ(pixel_in(ChannelMixer::Mode::brightness), (Pixel{50, 25, 10, 255}));
}

TEST_P(EveryRadialFilter, TheBackgroundShowsThroughAndStaysInATransparentPicture) {
    Flame flame = half_flame();
    flame.tone.brightness = 0.2;
    flame.tone.background = {1, 0, 0};
    // The cover is 0.4, so alpha is 102, and 153 / 256 of the background shows.
    EXPECT_EQ(lone_pixel(flame, 9, 1, {0, 100, 0}, true), (Pixel{152, 40, 0, 102}));
    EXPECT_EQ(lone_pixel(flame, 0, 1, {}, true), (Pixel{255, 0, 0, 0}));
    flame.tone.foreground_opacity = 0;
    EXPECT_EQ(lone_pixel(flame, 9, 1, {0, 100, 0}, true), (Pixel{50, 40, 0, 204}));

    const Image deep = room().tone_map(flame, jwildfire, false, Depth::sixteen);
    std::array<u16, 4> words{};
    std::memcpy(words.data(), deep.rgba.data(), sizeof words);
    EXPECT_NEAR(words[0] / 257.0, (255 - 102 * (1 + std::atan(3) / 1.25)) * 255 / 256, 0.01);
}

TEST_P(EveryRadialFilter, SaturationIsAddedAndTurnsGreyRed) {
    Flame flame = half_flame();
    flame.tone.saturation = 1.5;
    EXPECT_EQ(lone_pixel(flame, 9, 1, {200, 200, 200}), (Pixel{150, 50, 50, 255}));
    flame.tone.saturation = 0.75;
    EXPECT_EQ(lone_pixel(flame, 9, 1, {80, 160, 240}), (Pixel{60, 80, 100, 255}));
}

TEST_P(EveryRadialFilter, AGradientRunsBetweenItsNodes) {
    Flame flame = plain_flame(11, 7);
    flame.tone.gradient = {{Rgb{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    const Histogram empty = empty_histogram(flame, jwildfire);
    const Image corners = room().picture(empty, flame, 1, jwildfire);
    EXPECT_EQ(pixel_at(corners, 2, 0), (Pixel{204, 51, 0, 255}));
    EXPECT_EQ(pixel_at(corners, 0, 6), (Pixel{0, 0, 255, 255}));
    flame.tone.gradient->centre = Rgb{1, 1, 1};
    EXPECT_EQ(pixel_at(room().picture(empty, flame, 1, jwildfire), 4, 2), (Pixel{255, 255, 255, 255}));
}

TEST_P(EveryRadialFilter, AFilteredPictureLiesOneCellUpAndLeft) {
    Flame flame = plain_flame(4, 4);
    flame.filter = {.radius = 1, .kernel = RadialKernel::triangle};
    Histogram histogram = empty_histogram(flame, jwildfire);
    deposit(histogram, 2, 3, 1000);
    // This cell is in the padding, which the last pixel would otherwise read.
    deposit(histogram, 5, 4, 1000);
    const Image image = room().picture(histogram, flame, 100, jwildfire);
    for (int at = 0; at < 16; ++at) EXPECT_EQ(pixel_at(image, at % 4, at / 4)[0] > 0, at == 9) << at;
}

TEST_P(EveryRadialFilter, StripsAndChunksChangeNoPixel) {
    for (const int supersample : {1, 2, 3}) {
        Flame flame = plain_flame(9, 20);
        flame.sampling.supersample = supersample;
        flame.filter = {
            .radius = 0.75, .kernel = RadialKernel::adaptive, .adaptive_density = 0.01, .adaptive_sharpness = 4.5};
        flame.tone.gamma = 2;
        flame.tone.gradient = {{Rgb{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
        Histogram whole = empty_histogram(flame, jwildfire);
        std::mt19937 random(supersample);
        for (int row = 0; row < whole.rows(); ++row)
            for (int column = 0; column < whole.columns(); ++column)
                deposit(whole, column - whole.gutter(), row - whole.gutter(), random() % 3 * (random() % 20),
                        {255, 99, 9});
        const Image expected = room().picture(whole, flame, 3000, jwildfire);

        HostPostProcessor in_chunks(GetParam(), 1);
        EXPECT_EQ(in_chunks.picture(whole, flame, 3000, jwildfire).rgba, expected.rgba);
        for (int top = 0; top < 20; top += 4) {
            Histogram strip{whole.format, {}};
            strip.format.grid = whole.format.grid.strip(top, 4);
            const auto first = whole.totals.begin() + long(top) * supersample * whole.columns() * 4;
            strip.totals.assign(first, first + long(strip.format.total_count()));
            const Image part = room().picture(strip, flame, 3000, jwildfire);
            EXPECT_TRUE(std::equal(part.rgba.begin(), part.rgba.end(), expected.rgba.begin() + long(top) * 9 * 4));
        }
        flame.filter.adaptive_sharpness = 0;
        EXPECT_NE(room().picture(whole, flame, 3000, jwildfire).rgba, expected.rgba);
    }
}

} // namespace
} // namespace kiln::test
