// The orbits, colours and camera of the jwildfire look, and layers in every look, on every back end.

#include "sampling/motion_blur.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"

#include <cmath>

namespace kiln::test {
namespace {

class JWildfire : public BackendTest {
protected:
    static constexpr double gain = 200.0 / 256, tolerance = 0.004;

    /// The attributes of an xform that sends every point to the middle of a cell.
    static std::string to_cell(int column, int row) {
        return fmt::format(R"( linear="1" coefs="0 0 0 0 {} {}" )", (column + 0.5) / 64, (row + 0.5) / 64);
    }
    /// The palette's entry i is (i, 255 - i, 40).
    static Flame parse(const std::string& xforms, const std::string& attributes = "") {
        Flame flame = on_plain_cells(flame_of(xforms, R"(version="JWildfire" quality="100" )" + attributes));
        EXPECT_TRUE(flame.unsupported().empty());
        for (int i = 0; i < 256; ++i) flame.first_layer().palette[i] = {i / 255.0, 1 - i / 255.0, 40 / 255.0, 1};
        return flame;
    }
    static Flame spot(const std::string& of_xform = "", const std::string& of_flame = "") {
        return parse(R"(<xform weight="1" )" + to_cell(40, 20) + of_xform + "/>", of_flame);
    }

    void render(const Flame& flame, Look look = Look::jwildfire, const SampleOptions& options = {}) {
        const auto first = std::make_shared<const SamplePlan>(flame, look, Grid{64, 64}, options);
        rendered = accumulate_all(device(), all_plans(plan_still(flame, look, options, first)));
        samples = flame.sampling.quality * 64 * 64;
    }

    /// For each of the samples that the quality asks for.
    double count(int column, int row) const { return rendered.histogram.at(column, row).density / samples; }
    double plotted() const { return rendered.sum(channel::count) / samples; }
    void expect_levels(int column, int row, const Rgb& expected) const {
        const Histogram::Cell cell = rendered.histogram.at(column, row);
        const Rgb found{cell.red, cell.green, cell.blue};
        for (int i = 0; i < 3; ++i) EXPECT_NEAR(255 * found[i] / cell.density, expected[i], 0.4) << "channel " << i;
    }
    static Rgb entry(double index, double factor = gain) {
        return {factor * index, factor * (255 - index), factor * 40};
    }

    Rendered rendered;
    double samples = 0;
};
ON_EVERY_BACKEND(JWildfire);

TEST_P(JWildfire, ThePaletteSpans254EntriesAndMayBlend) {
    Flame flame = spot(R"(color="0.875" symmetry="-1")");
    render(flame);
    EXPECT_EQ(count(40, 20), 1);
    expect_levels(40, 20, entry(222));
    flame.first_layer().smooth_gradient = true;
    render(flame);
    expect_levels(40, 20, entry(222.25));
    flame.first_layer().xforms[0].colour = -0.5;
    render(flame);
    expect_levels(40, 20, {0, 0, 0});
}

TEST_P(JWildfire, AntialiasingMovesAQuarterOfTheSamples) {
    Flame flame = spot();
    flame.sampling.antialiasing = {0.25, 1};
    render(flame);
    // The distance is exp(sqrt(e)) - 1 for an exponential variate e. Rounding to cells adds about 1/12 on each axis.
    double expected = 0, found = 0;
    for (double e = 0.0005; e < 20; e += 0.001)
        expected += 0.001 * std::exp(-e) * std::pow(std::expm1(std::sqrt(e)), 2);
    for (int row = 0; row < 64; ++row)
        for (int column = 0; column < 64; ++column)
            found += count(column, row) * (std::pow(column - 40, 2) + std::pow(row - 20, 2));
    EXPECT_NEAR(found, 0.25 * (expected + 1.0 / 6), 0.05);
    EXPECT_NEAR(count(41, 20), count(40, 19), 0.002);
}

TEST_P(JWildfire, OpacityAndDensityAreChances) {
    Flame flame =
        parse(R"(<xform weight="1" opacity="0.3")" + to_cell(5, 5) + R"(/><xform weight="1")" + to_cell(9, 9) + "/>");
    flame.first_layer().density = 0.5;
    render(flame);
    EXPECT_FALSE(rendered.histogram.format.weighted());
    EXPECT_NEAR(count(5, 5), 0.5 * 0.3 * 0.25, tolerance);
    EXPECT_NEAR(count(9, 9), 0.5 * 0.25, tolerance);
}

TEST_P(JWildfire, OrbitsStartWithXformZero) {
    render(parse(R"(<xform weight="1" chaos="1 0")" + to_cell(5, 5) + R"(/><xform weight="99" chaos="0 1")" +
                 to_cell(9, 9) + "/>"));
    EXPECT_EQ(count(5, 5), 1);
}

TEST_P(JWildfire, ABadPointLastsUntilItsTest) {
    // Two draws in 1024 take the xform that overflows, and the other keeps a bad point bad.
    Flame flame = parse(R"(<xform weight="1022" linear="1" coefs="0.5 0 0 0.5 0.2 0.2"/>
                           <xform weight="2" linear="1e200" coefs="1e200 0 0 1 0 0" post="1e200 0 0 1 0 0"/>)");
    flame.sampling.quality = 2500;
    // A period of 1000 steps starts well if the last ended well, or else if the new point survives its warm-up.
    const double survival = 1 - 2.0 / 1024, period = std::pow(survival, 1000), warm_up = std::pow(survival, 44);
    const double starts_well = warm_up / (1 - period * (1 - warm_up));
    for (const Pairing pairing : {Pairing::never, Pairing::always}) {
        render(flame, Look::jwildfire, {.pairing = pairing});
        // The pairs of a group go bad together, so their share is less certain.
        EXPECT_NEAR(plotted(), starts_well * (1 - period) / (1000 * (1 - survival)),
                    pairing == Pairing::never ? 0.015 : 0.06);
        EXPECT_EQ(count(25, 25), plotted());
    }
}

TEST_P(JWildfire, AnOrbitThatComesVeryNearThePoleOfCscStaysThere) {
    render(parse(R"(<xform weight="1" csc="1" coefs="0 0 0 0 1e-9 0" post="1 0 0 1 0.2 0.2"/>)"));
    EXPECT_EQ(count(12, 12), 1);
}

TEST_P(JWildfire, RareJumpsAreNotOutnumberedByTheStartsOfOrbits) {
    // An orbit's first jump is at its start, and with this chance it hardly ever makes another.
    Flame flame = parse(R"(<xform weight="1" pre_stabilize="0" pre_stabilize_p="0.0001" linear="1"/>)");
    EXPECT_GE(plan_of(flame, 1, {}, Look::jwildfire)->walker_length(), 100'000);
    flame.sampling.orbit_length = 500;
    EXPECT_EQ(plan_of(flame, 1, {}, Look::jwildfire)->walker_length(), 500);
}

TEST_P(JWildfire, EveryFinalXformAppliesInOrderAndLeavesTheColour) {
    render(parse(R"(<xform weight="1" color="0.5" symmetry="-1")" + to_cell(10, 10) + R"(/>
        <finalxform color="1" opacity="0" linear="1" coefs="1 0 0 1 0.125 0"/><finalxform linear="1" coefs="0 1 1 0 0 0" dc_linear="0"/>)"));
    EXPECT_EQ(count(10, 18), 1);
    expect_levels(10, 18, entry(127));
}

TEST_P(JWildfire, ColourTypesSetTheRgb) {
    const auto after_final = [&](const std::string& attributes) {
        render(parse(R"(<xform weight="1" color="0.5" symmetry="-1")" + to_cell(10, 10) +
                     R"(/><finalxform linear="1" coefs="1 0 0 1 0.25 0" )" + attributes + "/>"));
    };
    after_final(R"(color_type="CYCLIC" symmetry="0.7")");
    expect_levels(26, 10, entry(51));
    after_final(R"(color_type="DISTANCE" color="0.9" symmetry="0.5")");
    expect_levels(26, 10, entry(324 - 256));
    after_final(R"(color_type="TARGETG" color="1" symmetry="0.5")");
    expect_levels(26, 10, entry(0.75 * 127 + 0.25 * 254));
    after_final(R"(color_type="TARGET" targetcolor="0 0 1" symmetry="0")");
    expect_levels(26, 10, {gain * 127 / 2, gain * 128 / 2, gain * (40 + 255) / 2});
    render(spot(R"(color="0.5" color_type="NONE")"));
    expect_levels(40, 20, {0, 0, 0});
}

TEST_P(JWildfire, TheStepsOfAnRgbFitADarkPalette) {
    Flame flame = spot(R"(color_type="TARGETG")");
    flame.first_layer().palette.assign(256, {0.1, 0.05, 0, 1});
    render(flame);
    expect_levels(40, 20, {gain * 25.5, gain * 12.75, 0});
    EXPECT_NEAR(255 * 255 * rendered.histogram.format.colour_unit, gain * 25.5, 1e-9);
}

TEST_P(JWildfire, ModifiersChangeThePlottedColour) {
    const auto [red, green, blue] = entry(254);
    const double light = 0.299 * red + 0.588 * green + 0.113 * blue;
    const auto modify = [&](const std::string& attributes) {
        render(spot(R"(color="1" symmetry="-1" )" + attributes));
    };
    modify(R"(mod_gamma="0.4")");
    expect_levels(40, 20, entry(254, gain * std::pow(light, 4.2 / 3.8 - 1)));
    modify(R"(mod_contrast="-2.4")");
    expect_levels(40, 20, {(red + 127.5) / 2, (green + 127.5) / 2, (blue + 127.5) / 2});
    modify(R"(mod_saturation="-1")");
    expect_levels(40, 20, {light, light, light});
    modify(R"(mod_hue="-0.333333")");
    expect_levels(40, 20, {green, blue, red});
    modify(R"(mod_hue="0.5")");
    expect_levels(40, 20, {red, green, green});
}

TEST_P(JWildfire, TheCameraSeesDepthAndDropsWhatIsBehindIt) {
    // The point is (0.2, 0.1, 0.5): the offsets of the three affines are added.
    const auto seen_by = [&](const std::string& camera) {
        render(parse(R"(<xform weight="1" color="0" symmetry="-1" linear3D="1" coefs="0 0 0 0 0.1 0.1"
                         yzCoefs="0 0 0 0 0 0.2" zxCoefs="0 0 0 0 0.1 0.3"/>)",
                     camera));
    };
    seen_by(R"(cam_persp="1")");
    EXPECT_EQ(count(int(64 * 0.4), int(64 * 0.2)), 1);
    seen_by(R"(cam_pitch="-1.5707963" cam_pos_y="0.1")");
    EXPECT_EQ(count(int(64 * 0.2), int(64 * 0.6)), 1);
    seen_by(R"(cam_roll="1.5707963" cam_pos_x="0.1")");
    EXPECT_EQ(count(int(64 * 0.6), int(64 * 0.1)), 1);
    seen_by(R"(cam_persp="3" cam_pos_x="-0.4" cam_pos_y="-0.3")");
    EXPECT_EQ(plotted(), 0);

    seen_by(R"(cam_zdimish="2" cam_zdimdist="1" cam_zdimcolor="1 0 0")");
    const double kept = std::exp(-0.5);
    expect_levels(12, 6, {255 * (1 - kept), kept * gain * 255, kept * gain * 40});
    // With no fade, every sample lies on a circle of radius 0.1 * dof * (zpos - z), which is 4 cells.
    seen_by(R"(cam_dof="1.25" cam_zpos="1" cam_dof_fade="0")");
    EXPECT_EQ(rendered.sum(channel::count, 10, 4, 15, 9), 0);
    EXPECT_EQ(rendered.sum(channel::count, 8, 2, 17, 11), samples);
}

TEST_P(JWildfire, PostSymmetryAndPostBlurAddEachSampleToSeveralCells) {
    const std::string centre = R"(post_symmetry_centre_x="0.5" post_symmetry_centre_y="0.5" )";
    render(spot("", centre + R"(post_symmetry_type="POINT" post_symmetry_order="4")"));
    EXPECT_NEAR(count(40, 20), 2, 3 * tolerance);
    for (const auto& [column, row] : {std::pair(43, 40), {23, 43}, {20, 23}})
        EXPECT_NEAR(count(column, row), 1, 3 * tolerance);
    render(
        spot("", centre + R"(post_symmetry_type="X_AXIS" post_symmetry_distance="0.25" post_symmetry_rotation="0")"));
    for (const int column : {48, 15}) EXPECT_NEAR(count(column, 20), 1, 2 * tolerance);

    render(spot(R"(color="1" symmetry="-1")", R"(post_blur_radius="2" post_blur_fade="0.8" post_blur_falloff="3")"));
    EXPECT_NEAR(count(40, 20), 1, 2 * tolerance);
    EXPECT_NEAR(count(38, 22), 0.2, tolerance);
    expect_levels(42, 20, entry(254, gain / 8));
}

TEST_P(JWildfire, LayersShareTheSamplesInEveryLook) {
    Flame flame = spot(R"(color="0" symmetry="-1")");
    flame.layers.resize(3, flame.first_layer());
    flame.layers[0].visible = false;
    flame.layers[2].xforms[0].affine.c = 10.5 / 64;
    flame.layers[2].palette.assign(256, {0.2, 0.4, 1, 1});
    flame.layers[2].weight = 1.5;
    for (const Look look : resolved_looks) {
        SCOPED_TRACE(name_of(look));
        const bool is_own = look == Look::jwildfire;
        flame.camera.centre = is_own ? on_plain_cells(gasket()).camera.centre : gasket().camera.centre;
        render(flame, look);
        EXPECT_EQ(count(40, 20), 0.5);
        EXPECT_EQ(count(10, 20), 0.5);
        const double factor = is_own ? gain : 1;
        expect_levels(40, 20, entry(0, factor));
        expect_levels(10, 20, {factor * 1.5 * 51, factor * 1.5 * 102, factor * 1.5 * 255});
    }
}

TEST_P(JWildfire, BlurCopiesFollowTheCurvesAndDarken) {
    // Copies 1 and 2 are at frames 5 and 4, and the curve moves the point by 8 cells a frame.
    render(spot(
        R"(color="0" symmetry="-1" xyCoeff20Curve_enabled="true" xyCoeff20Curve_point_count="2" xyCoeff20Curve_x0="1"
                   xyCoeff20Curve_y0="0.01" xyCoeff20Curve_x1="9" xyCoeff20Curve_y1="1.01")",
        R"(frame="5" motion_blur_length="2" motion_blur_timestep="1" motion_blur_decay="2")"));
    EXPECT_NEAR(count(32, 20), 2.0 / 3, 1e-5);
    EXPECT_NEAR(count(24, 20), 1.0 / 3, 1e-5);
    expect_levels(24, 20, entry(0, gain * (1 - 0.07 * 4)));
}

TEST_P(JWildfire, KeyframedLayersAreBlurredWithTheirOwnPalettes) {
    Flame flame = spot(R"(color="0" symmetry="-1" opacity="0.5")");
    flame.layers.push_back(flame.first_layer());
    flame.layers[1].xforms[0].affine.f = 50.5 / 64;
    flame.sampling.temporal_samples = 2;
    const auto motion = [flame](double time) {
        Flame moved = flame;
        moved.layers[1].xforms[0].affine.c += time / 4;
        moved.layers[1].palette.assign(256, {time + 0.5, 0, 0, 1});
        return moved;
    };
    rendered = accumulate_all(device(), all_plans(plan_blur_batch(flame, Look::jwildfire, {64, 64}, {}, motion)));
    samples = double(rendered.statistics.iterations);
    EXPECT_NEAR(count(40, 20), 0.25, tolerance);
    EXPECT_NEAR(count(48, 50), 0.125, tolerance);
    expect_levels(40, 20, entry(0));
    expect_levels(32, 50, {0, 0, 0});
    expect_levels(48, 50, {200.0 * 255 / 256, 0, 0});
}

TEST_P(JWildfire, AllFeaturesTogetherAreTheReferencesInEveryMode) {
    Flame flame = jwildfire_in_full();
    flame.sampling.orbit_length = 1500;
    const auto plan = plan_of(flame, 100'000, {}, Look::jwildfire);
    const Rendered expected = accumulate(*cpu::open_reference(2), plan);
    const Rendered found = accumulate(device(), plan, {Mode::tiled}, 30'000);
    for (const int channel : {channel::red, channel::green, channel::blue, channel::count})
        for (const int quarter : {0, 1, 2, 3})
            EXPECT_NEAR(found.quarter(channel, quarter) / expected.quarter(channel, quarter), 1, 0.005);
    EXPECT_TRUE(found.histogram == accumulate(device(), plan, {Mode::packed}).histogram);
}

} // namespace
} // namespace kiln::test
