// What changes the picture in the file's own program is honoured, or the flame is refused by name.

#include "flame/io/write.hpp"
#include "flame/samples.hpp"
#include "support/picture_bytes.hpp"

#include <fmt/ranges.h>

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string refused(std::string_view attributes, std::string_view children = plain_xform) {
    std::vector<std::string> names;
    for (const Unsupported& item : flame_with(attributes, children).unsupported()) names.push_back(item.name);
    return fmt::format("{}", fmt::join(names, ", "));
}

TEST(Misspellings, AreNamedWithTheirLineAndTheNearestName) {
    EXPECT_EQ(refused("centre='1 1'\nbrigthness='40'"),
              "centre (line 1; nearest known name: center), brigthness (line 2; nearest known name: brightness)");
    EXPECT_EQ(refused("", "<xform opacty='0'/>"), "opacty (line 2; nearest known name: opacity)");
    EXPECT_EQ(refused("", "<xform julian='1' julian_dst='0'/>"),
              "julian_dst (line 2; nearest known name: julian_dist)");
    EXPECT_EQ(refused("", "<xform sphercal='1'/>"), "sphercal (line 2; nearest known name: spherical)");
    EXPECT_EQ(refused("", "<xfrom weight='1'/>"), "<xfrom> (line 2; nearest known name: <xform>)");
    EXPECT_EQ(refused("", "<pallete/>"), "<pallete> (line 2; nearest known name: <palette>)");
    EXPECT_EQ(refused("", "<transform coefs='1 0 0 1 0 0'/>"), "<transform>");
    EXPECT_THAT(refused("", "xform weight=\"1\"/>"), HasSubstr("lost its <"));
    const FlameFile pack = parse(flame_xml("") + "<flmae>" + plain_xform + "</flmae>" + flame_xml("name='last'"));
    EXPECT_THAT(refusal([&] { pack.flame(1); }), HasSubstr("a.flame:4: <flmae>"));
    EXPECT_EQ(pack.flame(2).info.name, "last");
}

TEST(Misspellings, OtherProgramsNamesAreNone) {
    EXPECT_EQ(refused("frame='1' batches='1' estimator='9' rotations='2' stagger='1' filter_type='x' flam3h_f3c='1' "
                      "cam_pos_z='0' notes='' title='x'",
                      "<xform splits='1' splits_z='0' waves9='1' name='' chaos=''/><edit/><flame_motion/>"),
              "waves9");
}

TEST(EmptyValues, AreNamed) {
    EXPECT_EQ(refused("gamma=''", "<xform swirl='' weight=''/>"),
              "gamma=\"\" (line 1; it needs a number), swirl=\"\" (line 2; it needs a number), "
              "weight=\"\" (line 2; it needs a number)");
}

TEST(MissingVariations, AreListedWithoutTheirParameters) {
    EXPECT_EQ(refused("", "<xform odd='1' odd_size='1' post_odd='1' post_odd_size='1'/>"), "odd, post_odd");
    EXPECT_EQ(refused("plugins='linear odd'", "<xform odd='1' o_size='2'/>"), "odd");
    EXPECT_EQ(refused("plugins='linear odd'", "<xform odd='0' other='2'/>"), "other");
    EXPECT_EQ(refused("", "<xform odd='0' odd_size='1'/>"), "");
}

TEST(Flam3h, ItsPaletteCorrectionIsAppliedOnce) {
    const std::string xml = flame_xml("flam3h_hsv='0.5 2 1.5'", plain_xform + "<color index='0' rgb='102 76.5 76.5'/>");
    const Flame flame = parse(xml).flame(0);
    // Hue 0, saturation 0.25 and value 0.4 become 0.5, 0.5 and 0.6.
    const auto [r, g, b, a] = flame.first_layer().palette[0];
    EXPECT_THAT((std::array{r, g, b, a}), testing::Pointwise(testing::DoubleNear(1e-12), {0.3, 0.6, 0.6, 1.0}));
    EXPECT_EQ(parse(to_xml(flame)).flame(0).first_layer().palette, flame.first_layer().palette);
    EXPECT_EQ(parse(xml).flame(0, ReadAs::flam3).first_layer().palette[0].r, 0.4);
}

TEST(Pictures, ReadAsTheyWereDrawn) {
    const ScratchFolder folder;
    write_image(folder / "a.png", Image{1, 1, {0, 0, 0, 255}},
                test::with_genome(flame_xml("flam3h_hsv='0 1 2' cam_pitch='1' centre='1 1'",
                                            plain_xform + "<color index='0' rgb='51 0 0'/>")));
    const FlameFile picture = FlameFile::open(folder / "a.png");
    const Flame drawn = picture.flame(0);
    EXPECT_THAT(drawn.unsupported(), IsEmpty());
    EXPECT_THAT(drawn.info.warnings, ElementsAre(testing::Property(&Warning::text, HasSubstr("ignoring centre"))));
    for (const Flame& flame : {drawn, parse(picture.with_flames({{0, drawn}})).flame(0)}) {
        EXPECT_EQ(flame.info.app, SourceApp::flam3);
        EXPECT_EQ(flame.first_layer().palette[0].r, 0.2);
    }
}

TEST(Cameras, FollowTheFlamesProgram) {
    EXPECT_EQ(flame_with("cam_pitch='0.8'").info.app, SourceApp::apophysis);
    EXPECT_EQ(flame_with("cam_pitch='0'").info.app, SourceApp::flam3);
    const Flame zoomed = flame_with("scale='22' cam_zoom='2'");
    EXPECT_EQ(zoomed.camera.scale, 22);
    EXPECT_THAT(zoomed.info.warnings,
                ElementsAre(testing::Property(&Warning::text, HasSubstr("a.flame:1: cam_zoom is ignored"))));

    const Flame for_flam3 =
        parse(flame_xml("version='JWildfire' cam_zoom='2'", "<finalxform enabled='0'/>")).flame(0, ReadAs::flam3);
    EXPECT_EQ(for_flam3.camera.magnification, 1);
    EXPECT_EQ(for_flam3.first_layer().final_xforms.size(), 1);
}

TEST(Fractorium, ItsLoopSettingsAreRead) {
    const Flame flame = flame_with("version='EMBER'", "<xform animate_origin='1'/><finalxform/>");
    EXPECT_EQ(parse(to_xml(flame)).flame(0).first_layer().xforms.at(0).animate_origin, 1);
    EXPECT_EQ(flame.first_layer().final_xforms.at(0).animate, 0);
}

} // namespace
} // namespace kiln::test
