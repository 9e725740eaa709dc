// Reading, writing and saving JWildfire's files.

#include "flame/io/write.hpp"
#include "flame/motion_curves.hpp"
#include "flame/samples.hpp"
#include "flame/settings.hpp"
#include "flame/validate.hpp"
#include "util/platform/files.hpp"

#include <fmt/ranges.h>

namespace kiln::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

Flame jwildfire_flame(const std::string& attributes, const std::string& children = plain_xform) {
    return flame_with("version='JWildfire V9.00' " + attributes, children);
}

std::string needs(const Flame& flame) {
    std::vector<std::string> names;
    for (const Unsupported& item : flame.unsupported()) names.push_back(item.name);
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string curve(std::string_view prefix, const std::vector<std::array<double, 2>>& points, bool enabled = true) {
    std::string text =
        fmt::format(" {0}_enabled='{1}' {0}_view_xmin='2' {0}_point_count='{2}' ", prefix, enabled, points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        text += fmt::format("{0}_x{1}='{2}' {0}_y{1}='{3}' ", prefix, i, points[i][0], points[i][1]);
    return text;
}

const std::string everything =
    "<jwf-flame cam_zoom='2' preserve_z='1' filter_kernel='SINEPOW5' background_ul='1 0 0' mixer_mode='RGB'" +
    curve("mixer_gg_curve", {{0, 0}, {25600, 100}}, false) + curve("gammaCurve", {{0, 1}, {9, 2}}) +
    "gammaCurve_parent_curve='gammaCurve_parent'" + curve("gammaCurve_parent", {{0, 1}}, false) +
    ">\n<layer visible='0'><xform weight='1' odd='1'/></layer>\n<layer density='0.5' smooth_gradient='1'>\n"
    "<xform weight='1' color='0.25' julian='1' julian#1#='2' color_type='TARGET' targetcolor='1 0.5 0' mod_hue='0.5'" +
    curve("julian#1#_power", {{0, 1}, {4, 5}}) +
    "/>\n<finalxform color='0.25' zxPost='1 2 3 4 5 6'/><finalxform color='0.25' disc='1'/>\n</layer></jwf-flame>";

/// Calls `check` with the text above, and with each of the reference's flames if KILN_SHARED is set.
void for_each_jwildfire_file(const std::function<void(const std::string&)>& check) {
    check(everything);
    const auto shared = shared_folder();
    if (!shared) return;
    for (const char* folder : {"jwildfire/flames", "jwildfire/features"}) {
        for (const auto& entry : std::filesystem::directory_iterator(*shared / folder)) {
            SCOPED_TRACE(entry.path());
            if (entry.path().extension() == ".flame") check(read_file(entry.path(), 1 << 24));
        }
    }
}

TEST(JWildfire, IsKnownByItsVersionOrItsOwnAttributes) {
    for (const char* attributes : {"version='JWildfire Swan'", "version='V0.40 (01.04.2012)'", "white_level='200'",
                                   "version='Swan' white_level='200'"})
        EXPECT_EQ(flame_with(attributes).info.app, SourceApp::jwildfire) << attributes;
    for (const char* attributes : {"", "version='2.09'", "contrast='1' cam_zoom='1' oversample='2' cam_pitch='1'",
                                   "version='Apophysis 7x' white_level='200'", "version='FLAM3-3.1' white_level='200'"})
        EXPECT_NE(flame_with(attributes).info.app, SourceApp::jwildfire) << attributes;
    Flame edited = flame_with("");
    edited.tone.white_level = 100;
    EXPECT_EQ(Flame::parse(edited.xml()).info.app, SourceApp::flam3);
    for (const CorpusFile& file : corpus_files()) {
        if (file.row.starts_with("jwildfire/") || !file.flam3_renders_it) continue;
        EXPECT_NE(Flame::load(file.path).info.app, SourceApp::jwildfire) << file.path;
    }
}

TEST(JWildfire, HasItsOwnDefaultsAndLimits) {
    const Flame flame = jwildfire_flame("oversample='9' soloxform='1'",
                                        "<xform weight='1' color='3' symmetry='-2' antialias_radius='2'/>"
                                        "<xform color_speed='1' plotmode='off'/><symmetry kind='3'/>"
                                        "<palette count='1' format='RGB'>FFFFFF</palette>");
    EXPECT_EQ(std::tuple(flame.width(), flame.sampling.quality, flame.filter.radius, flame.sampling.supersample),
              std::tuple(800, 100, 0.75, 6));
    EXPECT_EQ(flame.sampling.antialiasing.radius, 2);
    std::vector<std::array<double, 3>> colours;
    for (const Xform& xform : flame.first_layer().xforms)
        colours.push_back({xform.colour, xform.colour_speed, xform.opacity});
    EXPECT_THAT(colours, ElementsAre(ElementsAre(3, 1.5, 1), ElementsAre(0, 0.5, 1)));
    EXPECT_EQ(flame.first_layer().palette[1], (Rgba{0, 0, 0, 1}));
}

TEST(JWildfire, AGradientOfOneColourIsAPlainBackground) {
    const Tone plain = jwildfire_flame("background_type='GRADIENT_2X2' background_ul='0 0 1' background_ur='0 0 1' "
                                       "background_ll='0 0 1' background_lr='0 0 1' background_cc='1 1 1'")
                           .tone;
    EXPECT_FALSE(plain.gradient);
    EXPECT_THAT(plain.background, ElementsAre(0, 0, 1));
    EXPECT_EQ(jwildfire_flame("background_cc='1 1 1'").tone.gradient, (BackgroundGradient{.centre = Rgb{1, 1, 1}}));
}

TEST(JWildfire, WhatStaysOutIsRefusedByName) {
    EXPECT_EQ(
        needs(
            jwildfire_flame("sld_render_enabled='1' background_image='a.png' stereo3d_mode='ANAGLYPH' "
                            "cam_dof='1' cam_dof_shape='HEART' post_symmetry_type='ODD'" +
                                curve("oddCurve", {{0, 1}}),
                            "<xform wfield_type='PERLIN' wfield_color_intensity='1'/><bgxform coefs='1 0 0 1 0 0'/>")),
        "post_symmetry_type=\"ODD\", sld_render_enabled, background_image, stereo3d_mode, cam_dof_shape=\"HEART\", "
        "the motion curve oddCurve, <bgxform>, wfield_type");
    EXPECT_EQ(needs(jwildfire_flame("cam_dof_shape='HEART' filter_kernel='ODD'" + curve("oddCurve", {{0, 1}}, false),
                                    "<xform wfield_type='PERLIN' wfield_color_intensity='0'/>")),
              "");
}

TEST(JWildfire, AHiddenLayerIsRefusedOnlyWhenItIsShown) {
    Flame flame = Flame::parse(everything);
    EXPECT_EQ(needs(flame), "");
    EXPECT_NO_THROW(validate(flame));
    flame.first_layer().visible = true;
    ASSERT_EQ(needs(flame), "odd");
    EXPECT_EQ(flame.unsupported().front().location.line, 2);
}

TEST(JWildfire, WhatAnXformOrALayerNeedsGoesWhereItDoes) {
    Flame from = jwildfire_flame("", "<layer oddCurve_enabled='true' oddCurve_point_count='0'>"
                                     "<xform weight='1' linear='1' wfield_type='PERLIN' wfield_color_intensity='1'/>"
                                     "<finalxform linear='1' odd='1' odd_fx_priority='0'/></layer>");
    const std::vector<Unsupported> all = from.unsupported();
    ASSERT_EQ(all.size(), 3U) << needs(from);
    Flame to = jwildfire_flame("");
    to.first_layer().final_xforms = std::exchange(from.first_layer().final_xforms, {});
    EXPECT_EQ(needs(to), "odd");
    EXPECT_EQ(needs(from), all[0].name + ", " + all[1].name);

    to.layers.push_back(std::exchange(from.first_layer(), {}));
    EXPECT_EQ(needs(from), "");
    EXPECT_EQ(to.unsupported().size(), 3U);
    EXPECT_EQ(needs(to), needs(Flame::parse(to.xml())));
}

TEST(JWildfire, AMovedVariationIsReadWrittenAndSaved) {
    const std::string text =
        flame_xml("version='JWildfire'", "<xform disc='1' disc_fx_priority='0' disc#1#='2' disc#1#_fx_priority='-1'/>");
    Flame flame = Flame::parse(text);
    std::vector<Variation>& variations = flame.first_layer().xforms[0].variations;
    EXPECT_EQ(variations.at(0).moved_to, std::nullopt);
    EXPECT_EQ(variations.at(1).moved_to, Stage::pre);
    EXPECT_TRUE(Flame::parse(flame.xml()).layers == flame.layers);
    variations[0].moved_to = Stage::post;
    EXPECT_THAT(parse(text).with_flames({{0, flame}}), HasSubstr("disc='1' disc_fx_priority='1' disc#1#='2'"));
    EXPECT_EQ(needs(jwildfire_flame("", "<xform disc='1' disc_fx_priority='2' dc_odd='0' dc_odd_fx_priority='0'/>")),
              "disc_fx_priority=\"2\", dc_odd");
}

TEST(JWildfire, SubFlamesReportTheirNeedsAndKeepNoSecrets) {
    const auto holding = [](const std::string& inner) {
        std::string digits;
        for (const unsigned char byte : inner) digits += fmt::format("{:02X}", byte);
        return flame_xml("version='JWildfire'",
                         "<xform weight='1' subflame_wf='1' subflame_wf_flame='" + digits + "'/>");
    };
    const std::string inner = flame_xml("notes='secret' sld_render_enabled='1'", "<xform weight='1' odd='1'/>");
    const Flame flame = Flame::parse(holding(holding(inner)));
    EXPECT_EQ(needs(flame), "odd (in a sub-flame)");
    EXPECT_TRUE(Flame::parse(flame.xml()).layers == flame.layers);

    const Flame shared = without_private_text(Flame::parse(holding(inner)));
    EXPECT_THAT(shared.first_layer().xforms[0].variations[0].texts,
                testing::Contains(testing::AllOf(HasSubstr("<xform"), testing::Not(HasSubstr("secret")))));
    EXPECT_THAT(refusal([&] { Flame::parse(holding(holding(holding(holding(holding(inner)))))); }),
                HasSubstr("nested deeper than the limit of 4"));
    EXPECT_THAT(refusal([] { jwildfire_flame("", "<xform subflame_wf='1' subflame_wf_flame='3C6'/>"); }),
                HasSubstr("a.flame:2: subflame_wf_flame must be a text as pairs of hexadecimal digits"));
}

TEST(JWildfire, AParameterThatItNoLongerHasGetsAWarning) {
    const Flame flame = jwildfire_flame("", "<xform julian='1' julian_fx_priority='0' julian_old name='2'/>");
    EXPECT_EQ(needs(flame), "");
    EXPECT_THAT(flame.info.warnings,
                ElementsAre(testing::Property(&Warning::text, HasSubstr("ignoring julian_old name"))));
    EXPECT_EQ(needs(Flame::parse(flame.xml())), "");
    EXPECT_EQ(needs(jwildfire_flame("", "<xform julian='1' julian_odd='2'/>")), "julian_odd");
}

TEST(JWildfire, AFlameThatTheFirstReleaseStoredReadsAsItWasDrawn) {
    const std::string stored = flame_xml("version='JWildfire V7.30' oversample='1' supersample='1'");
    EXPECT_EQ(parse(stored).flame(0, ReadAs::drawn).info.app, SourceApp::apophysis);
    EXPECT_EQ(parse(Flame::parse(stored).xml()).flame(0, ReadAs::drawn).info.app, SourceApp::jwildfire);
}

TEST(JWildfire, BadCurvesNameTheirLine) {
    const auto verdict = [](const std::string& attributes) { return refusal([&] { jwildfire_flame(attributes); }); };
    EXPECT_THAT(verdict("gammaCurve_enabled='true'\ngammaCurve_point_count='2'"),
                HasSubstr("a.flame:2: gammaCurve_point_count"));
    EXPECT_THAT(verdict("gammaCurve_enabled='true' gammaCurve_point_count='99999'"), HasSubstr("limit of 65536"));
    EXPECT_THAT(verdict(curve("gammaCurve", {{0, 1}}) + "gammaCurve_parent_curve='gammaCurve'"),
                HasSubstr("limit of 16"));
}

TEST(JWildfire, AWholeWrittenFlameReadsBackEqual) {
    for_each_jwildfire_file([](const std::string& text) {
        const Flame flame = Flame::parse(text);
        EXPECT_EQ(flame.info.app, SourceApp::jwildfire);
        const Flame back = Flame::parse(flame.xml());
        EXPECT_EQ(back.xml(), flame.xml());
        EXPECT_EQ(needs(back), needs(flame));
        EXPECT_TRUE(back.tone == flame.tone && back.camera == flame.camera && back.sampling == flame.sampling &&
                    back.filter == flame.filter && back.animation == flame.animation);
        EXPECT_TRUE(back.layers == flame.layers);
    });
}

TEST(JWildfire, ASavedFileDiffersOnlyInWhatWasEdited) {
    for_each_jwildfire_file([](const std::string& text) {
        const FlameFile file = parse(text);
        Flame flame = file.flame(0);
        ASSERT_EQ(file.with_flames({{0, flame}}), text);
        Layer& layer = flame.layers.back();
        (layer.final_xforms.empty() ? layer.xforms : layer.final_xforms).back().colour = 0.171875;
        const std::string saved = file.with_flames({{0, flame}});
        const auto start = std::size_t(std::ranges::mismatch(text, saved).in1 - text.begin());
        const std::size_t value = saved.find_last_of("\"'", start - 1) + 1;
        EXPECT_EQ(saved, text.substr(0, value) + "0.171875" + text.substr(text.find_first_of("\"'", value)));

        layer.smooth_gradient ^= true;
        layer.final_xforms.emplace_back();
        flame.tone.saturation = 0.5;
        flame.camera.magnification = 3;
        const std::string edited = file.with_flames({{0, flame}});
        EXPECT_EQ(Flame::parse(edited).xml(), flame.xml());
        EXPECT_LT(edited.size(), text.size() + 200);
        EXPECT_THAT(edited, testing::Not(HasSubstr("supersample")));
    });
}

TEST(MotionCurves, ReplaceTheirNumbers) {
    const Flame flame = Flame::parse(everything), moved = at_frame(flame, 3, Look::jwildfire);
    EXPECT_NEAR(moved.tone.gamma, 1 + 3.0 / 9 + 1, 1e-12);
    const std::vector<Variation>& variations = moved.layers[1].xforms[0].variations;
    EXPECT_EQ(variations[0], flame.layers[1].xforms[0].variations[0]);
    EXPECT_EQ(variations[1].parameters[0], 4);
    EXPECT_TRUE(has_motion_curves(flame, Look::jwildfire));
    EXPECT_FALSE(has_motion_curves(moved, Look::jwildfire));
    EXPECT_EQ(at_frame(flame, 3, Look::apophysis).tone.gamma, 4);
}

TEST(MotionCurves, TurnAnAffineAfterItsCoefficientsAreSet) {
    const Flame flame =
        jwildfire_flame(curve("camPitchCurve", {{0, 180}}), "<xform" + curve("xyRotateCurve", {{0, 90}}) +
                                                                curve("xyCoeff00Curve", {{0, 2}}) +
                                                                curve("opacityCurve", {{0, 0.5}}) + "/>");
    const Flame moved = at_own_frame(flame, Look::jwildfire);
    const auto [a, b, c, d, e, f] = moved.first_layer().xforms[0].affine;
    EXPECT_THAT((std::array{a, d, b, e}), testing::Pointwise(DoubleNear(1e-12), {0.0, -2.0, 1.0, 0.0}));
    EXPECT_EQ(moved.first_layer().xforms[0].opacity, 1);
    EXPECT_NEAR(moved.camera.view3d.pitch, 3.14159265, 1e-8);
}

TEST(MotionCurves, BlurCopiesRunBackwardsAndDarken) {
    const Flame flame =
        jwildfire_flame("frame='10' motion_blur_length='4' motion_blur_timestep='0.5' motion_blur_decay='1'" +
                        curve("centreXCurve", {{0, 0}, {100, 100}}));
    std::vector<double> times, weights;
    for (int index = 0; index < blur_copy_count(flame, Look::jwildfire); ++index) {
        const Flame copy = blur_copy(flame, index, Look::jwildfire);
        times.push_back(copy.camera.centre[0]);
        weights.push_back(copy.first_layer().weight);
    }
    EXPECT_THAT(times, testing::Pointwise(DoubleNear(1e-12), {10.0, 10.5, 10.0, 9.5, 9.0}));
    EXPECT_THAT(weights, testing::Pointwise(DoubleNear(1e-12), {1.0, 0.9825, 0.93, 0.8425, 0.72}));
}

TEST(Splines, AgreeWithAWalkOverAllTheirSamples) {
    // Uneven gaps make the abscissa run backwards in places.
    const Spline spline{.points = {{0, 1}, {2, 5}, {3, -1}, {40.1, 2}, {41, 7}, {90, 0}}};
    std::vector<std::array<double, 2>> samples;
    for (int span = 0; span < 5; ++span) {
        for (int step = 0; step <= 78; ++step) {
            const double t = step / 78.0;
            const double weights[] = {t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1),
                                      t * t * (t - 1)};
            auto& sample = samples.emplace_back();
            for (int k = 0; k < 4; ++k)
                for (const int axis : {0, 1})
                    sample[axis] += weights[k] / 2 * spline.points[std::clamp(span + k - 1, 0, 5)][axis];
        }
    }
    for (double x = 0.25; x < 90; x += 0.75) {
        const auto past =
            std::ranges::find_if(samples, [&](const auto& sample) { return std::trunc(sample[0] + 0.5) > x; });
        const auto [x0, y0] = past[-1];
        const auto [x1, y1] = past[0];
        EXPECT_NEAR(spline(x), y0 + (x - x0) * (y1 - y0) / (x1 - x0), 1e-6) << x;
    }
    EXPECT_EQ(std::pair(spline(-5), spline(100)), std::pair(1.0, 0.0));
    EXPECT_NEAR((Spline{Spline::Kind::bezier, {{0, 0}, {50, 4}, {100, 0}}}(50)), 2, 0.01);
}

} // namespace
} // namespace kiln::test
