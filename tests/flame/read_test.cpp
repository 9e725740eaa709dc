#include "flame/advice.hpp"
#include "flame/io/write.hpp"
#include "flame/limits.hpp"
#include "flame/samples.hpp"
#include "flame/validate.hpp"
#include "flame/variation_names.hpp"
#include "support/folders.hpp"
#include "support/picture_bytes.hpp"

#include <cmath>
#include <cstdlib>

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string apophysis = R"(version="Apophysis 7x" )", fractorium = R"(version="EMBER-WIN-1.0.0.19" )",
                  jwildfire = R"x(version="JWildfire V7.30 (27.11.2021)" )x";

std::string repeated(std::string_view text, std::size_t count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
}

Xform xform_with(std::string_view attributes, std::string_view flame_attributes = "") {
    return flame_with(flame_attributes, fmt::format("<xform {}/>", attributes)).first_layer().xforms.at(0);
}

std::vector<std::string> variation_names(const Xform& xform) {
    std::vector<std::string> names;
    for (const Variation& variation : xform.variations) names.push_back(variation_name(variation, SourceApp::flam3));
    return names;
}

/// Also checks that they are still there after writing.
std::vector<std::string> unsupported(const Flame& flame) {
    std::vector<std::string> names;
    for (const Unsupported& item : flame.unsupported()) names.push_back(item.name);
    EXPECT_EQ(parse(to_xml(flame)).flame(0).unsupported().size(), names.size());
    return names;
}

TEST(FlameFile, FindsFlamesWhateverSurroundsThem) {
    const std::string a = flame_xml(R"(name="a" time="7")"), b = flame_xml(R"(name = 'b &amp; <c>')");
    for (const char* layout : {"{}{}", "<Flames name='x'>{}{}</Flames>", "{}{}</Flames>",
                               "<?xml version='1.0'?><sequence><pick>{}</pick><!-- <flame> -->{}</sequence>"}) {
        const FlameFile file = parse(fmt::format(fmt::runtime(layout), a, b));
        ASSERT_EQ(file.size(), 2) << layout;
        EXPECT_EQ(file.name(1), "b & <c>");
        EXPECT_EQ(file.flame(1).time, 7);
        EXPECT_EQ(file.flame(1).first_layer().xforms.size(), 1);
    }
}

TEST(FlameFile, ABadFlameHidesNoOther) {
    for (const std::string bad : {"<flame>\n<xform weight=\"x\"/></flame>", "<flame>\n<xform weight=\"1/></flame>",
                                  "<flame>\n<xform weight=1/></flame>", "<flame>\n<xform></flame>", "\n<flame><xform/>",
                                  "\n<flame size=\"1 1\"<xform/></flame>"}) {
        const FlameFile file = parse(flame_xml("") + bad + flame_xml(R"(name="last")"));
        ASSERT_EQ(file.size(), 3) << bad;
        EXPECT_THAT(refusal([&] { file.flame(1); }), StartsWith("a.flame:5: ")) << bad;
        EXPECT_EQ(file.flame(2).info.name, "last");
    }
}

TEST(FlameFile, EncodingsAndLineEndsChangeNothing) {
    const auto text = [](std::string_view name, std::string_view end) {
        return fmt::format("<flames>{1}<flame name=\"{0}\">{1}<xform weight=\"1\"/>{1}</flame></flames>", name, end);
    };
    std::string little = "\xFF\xFE", big = "\xFE\xFF";
    for (const char latin : text("Caf\xE9", "\r\n")) {
        little += {latin, '\0'};
        big += {'\0', latin};
    }
    for (const std::string& bytes : {text("Café", "\n"), "\xEF\xBB\xBF" + text("Café", "\r\n"), text("Caf\xE9", "\r"),
                                     little, big, little.substr(2), big.substr(2)}) {
        const Flame flame = parse(bytes).flame(0);
        EXPECT_EQ(flame.info.name, "Café");
        EXPECT_EQ(flame.first_layer().xforms.at(0).location.line, 3);
    }
    EXPECT_EQ(parse(text("\x93x\x94", "\n")).name(0), "“x”");
}

TEST(FlameFile, FindsByNumberOrName) {
    const FlameFile file = parse(R"(<flame name="Sun"/><flame name="2024"/><flame name="x"/><flame name="x"/>)");
    EXPECT_EQ(file.find("3"), 3);
    EXPECT_EQ(file.find("2024"), 1);
    EXPECT_EQ(file.find("sun"), 0);
    EXPECT_THAT(refusal([&] { file.find("x"); }), HasSubstr("flames 2 and 3"));
    EXPECT_THAT(refusal([&] { file.find("4"); }), HasSubstr("no flame 4: the file has 4"));
    EXPECT_THAT(refusal([&] { file.find("Moon"); }), HasSubstr("no flame is named \"Moon\""));
}

TEST(FlameFile, OpensPicturesAndNamesOtherFiles) {
    const ScratchFolder folder;
    const Image dot{1, 1, {0, 0, 0, 255}};
    write_image(folder / "a.png", dot, test::with_genome(flame_xml(R"(name="Żółw")")));
    EXPECT_EQ(FlameFile::open(folder / "a.png").flame(0).info.name, "Żółw");
    EXPECT_THAT(refusal([&] { parse(test::picture_bytes("a.png", dot)); }), HasSubstr("carries no flame"));
    EXPECT_THAT(refusal([&] { parse(test::picture_bytes("a.jpg", dot)); }), HasSubstr("not a flame file"));
    EXPECT_THAT(refusal([&] { parse(""); }), HasSubstr("empty"));
    EXPECT_THAT(refusal([&] { FlameFile::open(folder / "none"); }), HasSubstr("none: cannot read the file: No such"));
    EXPECT_THAT(refusal([&] { FlameFile::open(folder.path()); }), HasSubstr("directory"));
}

TEST(FlameFile, LimitsAreNamed) {
    const ScratchFolder folder;
    std::filesystem::resize_file(folder.write("huge", ""), limits::file_bytes + 1);
    EXPECT_THAT(refusal([&] { FlameFile::open(folder / "huge"); }), HasSubstr("limit of 1024 MiB"));

    const auto nested = [](std::size_t depth) { return repeated("<edit>", depth) + repeated("</edit>", depth); };
    EXPECT_EQ(flame_with("", nested(limits::nesting - 1)).info.other_elements.size(), 1);
    EXPECT_THAT(refusal([&] { parse(flame_xml("", nested(limits::nesting))); }), HasSubstr("limit of 10000"));

    validate(flame_with("", repeated(plain_xform, limits::xforms)));
    for (const std::string& children :
         {repeated(plain_xform, limits::xforms + 1), std::string("<symmetry kind='-2e9'/>")})
        EXPECT_THAT(refusal([&] { flame_with("", children); }), HasSubstr("more xforms than the limit of 2048"));

    const std::string long_text(1'000'000, 'x');
    EXPECT_EQ(flame_with("name='" + long_text + "'").info.name.size(), long_text.size());
    EXPECT_LT(refusal([&] { flame_with("scale='" + long_text + "'"); }).size(), 200);
}

TEST(Values, BadOnesAreNamedWithTheirLine) {
    EXPECT_EQ(
        refusal([] { xform_with("julian=\"1\"\n julian_power=\"3,5\""); }),
        "a.flame:3: julian_power must be a finite number, got \"3,5\"; write a point in place of a decimal comma");
    for (const std::string attribute :
         {"scale='nan'", "scale='-inf'", "scale='1e999'", "scale='1 2'", "scale='5px'", "scale='+-1'", "center='1'",
          "center='0,5 1'", "size='8.5 6'", "size='1e10 1'", "supersample='1.5'", "highlight_power='0,5'",
          "randomness='dice'", "curves='0 0 1'", "red_curve='0 0 1 1'"})
        EXPECT_THAT(refusal([&] { flame_with(attribute); }),
                    StartsWith("a.flame:1: " + attribute.substr(0, attribute.find('=')) + " must be"));
    for (const char* child :
         {"<xform coefs='1 0 0 1 0'/>", "<xform chaos='1,1'/>", "<xform var1='99'/>", "<xform var=''/>",
          "<xform linear='NaN'/>", "<symmetry/>", "<color index='256' rgb='0 0 0'/>", "<color rgb='0 0 0'/>",
          "<color index='0' rgb='0 0'/>", "<palette count='2' format='RGB'>FFFFFF</palette>", "<colors count='1'/>",
          "<palette count='1' format='RGB'>FFFFFG</palette>", "<palette count='1' format='RGB'>FFFFF</palette>",
          "<palette count='1' format='HSV'>FFFFFF</palette>", "<palette count='1'>FFFFFF</palette>"})
        EXPECT_THAT(refusal([&] { flame_with("", child); }), StartsWith("a.flame:2: ")) << child;
}

TEST(Values, MayNotOverflowTogether) {
    EXPECT_THAT(refusal([] { flame_with(jwildfire + "scale='1e200' cam_zoom='1e200'"); }),
                HasSubstr("cam_zoom is too large"));
    EXPECT_THAT(refusal([] { flame_with("", "<color index='0' rgba='1e200 0 0 1e200'/>"); }), HasSubstr("too large"));
}

TEST(Values, OnlyAParameterMayHaveAnOddName) {
    EXPECT_EQ(xform_with("odd_color mode='0'").other_attributes.at(0).name, "odd_color mode");
    for (const std::string& attributes : {std::string("weight color='0'"), std::string("odd_a \0='0'", 11)})
        EXPECT_THAT(refusal([&] { xform_with(attributes); }), StartsWith("a.flame:2: broken XML"));
}

TEST(Values, TakeOtherProgramsSpellings) {
    const Flame flame = flame_with("size='40.0 3e1 ' oversample='2.0' scale=' +5 ' cam_persp='.25' Filter_Shape='Box' "
                                   "fuse='30' randomness='box-muller' new_linear='1'");
    EXPECT_EQ(std::tuple(flame.camera.width, flame.camera.height, flame.sampling.supersample, flame.camera.scale,
                         flame.sampling.warm_up),
              std::tuple(40, 30, 2, 5, 30));
    EXPECT_EQ(flame.camera.view3d.perspective, 0.25);
    EXPECT_EQ(flame.filter.shape, FilterShape::box);
    EXPECT_EQ(flame.sampling.randomness, Randomness::box_muller);
    EXPECT_TRUE(flame.info.new_linear);
    EXPECT_EQ(flame_with("cam_dist='4'").camera.view3d.perspective, 0.25);
    EXPECT_EQ(flame_with(jwildfire + "cam_zoom='2' scale='10'").camera.magnification, 2);
    EXPECT_EQ(flame_with(fractorium + "cam_zoom='2' scale='10'").camera.zoom, 2);
    EXPECT_NEAR(flame_with(apophysis + "angle='1.5707963'").camera.rotate, -90, 1e-5);
    EXPECT_EQ(flame_with(apophysis + "rotate='3' angle='1'").camera.rotate, 3);
    EXPECT_EQ(flame_with("highlight_power='-1'").tone, Tone{.highlight_power = -1});
}

TEST(Values, VersionNamesTheProgram) {
    for (const auto& [version, program] : {std::pair(apophysis, SourceApp::apophysis),
                                           {fractorium, SourceApp::fractorium},
                                           {jwildfire, SourceApp::jwildfire},
                                           {"version='0.16 (06.11.2011)'", SourceApp::jwildfire},
                                           {"version='Kiln 0.1'", SourceApp::kiln},
                                           {"version='Fr0st 1.0'", SourceApp::flam3},
                                           {"", SourceApp::flam3}})
        EXPECT_EQ(flame_with(version).info.app, program) << version;
}

TEST(Values, ALaterCurveReplacesPointsAndKeepsWeights) {
    const Curves curves =
        flame_with("curves='" + repeated("0 0 2 .25 .5 1 1 1 1 1 1 1 ", 4) + "' red_curve='0 1 .2 .3 .4 .5 .6 .7 1 0'")
            .tone.curves;
    EXPECT_EQ(curves.blue, (Curve{{0, 0, 2}, {0.25, 0.5}, {1, 1}, {1, 1}}));
    EXPECT_EQ(curves.red, (Curve{{0, 1, 2}, {0.2, 0.3}, {0.4, 0.5}, {0.6, 0.7}, {1, 0}}));
}

TEST(Xforms, KeepVariationsInFileOrder) {
    const Xform xform = xform_with("post_curl_c2='3' post_curl='1' Spherical='2' pre_swirl='1' curl='1' curl_c1='5' "
                                   "curl#1#='4' curl#1#_c1='6' var_color='0.5'");
    EXPECT_THAT(variation_names(xform), ElementsAre("post_curl", "spherical", "pre_swirl", "curl", "curl"));
    EXPECT_THAT(xform.variations[0].parameters, ElementsAre(1, 3));
    EXPECT_THAT(xform.variations[3].parameters, ElementsAre(5, 0));
    EXPECT_THAT(xform.variations[4].parameters, ElementsAre(6, 0));
    EXPECT_EQ(xform.direct_colour, 0.5);
    EXPECT_THAT(xform_with("julian='1' dist='7'").variations.at(0).parameters, ElementsAre(1, 7));
}

TEST(Xforms, AShortParameterNameThatIsAlsoAPluginMeansTheParameter) {
    const Xform xform = xform_with("x='2' bent2='1' y='3'");
    ASSERT_EQ(xform.variations.size(), 1U);
    EXPECT_THAT(xform.variations[0].parameters, ElementsAre(2, 3));
    EXPECT_EQ(xform_with("bipolar='1' bipolar_shift='0' shift='2'").variations.size(), 2U);
    EXPECT_EQ(xform_with("bipolar='1' shift='2' shift_x='1'").variations.size(), 2U);
    EXPECT_EQ(xform_with("bipolar='1' shift='2'", fractorium).variations.size(), 2U);
}

TEST(Xforms, FollowFractoriumInItsFiles) {
    EXPECT_EQ(xform_with("pre_blur='1'").variations.at(0).type->name, "pre_blur");
    EXPECT_EQ(xform_with("pre_blur='1'", fractorium).variations.at(0).type->name, "blur");
    EXPECT_EQ(xform_with("color_speed='0.25' symmetry='1'").colour_speed, 0);
    EXPECT_EQ(xform_with("color_speed='0.25' symmetry='1'", fractorium).colour_speed, 0.25);
    EXPECT_THAT(flame_with(fractorium, "<symmetry kind='3'/>").first_layer().xforms, IsEmpty());
}

TEST(Xforms, RandomSymmetryIsRepeatable) {
    std::set<std::size_t> counts;
    for (int i = 0; i < 20; ++i) {
        const auto read = [&] { return flame_with(fmt::format("name='{}'", i), "<symmetry kind='0'/>"); };
        EXPECT_EQ(to_xml(read()), to_xml(read()));
        counts.insert(read().first_layer().xforms.size());
    }
    EXPECT_GE(counts.size(), 3);
}

TEST(Palettes, KeepTheirLength) {
    const auto hex = [](int count) {
        return fmt::format("<palette count='{}' format='RGB'>{}</palette>", count, repeated("FF0033 ", count));
    };
    EXPECT_EQ(flame_with("", hex(1024)).first_layer().palette, Palette(1024, {1, 0, 0.2, 1}));
    EXPECT_EQ(flame_with(fractorium, hex(16)).first_layer().palette.size(), 16);
    EXPECT_EQ(flame_with(fractorium, "<color index='511' rgb='0 0 0'/>").first_layer().palette.size(), 512);
    EXPECT_EQ(flame_with("", hex(16)).first_layer().palette.size(), 256);
}

TEST(Palettes, AMissingNumberedOneIsAnError) {
    const ScratchFolder folder;
    const auto own =
        folder.write("own.xml", "<palettes><palette number='3' data='" + repeated("00FF0000", 256) + "'/></palettes>");
    setenv("flam3_palettes", own.c_str(), 1);
    EXPECT_EQ(flame_with("palette='3' hue='0.5'").first_layer().palette, Palette(256, {0, 1, 1, 1}));
    EXPECT_THAT(refusal([] { flame_with("palette='4'"); }), HasSubstr("there is no palette 4"));
    setenv("flam3_palettes", (folder / "none.xml").c_str(), 1);
    EXPECT_THAT(refusal([] { flame_with("palette='3'"); }), HasSubstr("install the package flam3-palette"));
    unsetenv("flam3_palettes");
}

TEST(Unsupported, NamesWhatWouldChangeThePicture) {
    EXPECT_THAT(
        unsupported(flame_with("filter_shape='star'", "<xform odd='1' odd_size='3' odd_color mode='1' bubble='0' "
                                                      "bubble_odd='0,5' julian='1' julian_dist='2' dist='1'/>"
                                                      "<xform odd='2'/>")),
        ElementsAre("filter_shape=\"star\"", "odd", "bubble_odd", "dist"));
}

TEST(Unsupported, LeavesOutWhatIsHarmless) {
    const Flame flame =
        flame_with("nick='me' contrast='2' saturation='1.0' background='0 0 1' background_cc='1 1 1'",
                   "<layer visible='0'><xform odd='1'/></layer><layer><xform name='7' note='text' odd='0' "
                   "odd_size='3' julian_power='2' linear='1' linear_fx_priority='0' material='1' "
                   "yzCoefs='1.0 0.0 0.0 1.0 0.0 0.0'/></layer><finalxform enabled='0' odd='1'/>");
    EXPECT_THAT(unsupported(flame), IsEmpty());
    EXPECT_THAT(flame.tone.background, ElementsAre(0, 0, 1));
    EXPECT_THAT(flame.layers.at(1).final_xforms, IsEmpty());
}

TEST(Validate, NamesTheCauseAndLine) {
    for (const std::string attribute :
         {"size='0 1'", "size='1 70000'", "scale='0'", "zoom='100'", "quality='0'", "quality='1e300'",
          "supersample='0'", "supersample='17'", "passes='0'", "gamma='0'", "filter='-1'", "fuse='-1'",
          "sub_batch_size='0'", "estimator_radius='-1'", "estimator_minimum='10'", "estimator_curve='0.1'"})
        EXPECT_THAT(refusal([&] { validate(flame_with(attribute)); }),
                    AllOf(StartsWith("a.flame:1: "), HasSubstr(attribute.substr(0, attribute.find('=')))));
    const auto verdict = [](std::string_view xforms) { return refusal([&] { validate(flame_with("", xforms)); }); };
    EXPECT_EQ(verdict(""), "a.flame:1: the flame has no xforms");
    EXPECT_EQ(verdict("<xform linear='1'/>"), "a.flame:1: every xform has weight 0");
    EXPECT_EQ(verdict("<xform weight='-1'/>"), "a.flame:2: weight must be at least 0, got -1");
    EXPECT_THAT(verdict("<xform weight='1' chaos='-1'/>"), StartsWith("a.flame:2: each entry of chaos"));
    EXPECT_EQ(verdict("<xform weight='1' chaos='0'/>"), "accepted");

    Flame edited = flame_with("");
    edited.camera.centre[1] = NAN;
    EXPECT_THAT(refusal([&] { validate(edited); }), HasSubstr("center must be finite"));
}

TEST(Advice, SuggestsFlagsForPreviewSettings) {
    const std::string colour = "<color index='0' rgb='9 9 9'/>";
    const Flame preview = flame_with("size='40 30' quality='1'", colour);
    EXPECT_THAT(advice(preview), ElementsAre(testing::Field(&Warning::suggestion, "1920x1440"),
                                             testing::Field(&Warning::suggestion, "1000")));
    EXPECT_THAT(advice(preview, {.size = true, .quality = true}), IsEmpty());
    EXPECT_THAT(advice(flame_with("size='800 600' quality='500'", colour)), IsEmpty());
    EXPECT_THAT(advice(flame_with("size='800 600' quality='500'")),
                ElementsAre(testing::Property(&Warning::text, HasSubstr("no palette"))));
}

} // namespace
} // namespace kiln::test
