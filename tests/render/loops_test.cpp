// Fractorium's settings for loops and sequences.

#include "flame/animation/animation.hpp"
#include "flame/io/read.hpp"
#include "render/frames.hpp"
#include "support/gasket.hpp"
#include "util/error.hpp"

#include <gtest/gtest.h>

namespace kiln::test {
namespace {

Flame fractorium_flame(const std::string& settings, const std::string& first_xform = "", const std::string& more = "") {
    std::string xml = gasket_xml(R"(version="EMBER-LNX-24.24.12.1" )" + settings, first_xform);
    return FlameFile::parse(xml.insert(xml.rfind("</flame>"), more), "a.flame").flame(0);
}

Flame quarter_way(const Flame& flame) {
    return Movie({flame}, {.kind = MovieKind::loop, .length = 4}).animation().at(1);
}

TEST(FractoriumLoops, TurnInTheDirectionThatTheFlameGives) {
    EXPECT_NEAR(quarter_way(fractorium_flame(R"(rotate_xforms_cw="0")")).first_layer().xforms[0].affine.d, 0.5, 1e-12);
    const Flame clockwise = fractorium_flame(R"(rotate_xforms_cw="1")");
    EXPECT_NEAR(quarter_way(clockwise).first_layer().xforms[0].affine.d, -0.5, 1e-12);
    const Flame by_flam3 = FlameFile::parse(gasket_xml(R"(rotate_xforms_cw="1")"), "a.flame").flame(0);
    EXPECT_NEAR(quarter_way(by_flam3).first_layer().xforms[0].affine.d, 0.5, 1e-12);
}

TEST(FractoriumLoops, TurnOffsetsAboutTheOrigin) {
    const Flame flame = fractorium_flame("", R"(coefs="0.5 0 0 0.5 0.3 0" animate="0" animate_origin="1")");
    const Animation edge = Movie({flame, flame}, {.kind = MovieKind::sequence, .length = 4, .loops = 0}).animation();
    for (const Flame& moved : {quarter_way(flame), edge.at(1)}) {
        const Affine<double>& affine = moved.first_layer().xforms[0].affine;
        EXPECT_EQ(affine.a, 0.5);
        EXPECT_NEAR(affine.c, 0, 1e-12);
        EXPECT_NEAR(affine.f, 0.3, 1e-12);
    }
}

TEST(FractoriumLoops, TurnAFinalXformOnlyIfItAsks) {
    const auto turned = [](const std::string& attribute, SourceApp program) {
        Flame flame = fractorium_flame("", "", "<finalxform linear=\"1\" " + attribute + "/>");
        flame.info.app = program;
        return quarter_way(flame).first_layer().final_xforms.at(0).affine.d;
    };
    EXPECT_NEAR(turned(R"(animate="1")", SourceApp::fractorium), 1, 1e-12);
    EXPECT_EQ(turned("", SourceApp::fractorium), 0);
    EXPECT_EQ(turned(R"(animate="1")", SourceApp::flam3), 0);
}

TEST(FractoriumLoops, TakeTheirTimingFromTheFlamesUnlessOptionsGiveIt) {
    const std::vector flames{fractorium_flame(R"(rotations="2" seconds_per_rotation="3" blend_seconds="0.5")"),
                             fractorium_flame(R"(rotations="0" blend_seconds="2")"),
                             fractorium_flame(R"(rotations="0.5" seconds_per_rotation="4")")};
    MovieOptions options{.kind = MovieKind::sequence, .frames_per_second = 10};
    const Animation own = Movie(flames, options).animation();
    EXPECT_EQ(own.marks(), (std::vector<double>{0, 65, 85}));
    EXPECT_EQ(own.end_frame(), 105);
    EXPECT_NEAR(own.at(45).first_layer().xforms[0].affine.a, -0.5, 1e-12) << "half way through the second turn";
    EXPECT_EQ(Movie(flames, {.kind = MovieKind::loop}).animation().end_frame(), 180);
    options.length = 7;
    options.loops = 1;
    EXPECT_EQ(Movie(flames, options).animation().end_frame(), 35);
    EXPECT_THROW(Movie({fractorium_flame(R"(rotations="-1")")}, {.kind = MovieKind::loop}), InputError);
}

TEST(FractoriumLoops, NeverJumpWhateverTheTurns) {
    for (const char* blend : {"0", "0.75", "2"}) {
        const std::string settings = fmt::format(
            R"(rotations="1.25" seconds_per_rotation="4" blend_seconds="8" rotate_xforms_cw="1" rotations_per_blend="{}")",
            blend);
        const Animation animation =
            Movie({fractorium_flame(settings), fractorium_flame(settings)}, {.kind = MovieKind::sequence}).animation();
        for (i64 frame = 0; frame < animation.end_frame(); ++frame) {
            const Affine<double> p = animation.at(double(frame)).first_layer().xforms[0].affine,
                                 q = animation.at(double(frame + 1)).first_layer().xforms[0].affine;
            ASSERT_LT(std::hypot(p.a - q.a, p.d - q.d), 0.05) << blend << " turns, frame " << frame;
        }
    }
}

TEST(FractoriumLoops, StaggerAsTheFlameSays) {
    const auto first_weight = [](const std::string& settings, std::optional<double> stagger) {
        return Movie({fractorium_flame(settings), fractorium_flame("", R"(weight="3")")},
                     {.kind = MovieKind::sequence, .length = 2, .loops = 0, .stagger = stagger})
            .animation()
            .at(1)
            .first_layer()
            .xforms[0]
            .weight;
    };
    EXPECT_EQ(first_weight("", {}), 2);
    EXPECT_EQ(first_weight(R"(stagger="1")", {}), 3);
    EXPECT_EQ(first_weight(R"(stagger="1")", 0), 2);
}

TEST(Movie, BlendsWithTheDefaultsOfTheLookThatIsAskedFor) {
    const auto key = [](const std::string& settings) {
        return FlameFile::parse(gasket_xml(settings), "a.flame").flame(0);
    };
    const std::vector keys{key(""), key(R"(time="2" gamma_threshold="0.03")")};
    EXPECT_DOUBLE_EQ(Movie(keys).flame(1).tone.gamma_threshold.value_or(0), 0.02);
    EXPECT_DOUBLE_EQ(Movie(keys, {}, {.look = Look::apophysis}).flame(1).tone.gamma_threshold.value_or(0), 0.015);
}

TEST(FractoriumPacks, AreToldFromKeyframesAndFromGeneratedSequences) {
    const auto is_pack = [](const std::string& settings, const std::string& xform) {
        return is_fractorium_pack(std::vector{fractorium_flame(R"(name="0")"), fractorium_flame(settings, xform)});
    };
    EXPECT_TRUE(is_pack(R"(time="1" name="Leaves")", ""));
    EXPECT_TRUE(is_pack(R"(time="1" name="1")", R"(coefs="0 1 1 0 0 0")"));
    EXPECT_FALSE(is_pack(R"(time="1" name="1")", R"(coefs="0.5 0.02 -0.02 0.5 0 0")"));
    EXPECT_FALSE(is_pack(R"(time="30" name="Leaves")", ""));
}

} // namespace
} // namespace kiln::test
