#include "postprocess/fixture.hpp"
#include "postprocess/spatial_filter.hpp"
#include "postprocess/textbook.hpp"
#include "util/error.hpp"

#include <random>

namespace kiln::test {
namespace {

/// Empty patches, lone samples and dense cells, so that every width of blur occurs beside every other.
Histogram speckled(const Flame& flame, Look look, int channels) {
    Histogram histogram = empty_histogram(flame, look, channels);
    HistogramFormat& format = histogram.format;
    // A weighted sample here has visibility 1/4 and palette alpha 1/2.
    if (format.weighted()) format = {format.grid, channels, 0.125 / 255, 0.125, 0.25};
    std::mt19937 random(7);
    const int patch = 6 * format.grid.supersample, columns = format.grid.columns();
    for (int cell = 0; cell < int(format.grid.cells()); ++cell) {
        const int kind = (cell % columns / patch + 2 * (cell / columns / patch)) % 5;
        const u64 count = kind == 0 ? 0 : kind < 3 ? random() % 40 == 0 : random() % (1U << random() % (4 * kind - 4));
        u64* totals = &histogram.totals[std::size_t(cell) * channels];
        for (int index = 0; index < channels; ++index) totals[index] = count * (index < 3 ? random() % 256 : 1);
    }
    return histogram;
}

Flame soft_flame(int width, int height, int supersample) {
    Flame flame = plain_flame(width, height);
    flame.sampling.supersample = supersample;
    flame.filter.radius = 0.7;
    flame.filter.estimator_radius = 9;
    flame.tone.gamma = 3;
    return flame;
}

/// The pixel that a lone cell with this much density, and this colour, becomes.
Pixel toned(HostPostProcessor& room, Flame flame, double density, std::array<u64, 3> colour, Look look = Look::flam3,
            bool transparent = false) {
    Histogram histogram = empty_histogram(flame, look);
    deposit(histogram, 0, 0, 1, colour);
    flame.tone.brightness = density / (std::log(2.0) * (look == Look::fractorium ? 1 : 268.0 / 256));
    return pixel_at(room.picture(histogram, flame, 1, look, transparent), 0, 0);
}

TEST_P(EveryPostProcessor, DensityEstimationOn33x17FollowsTheDefinition) {
    struct Case {
        int supersample, channels;
        double radius, minimum, curve, filter;
    };
    for (const Case& c : {Case{1, 4, 9, 0, 0.4, 0.5}, Case{2, 4, 9, 0, 0.4, 1}, Case{3, 6, 2.5, 0.3, 0.6, 0.2},
                          Case{4, 4, 11, 0, 0.6, 0.3}, Case{1, 6, 14, 0, 0.3, 2}}) {
        SCOPED_TRACE(testing::Message() << "supersample " << c.supersample << ", radius " << c.radius);
        Flame flame = soft_flame(33, 17, c.supersample);
        flame.filter.estimator_radius = c.radius;
        flame.filter.estimator_minimum = c.minimum;
        flame.filter.estimator_curve = c.curve;
        flame.filter.radius = c.filter;
        const Histogram histogram = speckled(flame, Look::flam3, c.channels);
        const Image image = room().picture(histogram, flame, 300);
        const Textbook textbook(histogram, flame, 300);
        int mid_tones = 0;
        for (int at = 0; at < 33 * 17 * 3; ++at) {
            const int x = at / 3 % 33, y = at / 3 / 33, level = pixel_at(image, x, y)[at % 3];
            ASSERT_NEAR(level + 0.5, textbook.level(x, y, at % 3), 0.51) << "at " << x << ", " << y;
            mid_tones += level > 0 && level < 255;
        }
        EXPECT_GT(mid_tones, 33 * 17 * 2);
    }
}

TEST_P(EveryPostProcessor, PicturesAgreeWithOneCpuThreadHoweverTheWorkIsShared) {
    for (const Look look : {Look::flam3, Look::apophysis, Look::fractorium}) {
        Flame flame = soft_flame(131, 103, look == Look::flam3 ? 2 : 1);
        flame.filter.shape = FilterShape::catrom;
        flame.tone.vibrancy = 0.6;
        flame.tone.highlight_power = 1;
        flame.tone.gamma_threshold = 0.02;
        flame.tone.background = {0.1, 0.2, 0.3};
        flame.tone.curves.red = {{0, 0}, {0.3, 0.4}, {0.7, 0.6}, {1, 1}};
        const Histogram histogram = speckled(flame, look, 4);
        const Image image = room().picture(histogram, flame, 300, look);
        EXPECT_EQ(image.rgba, HostPostProcessor(GetParam(), 3).picture(histogram, flame, 300, look).rgba);
        const Image on_cpu = HostPostProcessor(Backend::cpu, 1).picture(histogram, flame, 300, look);
        for (std::size_t at = 0; at < image.rgba.size(); ++at) ASSERT_NEAR(image.rgba[at], on_cpu.rgba[at], 1) << at;
    }
}

TEST_P(EveryPostProcessor, TilesLeaveNoSeamInAnEvenField) {
    Flame flame = soft_flame(210, 200, 1);
    Histogram histogram = empty_histogram(flame);
    for (int y = -9; y < 209; ++y)
        for (int x = -9; x < 219; ++x) deposit(histogram, x, y, 2);
    flame.tone.gamma = 1;
    const Image image = room().picture(histogram, flame, 2);
    for (int at = 0; at < 210 * 200; ++at) ASSERT_EQ(pixel_at(image, at % 210, at / 210)[0], 185) << at; // 268 ln 2.
}

TEST_P(EveryPostProcessor, DensityIsPerUnitAreaOfThePlane) {
    Flame flame = plain_flame(2, 1);
    flame.camera.scale = 3;
    flame.camera.zoom = 1;
    Histogram histogram = empty_histogram(flame);
    deposit(histogram, 1, 0, 1ULL << 36, {255, 51, 0});
    const Image image = room().picture(histogram, flame, 72ULL << 36);
    EXPECT_EQ(pixel_at(image, 0, 0), (Pixel{0, 0, 0, 255}));
    EXPECT_EQ(pixel_at(image, 1, 0), (Pixel{108, 21, 0, 255})); // 268 ln 1.5 = 108.7.
}

TEST_P(EveryPostProcessor, EachLookEstimatesDensityWhenItsProgramDoes) {
    const auto level = [&](Look look, double radius, double minimum) {
        Flame flame = plain_flame(1, 1);
        flame.filter.estimator_radius = radius;
        flame.filter.estimator_minimum = minimum;
        Histogram histogram = empty_histogram(flame, look);
        deposit(histogram, 0, 0, 1000);
        return pixel_at(room().picture(histogram, flame, 1000, look), 0, 0)[0];
    };
    EXPECT_EQ(level(Look::flam3, 9, 0), 177); // The narrowest blur keeps 0.9575 of 268 ln 2 = 185.8.
    EXPECT_EQ(level(Look::flam3, 1, 1), 185);
    EXPECT_EQ(level(Look::apophysis, 9, 0), 185);
    EXPECT_EQ(level(Look::fractorium, 0, 0), 176); // 255 ln 2.
    EXPECT_EQ(level(Look::fractorium, 1, 1), 64);  // Divided by (1 + 2 exp(-4.5/4))^2.
}

TEST_P(EveryPostProcessor, OnlyFractoriumReadsAFixedDensityScale) {
    Flame flame = plain_flame(1, 1);
    flame.tone.logscale_k2 = 0.05;
    for (const auto& [look, level] : {std::pair{Look::fractorium, 103}, {Look::flam3, 185}}) {
        Histogram histogram = empty_histogram(flame, look);
        deposit(histogram, 0, 0, 10);
        EXPECT_EQ(pixel_at(room().picture(histogram, flame, 10, look), 0, 0)[0], level); // 255 ln 1.5, 268 ln 2.
    }
}

TEST_P(EveryPostProcessor, PassesAverageTheirLogarithmsUnderTimeWeights) {
    Flame flame = plain_flame(2, 1);
    flame.sampling.passes = 2;
    flame.sampling.temporal_filter_exp = 1;
    const auto levels = [&](TemporalFilter filter) {
        flame.sampling.temporal_filter = filter;
        for (int pass = 0; pass < 2; ++pass) {
            Histogram histogram = empty_histogram(flame);
            deposit(histogram, pass, 0, 10);
            room().filter(histogram, flame, Look::flam3, pass, 10);
        }
        const Image image = room().tone_map(flame);
        return std::pair(pixel_at(image, 0, 0)[0], pixel_at(image, 1, 0)[0]);
    };
    EXPECT_EQ(levels(TemporalFilter::box), std::pair(92, 92));      // 134 ln 2.
    EXPECT_EQ(levels(TemporalFilter::exp), std::pair(68, 113));     // 134 ln(1 + 2/3) and 134 ln(1 + 4/3).
    EXPECT_EQ(levels(TemporalFilter::gaussian), std::pair(2, 146)); // Weights exp(-4.5) and 1.
}

TEST_P(EveryPostProcessor, GammaThresholdAndVibrancy) {
    Flame flame = plain_flame(1, 1);
    flame.tone.gamma = 2;
    EXPECT_EQ(toned(room(), flame, 0.36, {255, 51, 0}), (Pixel{153, 30, 0, 255}));
    flame.tone.vibrancy = 0.5; // Green is (0.6 * 0.2 + sqrt(0.072)) * 128.
    EXPECT_EQ(toned(room(), flame, 0.36, {255, 51, 0}), (Pixel{153, 49, 0, 255}));
    flame.tone.vibrancy = 1;
    flame.tone.gamma_threshold = 0.64; // 0.75 * 0.16/0.8 + 0.25 * 0.4 = 0.25.
    EXPECT_EQ(toned(room(), flame, 0.16, {204, 51, 0}), (Pixel{51, 12, 0, 255}));
}

TEST_P(EveryPostProcessor, HighlightPower) {
    Flame flame = plain_flame(1, 1);
    const auto bright = [&](double power, Look look = Look::flam3) {
        flame.tone.highlight_power = power;
        return toned(room(), flame, 2, {255, 51, 0}, look); // (512, 102.4, 0) before it is tamed.
    };
    EXPECT_EQ(bright(-1), (Pixel{255, 102, 0, 255}));
    EXPECT_EQ(bright(-0.5), (Pixel{255, 76, 0, 255}));
    EXPECT_EQ(bright(1), (Pixel{255, 153, 127, 255}));
    EXPECT_EQ(bright(1, Look::apophysis), (Pixel{255, 102, 0, 255}));
}

TEST_P(EveryPostProcessor, BackgroundAndTransparency) {
    Flame flame = plain_flame(1, 1);
    flame.tone.background = {0, 0.5, 1};
    EXPECT_EQ(toned(room(), flame, 0, {}), (Pixel{0, 128, 255, 255}));
    EXPECT_EQ(toned(room(), flame, 0, {}, Look::fractorium), (Pixel{0, 127, 255, 255}));
    EXPECT_EQ(toned(room(), flame, 0.3, {204, 0, 0}), (Pixel{61, 89, 179, 255}));
    EXPECT_EQ(toned(room(), flame, 0.3, {204, 0, 0}, Look::flam3, true), (Pixel{204, 0, 0, 76}));
    EXPECT_EQ(toned(room(), flame, 0, {}, Look::flam3, true), (Pixel{0, 0, 0, 0}));
}

TEST_P(EveryPostProcessor, NegativeLobesLeaveNoSpecks) {
    Flame flame = plain_flame(5, 1);
    flame.filter.shape = FilterShape::mitchell;
    flame.filter.radius = 0.7;
    flame.tone.gamma = 2.2;
    flame.tone.vibrancy = 0.5;
    Histogram histogram = empty_histogram(flame);
    deposit(histogram, 2, 0, 1000);
    const Image image = room().picture(histogram, flame, 1);
    EXPECT_EQ(pixel_at(image, 2, 0), (Pixel{255, 255, 255, 255}));
    EXPECT_EQ(pixel_at(image, 1, 0), (Pixel{0, 0, 0, 255}));
}

TEST_P(EveryPostProcessor, CurvesFollowTheLook) {
    Flame flame = plain_flame(1, 1);
    const Curve untouched{{0, 0}, {0, 0}, {1, 1}, {1, 1}};
    flame.tone.curves = {untouched, untouched, untouched, untouched};
    flame.tone.background = {0, 0, 0.4};
    const auto pixel = [&](Look look) { return toned(room(), flame, 0.375, {255, 255, 0}, look); };
    const Pixel straight = pixel(Look::flam3);
    EXPECT_EQ(pixel(Look::apophysis), straight);
    EXPECT_EQ(pixel(Look::fractorium), (Pixel{95, 95, 63, 255}));

    flame.tone.curves.red = {{0, 0}, {0.25, 0.5}, {0.5, 0.5}, {1, 1}};
    flame.tone.curves.blue = {{0, 1}, {0.25, 0.75}, {0.75, 0.25}, {1, 0}};
    EXPECT_EQ(pixel(Look::flam3), straight);
    // Red is 0.5 + 0.375 * (12 - 4) / 96, from second derivatives -12 and 4. Blue is 1 - 0.25, background included.
    EXPECT_EQ(pixel(Look::fractorium), (Pixel{135, 95, 191, 255}));
    // The overall curve is now 3t^2 - 2t^3, which gives 0.3164. Red's makes that 0.3561, and green's 0.2370.
    // Blue's turns no light into full light, before the background.
    EXPECT_EQ(pixel(Look::apophysis), (Pixel{91, 60, 255, 255}));
}

TEST_P(EveryPostProcessor, ToneChangesWithoutANewExposure) {
    Flame flame = soft_flame(20, 10, 1);
    const Histogram histogram = speckled(flame, Look::flam3, 4);
    const Image before = room().picture(histogram, flame, 300);
    flame.tone.brightness = 3;
    flame.tone.gamma = 2;
    const Image after = room().tone_map(flame);
    EXPECT_NE(after.rgba, before.rgba);
    EXPECT_EQ(after.rgba, room().picture(histogram, flame, 300).rgba);

    flame.filter.radius = 20;
    EXPECT_THROW(room().picture(histogram, flame, 300), Error) << "the gutter is too narrow for this filter";
}

int word_at(const Image& image, std::size_t index) {
    return image.rgba.at(2 * index) | image.rgba.at(2 * index + 1) << 8;
}

double value_of_half(int bits) {
    const int exponent = bits >> 10, fraction = bits & 1023;
    return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

TEST_P(EveryPostProcessor, DeepPicturesResolveWhatBytesCannot) {
    // The whole ramp lies within the first three levels of 255.
    constexpr int steps = 200, iterations = 20'000;
    const Flame flame = plain_flame(steps, 1);
    Histogram histogram = empty_histogram(flame);
    for (int x = 0; x < steps; ++x) deposit(histogram, x, 0, x);
    room().filter(histogram, flame, Look::flam3, 0, iterations);
    const Image words = room().tone_map(flame, Look::flam3, false, Depth::sixteen);
    const Image halves = room().tone_map(flame, Look::flam3, false, Depth::half);
    for (int x = 0; x < steps; ++x) {
        const double level = 268 * std::log1p(double(x) / iterations), light = level / 255 / 12.92;
        EXPECT_NEAR(word_at(words, 4 * x), 257 * level - 0.5, 0.51);
        EXPECT_NEAR(value_of_half(word_at(halves, 4 * x)), light, std::max(light * 0x1.1p-11, 0x1.1p-25));
        EXPECT_EQ(word_at(words, 4 * x + 3), 65535);
        EXPECT_EQ(value_of_half(word_at(halves, 4 * x + 3)), 1);
    }
}

TEST_P(EveryPostProcessor, DeepPicturesShowWhatTheBytesShow) {
    Flame flame = soft_flame(30, 20, 1);
    room().filter(speckled(flame, Look::flam3, 4), flame, Look::flam3, 0, 300);
    for (const bool transparent : {false, true}) {
        const Image bytes = room().tone_map(flame, Look::flam3, transparent);
        const Image words = room().tone_map(flame, Look::flam3, transparent, Depth::sixteen);
        const Image halves = room().tone_map(flame, Look::flam3, transparent, Depth::half);
        double brightest = 0;
        for (std::size_t at = 0; at < bytes.rgba.size(); ++at) {
            ASSERT_NEAR(word_at(words, at) / 257.0, bytes.rgba[at] + 0.5, 0.51) << at;
            const double value = value_of_half(word_at(halves, at));
            // An EXR's colour is multiplied by alpha in linear light, so dividing there gives the PNG's straight
            // colour.
            const double alpha = value_of_half(word_at(halves, at / 4 * 4 + 3)), straight = value / alpha;
            const double encoded =
                straight <= 0.0031308 ? 12.92 * straight : 1.055 * std::pow(straight, 1 / 2.4) - 0.055;
            if (at % 4 == 3) {
                ASSERT_NEAR(255 * value, bytes.rgba[at] + 0.5, 0.6) << at;
            } else if (alpha > 0.05) {
                ASSERT_NEAR(255 * std::min(encoded, 1.0), bytes.rgba[at] + 0.5, 0.7) << at;
            }
            brightest = std::max(brightest, value);
        }
        EXPECT_GT(brightest, 1.1) << "highlights keep what is above white";
    }
}

INSTANTIATE_TEST_SUITE_P(On, EveryPostProcessor, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(Grid, GutterServesTheFilterAndTheEstimator) {
    Flame flame = soft_flame(30, 20, 2);
    EXPECT_EQ(make_grid(flame, Look::flam3), (Grid{30, 20, 2, 19}));
    EXPECT_EQ(make_grid(flame, Look::fractorium).gutter, 20);
    EXPECT_EQ(make_grid(flame, Look::apophysis).gutter, 2);
    flame.filter.radius = 10;
    EXPECT_EQ(make_grid(flame, Look::flam3).gutter, 30);
    EXPECT_EQ(make_grid(flame, Look::fractorium).gutter, 30);
}

TEST(Filter, EachNameSelectsItsLooksShape) {
    struct Expected {
        std::size_t taps;
        double at_two_fifths; ///< Relative to the centre.
    };
    using enum FilterShape;
    struct Case {
        FilterShape name;
        Expected flam3, fractorium;
    };
    const std::vector<Case> cases{{gaussian, {9, 0.72615}, {9, 0.72615}},
                                  {hermite, {7, 0.648}, {7, 0.648}},
                                  {box, {3, 1}, {3, 1}},
                                  {triangle, {7, 0.6}, {7, 0.6}},
                                  {bell, {9, 0.78667}, {9, 0.78667}},
                                  {quadratic, {9, 0.78667}, {9, 0.78667}},
                                  {bspline, {11, 0.808}, {11, 0.808}},
                                  {lanczos3, {11, 0.724}, {17, 0.73489}},
                                  {lanczos2, {7, 0.38582}, {11, 0.70800}},
                                  {mitchell, {11, 0.696}, {11, 0.724}},
                                  {blackman, {7, 0.49535}, {7, 0.50979}},
                                  {catrom, {7, 0.51627}, {11, 0.696}},
                                  {hamming, {17, 0.71358}, {7, 0.68215}},
                                  {hanning, {11, 0.66233}, {7, 0.65451}}};
    Flame flame = plain_flame(1, 1);
    flame.filter.radius = 2.5;
    for (const Case& c : cases) {
        flame.filter.shape = c.name;
        for (const auto& [look, expected] :
             {std::pair{Look::flam3, c.flam3}, {Look::fractorium, c.fractorium}, {Look::apophysis, {11, 0.72615}}}) {
            SCOPED_TRACE(testing::Message() << "filter " << int(c.name) << " in " << name_of(look));
            const std::vector<float> weights = filter_weights(flame.filter, flame.sampling.supersample, look);
            ASSERT_EQ(weights.size(), expected.taps);
            const float* centre = &weights[weights.size() / 2];
            EXPECT_NEAR(centre[1] / centre[0], expected.at_two_fifths, 2e-5);
            EXPECT_EQ(centre[-1], c.name == catrom && look == Look::fractorium ? 0 : centre[1]);
        }
    }
}

TEST(Filter, NarrowOnes) {
    Flame flame = plain_flame(1, 1);
    flame.sampling.supersample = 2;
    EXPECT_EQ(filter_weights(flame.filter, flame.sampling.supersample, Look::flam3), (std::vector{0.5F, 0.5F}));
    EXPECT_EQ(filter_weights(flame.filter, flame.sampling.supersample, Look::fractorium), (std::vector{1.0F, 0.0F}));
    flame.filter.shape = FilterShape::box;
    EXPECT_EQ(filter_weights(flame.filter, flame.sampling.supersample, Look::flam3), (std::vector{0.0F, 1.0F}));
    flame.filter.radius = 0.1;
    EXPECT_THROW(make_grid(flame, Look::flam3), InputError);
}

TEST(Look, ComesFromTheProgramAndFillsOnlyWhatTheFileLeftOut) {
    Flame flame{.info = {.app = SourceApp::fractorium}, .sampling = {.passes = 3}};
    const auto settings = [&] {
        const Look look = look_of(flame);
        return std::tuple(highlight_power_of(flame.tone, look), palette_mode_of(flame.first_layer(), look),
                          gamma_threshold_of(flame.tone, look), passes_of(flame.sampling, look));
    };
    EXPECT_EQ(settings(), std::tuple(1.0, PaletteMode::linear, 0.01, 1));
    flame.info.app = SourceApp::apophysis;
    flame.tone.highlight_power = 0.5;
    EXPECT_EQ(settings(), std::tuple(0.5, PaletteMode::step, 0.0, 3));
    flame.info.app = SourceApp::kiln;
    EXPECT_EQ(look_of(flame), Look::flam3);
}

} // namespace
} // namespace kiln::test
