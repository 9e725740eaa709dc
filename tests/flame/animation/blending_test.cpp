#include "flame/animation/animation.hpp"
#include "flame/io/write.hpp"
#include "flame/validate.hpp"
#include "numbers.hpp"
#include "support/flames.hpp"

#include <numbers>

namespace kiln::test {
namespace {

Flame at_time(Flame flame, double time) {
    flame.time = time;
    return flame;
}

Flame with_xform(const std::string& attributes, std::string_view settings = "") {
    return flame_of("<xform weight=\"1\" " + attributes + "/>", settings);
}

std::string failure_of(const auto& work) try {
    work();
    return "no error";
} catch (const Error& error) {
    return error.what();
}

TEST(Keyframes, IdenticalOnesGiveThatFlameAtEveryTime) {
    for (const char* rules :
         {"", R"(interpolation="smooth")", R"(interpolation_type="linear" palette_interpolation="hsv")"}) {
        Flame flame = busy(rules);
        flame.first_layer().xforms[1].affine = {.a = -0.5, .d = -0.0, .e = 0};
        std::vector<Flame> keys;
        for (const double time : {0, 7, 10, 31}) keys.push_back(at_time(flame, time));
        const Animation animation = Animation::keyframes(keys, 0.5);
        for (double time = -0.5; time < 32; time += 0.37) ASSERT_TRUE(agree(animation.at(time), flame, 0)) << time;
    }
}

TEST(Keyframes, EaseEachSpanAsItsFirstKeySays) {
    const auto zoom_at = [](const std::string& easing, double time) {
        const Flame first = with_xform(R"(linear="1")", fmt::format(R"(kiln_easing="{}")", easing));
        const Flame second = with_xform(R"(linear="1")", R"(zoom="1" time="4")");
        const Flame third = with_xform(R"(linear="1")", R"(zoom="2" time="8")");
        return Animation::keyframes({Flame::parse(to_xml(first)), second, third}).at(time).camera.zoom;
    };
    for (const auto& [easing, zoom] : {std::pair{"none", 0.25}, {"in", 0.0625}, {"out", 0.4375}, {"in_out", 0.15625}}) {
        EXPECT_DOUBLE_EQ(zoom_at(easing, 1), zoom) << easing;
        EXPECT_DOUBLE_EQ(zoom_at(easing, 5), 1.25) << easing;
    }
}

TEST(Keyframes, WithALoopLengthLeadBackIntoTheFirstWithoutASeam) {
    for (const std::string rule : {"", R"( interpolation="smooth")"}) {
        std::vector keys{with_xform(R"(linear="1")", R"(time="2" kiln_loop_frames="12")" + rule),
                         with_xform(R"(linear="1")", R"(time="6" zoom="1" rotate="120")" + rule),
                         with_xform(R"(linear="1")", R"(time="10" zoom="3" rotate="240")" + rule)};
        const Animation loop = Animation::keyframes(keys);
        EXPECT_EQ(loop.end_frame(), 14);
        EXPECT_EQ(loop.marks(), (std::vector<double>{2, 6, 10}));
        EXPECT_TRUE(loop.warnings().empty());
        EXPECT_NEAR(loop.at(12).camera.zoom, 1.5, 0.1);
        for (const double time : {1.5, 2.0, 2.5}) {
            EXPECT_NEAR(loop.at(time + 12).camera.zoom, loop.at(time).camera.zoom, 1e-12);
            EXPECT_NEAR(loop.at(time + 12).camera.rotate, loop.at(time).camera.rotate + 360, 1e-9);
        }
        keys[0].loop.frames = 8;
        EXPECT_EQ(Animation::keyframes(keys).end_frame(), 10);
        EXPECT_FALSE(Animation::keyframes(keys).warnings().empty());
    }
}

TEST(Keyframes, PassExactlyThroughEachKey) {
    const Flame other = flame_of(R"(<xform weight="1" julian="1" julian_power="7" coefs="0.3 0.1 0.2 -0.9 0 0"/>)");
    const Flame first = with_xform(R"(julian="1" julian_power="0.1")", R"(interpolation="smooth")");
    const Animation animation =
        Animation::keyframes({at_time(first, 0), at_time(first, 3), at_time(other, 10), at_time(first, 11)});
    const Xform xform = animation.at(10).first_layer().xforms.at(0);
    EXPECT_EQ(xform.affine, other.first_layer().xforms[0].affine);
    EXPECT_EQ(xform.variations, other.first_layer().xforms[0].variations);
    EXPECT_EQ(animation.end_frame(), 11);
    EXPECT_EQ(animation.warnings().size(), 1U) << "the first key cannot be smooth";
}

TEST(Keyframes, StayRenderableBeyondTheKeys) {
    const Flame faint =
        with_xform(R"(linear="1" opacity="0")", R"(filter="0" estimator_radius="0" gamma="1" quality="1")");
    const Flame bold =
        with_xform(R"(linear="1")", R"(filter="2" estimator_minimum="3" gamma="9" quality="99" supersample="4")");
    const Animation animation = Animation::keyframes({at_time(faint, 0), at_time(bold, 1)});
    for (const double time : {-0.5, 0.0, 1.5}) EXPECT_NO_THROW(validate(animation.at(time))) << time;
}

TEST(Keyframes, TimesMustIncrease) {
    EXPECT_EQ(failure_of([] {
                  Animation::keyframes({gasket(), gasket()});
              }),
              "test.flame:1: keyframes' times must increase, but this flame's is 0 and the one before has 0");
}

TEST(Blend, LogTurnsAnAxisWhereLinearShortensIt) {
    const Flame turned = with_xform(R"(linear="1" coefs="0 4 -4 0 2 0")");
    const Affine<double> by_angle = blend(with_xform(R"(linear="1")"), turned, 0.5).first_layer().xforms[0].affine;
    EXPECT_NEAR(by_angle.a, std::numbers::sqrt2, 1e-12);
    EXPECT_NEAR(by_angle.d, std::numbers::sqrt2, 1e-12);
    EXPECT_EQ(by_angle.c, 1);
    const Flame straight = with_xform(R"(linear="1")", R"(interpolation_type="linear")");
    EXPECT_EQ(blend(straight, turned, 0.5).first_layer().xforms[0].affine, (Affine<double>{0.5, -2, 1, 2, 0.5, 0}));
}

TEST(Blend, StaggerMovesOneXformAtATime) {
    Flame to = gasket();
    for (Xform& xform : to.first_layer().xforms) xform.weight += 2;
    const Flame half = blend(gasket(), to, 0.5, 1);
    EXPECT_EQ(half.first_layer().xforms[0].weight, 7);
    EXPECT_NEAR(half.first_layer().xforms[1].weight, 4, 1e-12);
    EXPECT_EQ(half.first_layer().xforms[2].weight, 2);
    EXPECT_EQ(blend(with_xform(R"(color="0")"), with_xform(R"(color="1")"), 0.5, 1).first_layer().xforms[0].colour,
              0.5);
}

TEST(Blend, CarriesWhatFlam3Lacks) {
    const Flame from =
        with_xform(R"(falloff2="1" falloff2_type="0" falloff2_scatter="1" var_color="0" color_speed="-1")",
                   R"(version="EMBER" cam_yaw="3" cam_dof="1" logscale_k2="8")");
    const Flame to = with_xform(R"(falloff2="1" falloff2_type="2" falloff2_scatter="2" color_speed="-0.5"
                                   julia3D="1" julia3D_power="5" pre_spherical="0.5")",
                                R"(version="EMBER" cam_yaw="-3" overall_curve="0 0 0.2 0.6 0.5 0.7 0.8 0.9 1 1")");
    Numbers early = numbers_of(blend(from, to, 0.25)), late = numbers_of(blend(from, to, 0.75));
    EXPECT_EQ(early["xform 0 falloff2_scatter 0"], 1.25);
    EXPECT_EQ(early["xform 0 var_color 0"], 0.25);
    EXPECT_EQ(early["xform 0 weight, colour, speed, opacity 2"], -0.875);
    EXPECT_EQ(early["xform 0 julia3D 0"], 0.25);
    EXPECT_EQ(early["xform 0 julia3D_power 0"], 5);
    EXPECT_EQ(early["cam_dof"], 0.75);
    EXPECT_NEAR(early["cam_yaw"], 3 + (2 * std::numbers::pi - 6) / 4, 1e-12);
    for (const auto& [name, before, after] : {std::tuple("xform 0 falloff2_type 0", 0.0, 2.0),
                                              {"xform 0 pre_spherical 0", 0, 0.5},
                                              {"logscale_k2", 8, 0}}) {
        EXPECT_EQ(early[name], before) << name;
        EXPECT_EQ(late[name], after) << name;
    }
    const Curve start = blend(from, to, 0).tone.curves.overall;
    ASSERT_EQ(start.size(), 5U);
    for (const CurvePoint& point : start) EXPECT_EQ(point.x, point.y);
    EXPECT_EQ(blend(from, to, 1).tone.curves.overall, to.tone.curves.overall);
}

TEST(Blend, StretchesTheShorterPalette) {
    Flame from = gasket(R"(palette_interpolation="rgb")"), to = gasket();
    to.first_layer().palette.assign(512, {0, 0, 0, 1});
    const Palette half = blend(from, to, 0.5).first_layer().palette;
    ASSERT_EQ(half.size(), 512U);
    EXPECT_EQ(half[0].r, 0.5);
    EXPECT_EQ(half[511].g, 0.5);
}

TEST(Keyframes, TheLookSuppliesWhatOnlySomeKeysState) {
    Flame from = gasket(R"(palette_interpolation="rgb")"), to = at_time(gasket(), 2);
    from.tone.highlight_power = from.tone.gamma_threshold = std::nullopt;
    from.first_layer().palette_mode.reset();
    from.first_layer().palette = {{0, 0, 0, 1}, {1, 1, 1, 1}};
    to.tone.highlight_power = 3;
    to.tone.gamma_threshold = 0.03;
    to.first_layer().palette.assign(4, {0, 0, 0, 1});
    const auto halfway = [&](Look look) { return Animation::keyframes({from, to}, 0, look).at(1); };

    EXPECT_EQ(halfway(Look::automatic), halfway(Look::flam3));
    EXPECT_EQ(halfway(Look::flam3).tone.highlight_power, 1);
    EXPECT_EQ(halfway(Look::fractorium).tone.highlight_power, 2);
    EXPECT_EQ(halfway(Look::apophysis).tone.gamma_threshold, 0.015);
    // The shorter palette is stretched in steps for flam3, and smoothly for Fractorium.
    EXPECT_EQ(halfway(Look::flam3).first_layer().palette[1].r, 0);
    EXPECT_EQ(halfway(Look::fractorium).first_layer().palette[1].r, 0.25);

    const Animation sequence = Animation::sequence({from, to}, {{2, 0, 2}, {2, 0, 2}}, Look::fractorium);
    EXPECT_EQ(sequence.at(1).tone.highlight_power, 2);
    to.tone.highlight_power.reset();
    EXPECT_FALSE(halfway(Look::fractorium).tone.highlight_power) << "the look is not written into the flame";
}

Flame swinging() {
    return flame_of(R"(<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0.1 0">
                         <motion motion_frequency="2" motion_function="triangle" swirl="0.4" post="0 0 0 0 1 0"/></xform>
                       <xform weight="1" linear="1" animate="0" coefs="0.5 0 0 0.5 0.5 0"/>
                       <finalxform linear="1"/>)");
}

TEST(Loop, SpinsAndSwings) {
    const Flame flame = Loop(swinging()).at(0.125);
    EXPECT_NEAR(flame.first_layer().xforms[0].affine.d, std::sqrt(0.125), 1e-12);
    EXPECT_EQ(flame.first_layer().xforms[0].affine.c, 0.1);
    EXPECT_EQ(flame.first_layer().xforms[0].post.c, 1);
    EXPECT_EQ(flame.first_layer().xforms[0].variations.at(1).weight, 0.4);
    EXPECT_EQ(flame.first_layer().xforms[1].affine, swinging().first_layer().xforms[1].affine);
    EXPECT_EQ(numbers_of(flame)["final coefs 0"], 1);
    EXPECT_EQ(to_xml(flame).find("<motion"), std::string::npos);
}

TEST(Loop, ClosesWithoutAJump) {
    const Animation loop = Animation::sequence({swinging()}, 7);
    EXPECT_TRUE(agree(loop.at(0), swinging(), 0));
    for (const double time : {-0.5, 0.0, 0.25}) EXPECT_TRUE(agree(loop.at(7 + time), loop.at(time), 0)) << time;
    EXPECT_TRUE(agree(loop.at(7 - 1e-9), loop.at(0), 1e-8));
}

TEST(Sequence, NeverJumps) {
    Flame other = swinging();
    other.first_layer().xforms[0].animate = 0;
    other.first_layer().xforms[1].animate = 1;
    other.first_layer().xforms[1].affine = {.a = -0.3, .b = 0.2, .d = -0.4, .e = -0.6};
    other.camera.rotate = 350;
    const Animation sequence = Animation::sequence({swinging(), other, swinging()}, 10, 2, {.stagger = 0.5});
    ASSERT_EQ(sequence.end_frame(), 80);
    for (int step = -50; step < 4050; ++step)
        ASSERT_TRUE(agree(sequence.at(step / 50.0), sequence.at((step + 1) / 50.0), 0.05)) << step / 50.0;
}

TEST(Motion, FaultsNameTheirLine) {
    const auto loop_with = [](const std::string& attributes) {
        return Animation::sequence(
            {flame_of("\n<xform weight=\"1\" linear=\"1\"><motion " + attributes + "/></xform>")}, 9);
    };
    EXPECT_EQ(failure_of([&] { loop_with(R"(linear="0,5")"); }),
              "test.flame:2: linear in this xform's <motion> must be a finite number, got \"0,5\"");
    for (const char* bad : {R"(motion_function="saw")", R"(motion_frequency="1.5")", R"(coefs="1 2")"})
        EXPECT_TRUE(failure_of([&] { loop_with(bad); }).starts_with("test.flame:2: ")) << bad;
    EXPECT_EQ(loop_with(R"(wobble="1")").warnings().at(0).text(),
              "test.flame:2: wobble in this xform's <motion> is not supported and is ignored");
}

TEST(BlendRules, ABadOneIsKeptAndReportedOnlyByAnAnimation) {
    const Flame odd = gasket(R"(palette_interpolation="lab")");
    EXPECT_TRUE(odd.info.warnings.empty());
    EXPECT_NE(to_xml(odd).find(R"(palette_interpolation="lab")"), std::string::npos);
    EXPECT_EQ(Animation::keyframes({odd}).warnings().at(0).message,
              R"(palette_interpolation="lab" is none of hsv_circular, hsv, rgb, sweep, so hsv_circular is used)");
    for (const char* bad : {R"(hsv_rgb_palette_blend="x")", R"(version="EMBER" rotations="-1")"}) {
        const Flame flame = gasket(bad);
        EXPECT_THROW(Animation::keyframes({flame}), InputError) << bad;
    }
}

TEST(BlendRules, SurviveBeingWritten) {
    Flame flame = gasket(R"(Interpolation_Space="older")");
    EXPECT_EQ(flame.blend.affines, AffineBlend::older);
    const BlendRules rules{Interpolation::smooth, AffineBlend::linear, PaletteBlend::sweep, 0.25};
    flame.blend = rules;
    EXPECT_EQ(flames_in(to_xml(flame))[0].blend, rules);
}

} // namespace
} // namespace kiln::test
