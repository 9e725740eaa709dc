// Where samples fall and what they weigh, on every back end. Expected values come from the mathematics; shares of a
// million independent choices have a standard error below 0.0005.

#include "support/devices.hpp"
#include "support/flames.hpp"

#include <cmath>

namespace kiln::test {
namespace {

constexpr u64 samples = 1'000'000;
constexpr double share_tolerance = 0.003;

class Orbit : public BackendTest {
protected:
    Rendered render(const Flame& flame, Look look = Look::flam3, const SampleOptions& sampling = {}) {
        return accumulate(device(), plan_of(flame, samples, sampling, look));
    }
};
ON_EVERY_BACKEND(Orbit);

struct Spread {
    double mean = 0, variance = 0, kurtosis = 0;
};

/// Of the samples' columns, taken at their middles.
Spread spread_of(const Rendered& rendered) {
    const Grid& grid = rendered.histogram.format.grid;
    const auto time_sample = [&](double about, int power) {
        double sum = 0;
        for (int column = 0; column < grid.columns(); ++column)
            sum += std::pow(column + 0.5 - about, power) *
                   rendered.sum(channel::count, column, 0, column + 1, grid.rows());
        return sum / rendered.sum(channel::count);
    };
    const double mean = time_sample(0, 1), variance = time_sample(mean, 2);
    return {mean, variance, time_sample(mean, 4) / variance / variance};
}

TEST_P(Orbit, GasketCornersReceiveTheirXformsWeightsAndColours) {
    const Rendered gasket = render(test::gasket());
    EXPECT_NEAR(gasket.share_of_quarter(0), 0.5, share_tolerance);
    EXPECT_NEAR(gasket.share_of_quarter(1), 0.3, share_tolerance);
    EXPECT_NEAR(gasket.share_of_quarter(2), 0.2, share_tolerance);
    EXPECT_NEAR(gasket.quarter(channel::red, 0) / gasket.quarter(channel::count, 0), 255, 0.1);
    EXPECT_NEAR(gasket.quarter(channel::green, 1) / gasket.quarter(channel::count, 1), 255, 0.1);
    EXPECT_NEAR(gasket.quarter(channel::green, 2) / gasket.quarter(channel::count, 2), 128, 0.1);
}

TEST_P(Orbit, ColoursAreFinerThanAByte) {
    Flame flame = hot_pixel();
    flame.first_layer().palette[0] = {0.4 / 255, 100.7 / 255, 2, 1};
    const Rendered rendered = render(flame);
    const double unit = rendered.histogram.format.colour_unit * 255 / rendered.sum(channel::count);
    EXPECT_NEAR(rendered.sum(channel::red) * unit, 0.4, 0.07);
    EXPECT_NEAR(rendered.sum(channel::green) * unit, 100.7, 0.07);
    EXPECT_NEAR(rendered.sum(channel::blue) * unit, 510, 0.07);
}

TEST_P(Orbit, ALinearPaletteBlendsNeighbours) {
    Flame flame = hot_pixel();
    flame.first_layer().palette_mode = PaletteMode::linear;
    flame.first_layer().palette[10] = {0, 0, 0, 1};
    flame.first_layer().palette[11] = {1, 0, 0, 1};
    for (Xform& xform : flame.first_layer().xforms) xform.colour = 10.3 / 256;
    const Rendered rendered = render(flame);
    EXPECT_NEAR(rendered.sum(channel::red) / rendered.sum(channel::count), 255 * 0.3, 0.15);
}

TEST_P(Orbit, XaosScalesTheNextStepsWeights) {
    // 0 -> 1 -> 0 or 2 (5 : 2) -> 0, which visits them as 7 : 7 : 2. The all-zero row leads to xform 0.
    Flame flame = gasket();
    flame.first_layer().xforms[0].xaos = {0, 1, 0};
    flame.first_layer().xforms[1].xaos = {1, 0};
    flame.first_layer().xforms[2].xaos = {0, 0, 0};
    const Rendered rendered = render(flame);
    EXPECT_NEAR(rendered.share_of_quarter(0), 7.0 / 16, share_tolerance);
    EXPECT_NEAR(rendered.share_of_quarter(2), 2.0 / 16, share_tolerance);
}

TEST_P(Orbit, OpacityWeighsSamplesAsTheLookSays) {
    Flame flame = gasket();
    flame.first_layer().xforms[0].opacity = 2;
    flame.first_layer().xforms[1].opacity = 0.125;
    flame.first_layer().xforms[2].opacity = 0;
    for (const auto& [look, heavy, light] : {std::tuple{Look::flam3, 10.0, 0.001}, {Look::fractorium, 2.0, 0.125}}) {
        const Rendered rendered = render(flame, look);
        const auto mean_weight = [&](int quarter) {
            return rendered.quarter(channel::weight, quarter) * rendered.histogram.format.weight_unit /
                   rendered.quarter(channel::count, quarter);
        };
        EXPECT_NEAR(mean_weight(0), heavy, 0.005 * heavy);
        EXPECT_NEAR(mean_weight(1) / light, 1, 0.02);
        EXPECT_NEAR(double(rendered.statistics.deposits) / samples, 0.8, share_tolerance);
    }
}

TEST_P(Orbit, AnInvisibleXformCostsNoWideBins) {
    Flame flame = gasket();
    flame.first_layer().xforms[1].opacity = 0;
    const Rendered rendered = render(flame);
    EXPECT_FALSE(rendered.histogram.format.weighted());
    EXPECT_NEAR(rendered.share_of_quarter(1), 0, 1e-4);
    EXPECT_NEAR(rendered.share_of_quarter(2), 0.2, share_tolerance);
}

TEST_P(Orbit, PaletteAlphaThinsDensityButNotWeight) {
    Flame flame = hot_pixel();
    flame.first_layer().palette[0].a = 0.2;
    const Rendered rendered = render(flame);
    EXPECT_NEAR(rendered.sum(channel::density) * rendered.histogram.format.density_unit / samples, 0.2, 1e-4);
    EXPECT_NEAR(rendered.sum(channel::weight) * rendered.histogram.format.weight_unit / samples, 1, 1e-9);
}

TEST_P(Orbit, TheFinalXformMovesACopyAsOftenAsItsOpacity) {
    Flame flame = gasket();
    flame.first_layer().final_xforms = {
        flame_of(R"(<xform linear="1" opacity="0.25" coefs="0 0 0 0 0.9 0.9"/>)").first_layer().xforms[0]};
    const Rendered rendered = render(flame);
    EXPECT_NEAR(rendered.share_of_quarter(3), 0.25, share_tolerance);
    EXPECT_NEAR(rendered.share_of_quarter(1), 0.75 * 0.3, share_tolerance);
}

TEST_P(Orbit, TheCameraTurnsClockwiseWithYDownward) {
    const Flame flame = flame_of(R"(<xform weight="1" linear="1" coefs="0 0 0 0 0.76 0.49"/>)", R"(rotate="90")");
    EXPECT_EQ(render(flame).histogram.at(32, 48, channel::count), samples);
}

TEST_P(Orbit, TheDepthCameraSeesZ) {
    // z = 0.5 seen from the side, at half the distance: (0.2, 0.3, 0.5) lands at (0.2, -0.5) / (1 - 0.3).
    Flame flame = flame_of(R"(<xform weight="1" ztranslate="0.5" post="1 0 0 1 0.2 0.3"/>)",
                           R"(new_linear="1" cam_pitch="1.5707963" cam_perspective="1")");
    flame.camera.centre = {0.5, -0.5};
    EXPECT_EQ(render(flame, Look::fractorium).histogram.at(18, 18, channel::count), samples);
}

TEST_P(Orbit, AWalkerThatAlwaysGoesBadIsPlottedWhereItRestarts) {
    const Flame flame = flame_of(R"(<xform weight="1" perspective="1"/>)");
    EXPECT_NEAR(double(render(flame).statistics.deposits) / samples, 0.25, share_tolerance);
    // Normals of deviation 1/sqrt(3) fall in [0, 1] with probability erf(sqrt(3/2))/2 each way.
    const Flame normal = flame_of(R"(<xform weight="1" perspective="1"/>)", R"(randomness="box-muller")");
    EXPECT_NEAR(double(render(normal).statistics.deposits) / samples, std::pow(std::erf(std::sqrt(1.5)) / 2, 2),
                share_tolerance);
}

TEST_P(Orbit, JitterIsNormalWithTheGivenDeviation) {
    const Flame point = flame_of(R"(<xform weight="1" linear="1" coefs="0 0 0 0 0.5 0.5"/>)");
    const Spread spread = spread_of(render(point, Look::flam3, {.jitter = 5}));
    EXPECT_NEAR(spread.mean, 32, 0.03);
    EXPECT_NEAR(spread.variance, 25 + 1.0 / 12, 0.2);
    EXPECT_NEAR(spread.kurtosis, 3, 0.03);
}

TEST_P(Orbit, GaussianBlurKeepsItsVarianceAndGainsTailsUnderBoxMuller) {
    // x = g cos(angle): the cosine halves the variance and multiplies g's kurtosis, 2.7 or 3, by 1.5.
    for (const auto& [randomness, kurtosis] : {std::pair{"flam3", 4.05}, {"box-muller", 4.5}}) {
        const Spread spread =
            spread_of(render(flame_of(R"(<xform weight="1" gaussian_blur="0.15" post="1 0 0 1 0.5 0.5"/>)",
                                      fmt::format(R"(randomness="{}")", randomness))));
        EXPECT_NEAR(spread.variance, std::pow(0.15 * 64, 2) / 6 + 1.0 / 12, 0.2);
        EXPECT_NEAR(spread.kurtosis, kurtosis, 0.1);
    }
}

TEST_P(Orbit, WavesWithBothOffsetsZeroScattersLikeASine) {
    // x' = 0.5 + 0.2 sin(1e10 y), for y from a blur: the arcsine distribution, with variance 0.02 and kurtosis 1.5.
    Flame flame = flame_of(R"(<xform weight="1" blur="1"/>
        <finalxform waves="1" coefs="0 0 0.2 0.3 0 0" post="1 0 0 0 0 0.5"/>)");
    flame.first_layer().final_xforms.at(0).post = {1, -0.2 / 0.3, 0.5, 0, 0, 0.5};
    const Spread spread = spread_of(render(flame));
    // Undoing x's linear term with y brings in y's own wave, 0.3 sin(1e10 x) / 1.5, of the same variance.
    EXPECT_NEAR(spread.mean, 32, 0.1);
    EXPECT_NEAR(spread.variance / 64 / 64, 0.04, 0.001);
    EXPECT_NEAR(spread.kurtosis, 2.25, 0.03);
}

TEST_P(Orbit, WalkersDoNotCollapseOntoOneAnother) {
    // Each step forgets one bit of the past, so walkers that shared their choices would soon be one point, and
    // counts would vary far more than Poisson's.
    const Flame square = flame_of(R"(
        <xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0"/><xform weight="1" linear="1" coefs="0.5 0 0 0.5 0.5 0"/>
        <xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0.5"/><xform weight="1" linear="1" coefs="0.5 0 0 0.5 0.5 0.5"/>)");
    // Pairs may add a tenth to the variance, which is a twentieth to the noise.
    for (const auto& [pairing, tolerance] : {std::pair{Pairing::never, 0.02}, {Pairing::automatic, 0.1}}) {
        const Rendered rendered = accumulate(
            device(), plan_of(enlarged(square, 512, 512), on_gpu() ? 20'000'000'000 : 4'000'000, {.pairing = pairing}));
        const double cells = 512 * 512, mean = rendered.sum(channel::count) / cells;
        double dispersion = 0;
        for (int row = 0; row < 512; ++row)
            for (int column = 0; column < 512; ++column)
                dispersion +=
                    std::pow(double(rendered.histogram.at(column, row, channel::count)) - mean, 2) / mean / cells;
        EXPECT_NEAR(dispersion, 1, tolerance);
    }
}

TEST_P(Orbit, TinyCoordinatesStayApartThroughASine) {
    // A sine with an absolute error of 1e-7 would turn this square of side 1e-7 into a few points.
    Flame flame =
        flame_of(R"(<xform weight="1" square="1e-7"/><finalxform sinusoidal="1" post="1e7 0 0 1e7 0.5 0.5"/>)");
    EXPECT_NEAR(spread_of(render(flame)).variance, (64 * 64 - 1) / 12.0, 2);
}

TEST_P(Orbit, FarPointsKeepTheirPhasesThroughPeriodicVariations) {
    // One coordinate is about 1e9, where a GPU's sine is a constant. The other decides nothing or stays small.
    const auto reference = cpu::open_reference();
    for (const std::string variation :
         {"sinusoidal", "cylinder", "disc", "diamond", "tangent", "sin", "cos", "sec", "pdj"}) {
        const Flame flame = flame_of(fmt::format(R"(<xform weight="1" square="1"/>
            <finalxform {}="0.3" pdj_a="1" pdj_b="1.3" pdj_c="0.7" pdj_d="1" coefs="1e9 0 0 1 0 0" post="1 0 1 1 0.5 0.5"/>)",
                                                 variation));
        const Spread expected = spread_of(accumulate(*reference, plan_of(flame, samples / 10)));
        EXPECT_NEAR(spread_of(accumulate(device(), plan_of(flame, samples / 10))).variance / expected.variance, 1, 0.04)
            << variation;
    }
}

TEST_P(Orbit, AgreesWithTheDoublePrecisionReferenceWithinNoise) {
    const Rendered ours = render(busy()),
                   reference = accumulate(*cpu::open_reference(), plan_of(busy(), samples, {.seed = 9}));
    double chi_square = 0, cells = 0;
    for (int row = 0; row < 64; ++row) {
        for (int column = 0; column < 64; ++column) {
            const auto a = double(ours.histogram.at(column, row, channel::count)),
                       b = double(reference.histogram.at(column, row, channel::count));
            if (a + b < 20) continue;
            chi_square += (a - b) * (a - b) / (a + b);
            ++cells;
        }
    }
    ASSERT_GT(cells, 2000);
    EXPECT_NEAR(chi_square / cells, 1, 0.15);
}

} // namespace
} // namespace kiln::test
