#include "flame/io/write.hpp"
#include "flame/samples.hpp"
#include "flame/settings.hpp"
#include "flame/validate.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <cmath>
#include <random>

namespace kiln::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<double> settings_of(const Flame& flame) {
    std::vector<double> values = {double(flame.camera.width), double(flame.camera.height), double(flame.info.app)};
    visit_settings(flame, [&]<class Value>(std::string_view, const Value& value, bool) {
        if constexpr (requires { value.has_value(); })
            values.push_back(value ? double(*value) : -1e300);
        else if constexpr (std::is_class_v<Value>)
            values.insert(values.end(), value.begin(), value.end());
        else
            values.push_back(double(value));
    });
    return values;
}

void expect_same(const Xform& a, const Xform& b) {
    const auto members = [](const Xform& x) {
        return std::tie(x.weight, x.affine, x.post, x.variations, x.colour, x.colour_speed, x.opacity, x.animate,
                        x.direct_colour, x.xaos, x.other_elements);
    };
    EXPECT_TRUE(members(a) == members(b)) << "the xform on line " << b.location.line;
}

void expect_round_trip(const Flame& flame) {
    const std::string xml = to_xml(flame);
    const Flame back = parse(xml).flame(0);
    EXPECT_EQ(back.info.name, flame.info.name);
    EXPECT_EQ(settings_of(back), settings_of(flame));
    EXPECT_TRUE(back.first_layer().palette == flame.first_layer().palette);
    EXPECT_TRUE(back.tone.curves == flame.tone.curves);
    EXPECT_TRUE(back.tone == flame.tone);
    EXPECT_TRUE(back.info.other_attributes == flame.info.other_attributes);
    EXPECT_EQ(back.info.other_elements, flame.info.other_elements);
    ASSERT_EQ(back.first_layer().xforms.size(), flame.first_layer().xforms.size());
    for (std::size_t i = 0; i < flame.first_layer().xforms.size(); ++i)
        expect_same(flame.first_layer().xforms[i], back.first_layer().xforms[i]);
    ASSERT_EQ(back.first_layer().final_xforms.size(), flame.first_layer().final_xforms.size());
    for (std::size_t i = 0; i < flame.first_layer().final_xforms.size(); ++i)
        expect_same(flame.first_layer().final_xforms[i], back.first_layer().final_xforms[i]);
    EXPECT_EQ(to_xml(back), xml);
}

Flame random_flame(unsigned seed) {
    std::mt19937 random(seed);
    const auto unit = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
    const auto any = [&] { return std::ldexp(unit() - 0.5, int(random() % 80) - 40); };
    Flame flame;
    flame.info.name = "<a> & \"b\"\n\t'é' </flame>";
    flame.info.app = SourceApp(seed % 5);
    visit_settings(flame, [&]<class Value>(std::string_view, Value& value, bool) {
        if constexpr (std::is_enum_v<Value>)
            value = Value(random() % keywords(value).size());
        else if constexpr (requires { value.has_value(); })
            value = random() % 3 == 0 ? Value() : Value(typename Value::value_type(random() % 2));
        else if constexpr (std::is_class_v<Value>)
            std::ranges::generate(value, any);
        else
            value = std::is_integral_v<Value> ? Value(random() % 3) : Value(any());
    });
    for (const VariationType& type : variation_types()) {
        if (!type.in_general_kernel || type.plain_stage() != Stage::regular) continue;
        if (flame.first_layer().xforms.empty() || random() % 4 == 0)
            flame.first_layer().xforms.push_back({.weight = any(),
                                                  .affine = {any(), any(), any(), any(), any(), any()},
                                                  .post = {.c = any()},
                                                  .colour = any(),
                                                  .colour_speed = any(),
                                                  .opacity = any(),
                                                  .animate = any(),
                                                  .direct_colour = any(),
                                                  .xaos = {any()}});
        const Dialect dialect = dialect_of_files(flame.info.app);
        Variation variation{&type, Stage(random() % 3), any(), default_parameters(type, dialect)};
        if (!has_name_in(type, variation.stage, dialect)) continue;
        for (std::size_t i = 0; i < type.parameters.size(); ++i)
            if (type.parameters[i].exists_in(dialect))
                variation.parameters[i] = type.parameters[i].clamped(unit(), dialect);
        flame.first_layer().xforms.back().variations.insert(flame.first_layer().xforms.back().variations.end(),
                                                            1 + random() % 2, variation);
    }
    flame.first_layer().palette.resize(seed % 2 == 0 ? 256 : 300);
    for (Rgba& colour : flame.first_layer().palette) colour = {unit(), any(), unit(), seed % 3 == 0 ? unit() : 1};
    flame.tone.curves.red.resize(4 + seed % 2);
    for (CurvePoint& point : flame.tone.curves.red) point = {unit(), unit()};
    flame.tone.curves.red[1].weight = unit();
    return flame;
}

TEST(Write, EveryNumberReadsBackExactly) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        expect_round_trip(random_flame(seed));
    }
}

TEST(Write, KeepsWhatKilnDoesNotKnow) {
    const Flame flame = flame_with("version='Fr0st 1.0' nick='a &lt; b'",
                                   "<xform odd='1.50'><motion motion_frequency='1' disc='2'/></xform>"
                                   "<edit action='a &amp; b'><edit>note</edit></edit>");
    expect_round_trip(flame);
    const std::string xml = to_xml(flame);
    for (const char* kept :
         {R"(version="Fr0st 1.0")", R"(nick="a &lt; b")", R"(odd="1.50")", R"(<motion motion_frequency="1" disc="2"/>)",
          R"(<edit action="a &amp; b"><edit>note</edit></edit>)"})
        EXPECT_THAT(xml, HasSubstr(kept));
}

TEST(Write, EditsWinOverWhatWasKept) {
    Flame flame = flame_with("filter_shape='star'", "<xform dist='9' Julian_Power='9' color_type='NONE'/>");
    flame.filter.shape = FilterShape::box;
    flame.first_layer().xforms[0].colour_speed = 0.25;
    flame.first_layer().xforms[0].variations.push_back({find_variation("julian"), Stage::regular, 1, {2, 3}});
    const Flame back = parse(to_xml(flame)).flame(0);
    EXPECT_EQ(back.filter.shape, FilterShape::box);
    expect_same(flame.first_layer().xforms[0], back.first_layer().xforms.at(0));
}

TEST(Write, NamesEachSettingAsEveryProgramDoes) {
    Flame flame = flame_with("supersample='2' zoom='1' cam_perspective='0.5' version='Kiln'",
                             "<xform color_speed='0.1' mobius='1' mobius_re_a='3' oscilloscope='1' linearT='1' "
                             "linearT_powX='4'/><finalxform color_speed='0.25'/>");
    expect_round_trip(flame);
    EXPECT_THAT(parse(to_xml(flame)).flame(0).info.warnings, testing::IsEmpty());
    for (const char* pair :
         {R"(oversample="2" supersample="2")", R"(cam_zoom="2" zoom="1")", R"(cam_persp="0.5" cam_perspective="0.5")",
          R"(symmetry="0.8" color_speed="0.1" animate="1")", R"(Re_A="3" mobius_re_a="3")", R"(color_type="DIFFUSION")",
          R"(oscope_damping="0" oscilloscope_damping="0")", R"(lT_powX="4" linearT_powX="4")"}) {
        EXPECT_THAT(to_xml(flame), HasSubstr(pair));
        EXPECT_THAT(to_xml(flame, Spellings::flam3), Not(HasSubstr(pair)));
    }
    EXPECT_EQ(parse(to_xml(std::vector<Flame>(3))).size(), 3);
}

TEST(Write, KeepsLayersAndTheirWeights) {
    const Flame flame = parse("<jwf-flame><layer visible='0'/><layer weight='0.25' layer_name='front'>" + plain_xform +
                              "<finalxform/><finalxform disc='1'/></layer>"
                              "<layer><xform bubble='1' bubble#1#='2'/></layer></jwf-flame>")
                            .flame(0);
    expect_round_trip(flame);
    for (const std::string& xml : {to_xml(flame), to_xml(without_private_text(flame))}) {
        EXPECT_THAT(xml, AllOf(testing::StartsWith("<jwf-flame"), HasSubstr(R"(bubble#1#="2")"),
                               HasSubstr(R"(<layer weight="0.25" layer_name="front">)")));
        EXPECT_TRUE(parse(xml).flame(0).layers == flame.layers);
    }
}

TEST(Write, LeavesOutControlCodes) {
    const std::string codes = "a&#27;[31m&#x9B;&#x202E;&#xFFFF;&#xD800;\x01z", safe = "a\uFFFD[31m\uFFFD\uFFFD";
    const std::string xml = to_xml(flame_with(
        fmt::format("name='{0}' nick='{0}'", codes),
        fmt::format("<xform name='{0}'><motion note='{0}'/></xform><edit nick='{0}'>{0}&amp;#27;</edit>", codes)));
    EXPECT_EQ(xml, printable(xml));
    EXPECT_THAT(xml, AllOf(HasSubstr("name=\"" + safe), HasSubstr("z&amp;#27;</edit>"), Not(HasSubstr("&#"))));
}

TEST(Printable, ReplacesWhatATerminalWouldActOn) {
    EXPECT_EQ(printable("Żółw 炎 🔥\tש\n"), "Żółw 炎 🔥\tש\n");
    for (const char* bad : {"\x1B", "\r", "\x7F", "\xC2\x9B", "\x9B", "\xE2\x80\x8F", "\xFF"})
        EXPECT_EQ(printable(fmt::format("a{}z", bad)), "a\uFFFDz");
    EXPECT_EQ(excerpt(std::string("a\n\xE2\x80") + "\xAEz"), "a \uFFFDz");
}

TEST(Sharing, KeepsCreditAndPictureButNothingPrivate) {
    const Flame flame = flame_with(
        R"(name='C:\SECRET\sun' nick='Ann' notes='SECRET' client='SECRET' notes2='1234567' url='' stagger='0.5' )"
        R"(interpolation_type='linear' background_image='/home/SECRET/a.png' meta_info_author='Ann Lee')",
        R"(<xform weight='1' odd='2' odd_filename='433A5C' comment='SECRET' name='arm'>)"
        R"(<motion motion_function='hill' linear='1' note='SECRET'/></xform><!-- SECRET -->)"
        R"(<finalxform enabled='0' path='SECRET'><edit>SECRET</edit></finalxform><history>SECRET</history>)"
        R"(<edit nick='Bob' filename='C:\SECRET\a.flame'><comm>SECRET</comm></edit>)");
    const std::string xml = to_xml(without_private_text(flame));
    for (const char* secret : {"SECRET", "1234567", "433A5C", "<edit", "Bob"}) EXPECT_THAT(xml, Not(HasSubstr(secret)));
    for (const char* kept : {R"(name="sun")", R"(nick="Ann")", "Ann Lee", R"(stagger="0.5")", R"(odd="2")", "arm",
                             R"(interpolation_type="linear")", R"(<motion motion_function="hill" linear="1"/>)"})
        EXPECT_THAT(xml, HasSubstr(kept));
    EXPECT_THAT(to_xml(without_private_text(flame_with("", "<edit nick='Bob' url='http://b.example/x'/>"))),
                HasSubstr(R"(nick="Bob" url="http://b.example/x")"));
}

TEST(Corpus, EveryFlameIsReadAndWrittenBack) {
    const std::vector<CorpusFile> files = corpus_files();
    if (files.empty()) GTEST_SKIP() << "KILN_SHARED is not set";
    for (const auto& [path, row, flam3_renders_it] : files) {
        SCOPED_TRACE(path);
        const FlameFile file = FlameFile::open(path);
        EXPECT_EQ(file.form(), FileForm::text);
        EXPECT_THAT(row, HasSubstr(fmt::format("\t{}\t", file.size())));
        for (std::size_t i = 0; i < file.size(); ++i) {
            const Flame flame = file.flame(i);
            expect_round_trip(flame);
            if (!flame.first_layer().xforms.empty()) validate(flame);
            EXPECT_TRUE(flame.unsupported().empty() || !flam3_renders_it);
            for (const Unsupported& item : flame.unsupported()) EXPECT_THAT(item.name, Not(HasSubstr("nearest known")));
            EXPECT_EQ(parse(to_xml(without_private_text(flame))).flame(0).unsupported().size(),
                      flame.unsupported().size());
        }
    }
}

} // namespace
} // namespace kiln::test
