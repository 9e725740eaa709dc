#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "flame/look.hpp"
#include "flame/validate.hpp"
#include "util/error.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace kiln {
namespace {

using testing::HasSubstr;

constexpr std::string_view fractorium_xml = R"(<flame version="EMBER-1" interpolation="linear" rotations="2" nick="Ann">
    <xform weight="1" linear="1" name="stem"/></flame>)";

TEST(FlameEquality, IgnoresWhereAFlameWasReadFrom) {
    Flame moved = FlameFile::parse("\n\n" + std::string(fractorium_xml), "other.flame").flame(0);
    moved.info.warnings.push_back({.message = "a note"});
    moved.info.recipe = "seed=1";
    ASSERT_EQ(moved.first_layer().xforms[0].location.line, 4);
    EXPECT_TRUE(moved == Flame::parse(fractorium_xml));
}

TEST(FlameEquality, SeesEveryPartAndSurvivesWriting) {
    const Flame original = Flame::parse(fractorium_xml);
    const std::function<void(Flame&)> changes[] = {
        [](Flame& flame) { flame.info.name = "new"; },
        [](Flame& flame) { flame.info.other_attributes[0].value = "Bo"; },
        [](Flame& flame) { flame.camera.zoom = 1; },
        [](Flame& flame) { flame.tone.highlight_power = 1; },
        [](Flame& flame) { flame.blend.interpolation.reset(); },
        [](Flame& flame) { flame.blend.palettes = PaletteBlend::sweep; },
        [](Flame& flame) { flame.loop.rotations = 3; },
        [](Flame& flame) { flame.first_layer().xforms[0].name = "leaf"; },
        [](Flame& flame) { flame.first_layer().xforms[0].post.c = 1; },
    };
    for (const auto& change : changes) {
        Flame changed = original;
        change(changed);
        SCOPED_TRACE(changed.xml());
        EXPECT_FALSE(changed == original);
        EXPECT_TRUE(Flame::parse(changed.xml()) == changed);
        EXPECT_TRUE(Flame::parse(FlameFile::parse(fractorium_xml, "").with_flames({{0, changed}})) == changed);
    }
}

TEST(FlameRules, AreFieldsWhereTheFlamesProgramHasThem) {
    const Flame flame = Flame::parse(fractorium_xml);
    EXPECT_EQ(flame.blend.interpolation, Interpolation::linear);
    EXPECT_EQ(flame.loop.rotations, 2);
    EXPECT_EQ(flame.first_layer().xforms[0].name, "stem");
    EXPECT_EQ(flame.info.other_attributes, (std::vector<Attribute>{{"nick", "Ann"}}));

    const Flame for_flam3 = FlameFile::parse(fractorium_xml, "").flame(0, ReadAs::flam3);
    EXPECT_FALSE(for_flam3.loop.rotations);
    EXPECT_THAT(for_flam3.xml(), HasSubstr(R"(rotations="2")"));
}

TEST(Looks, AnAutomaticOneIsThatOfTheFlamesProgram) {
    const Flame flame = Flame::parse(fractorium_xml);
    EXPECT_EQ(look_of(flame, Look::automatic), Look::fractorium);
    EXPECT_EQ(look_of(flame, Look::apophysis), Look::apophysis);
    EXPECT_THROW(values_of(Look::automatic), Error);
}

} // namespace
} // namespace kiln
