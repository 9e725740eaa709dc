// Writing, and both directions against flam3's own reader.

#include "base/files.hpp"
#include "flame/limits.hpp"
#include "flame/samples.hpp"
#include "flame/settings.hpp"
#include "flame/validate.hpp"
#include "flame/write.hpp"
#include "support/folders.hpp"

#include <libxml/parser.h>
extern "C" {
#include <flam3.h>
}

#include <cmath>
#include <fstream>
#include <random>

namespace kiln::test {
namespace {

using testing::HasSubstr;

std::vector<double> settings_of(const Flame& flame) {
    std::vector<double> values = {double(flame.width), double(flame.height), double(flame.program)};
    visit_settings(flame, [&]<class Value>(std::string_view, const Value& value, bool) {
        if constexpr (std::is_class_v<Value>)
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
    EXPECT_EQ(back.name, flame.name);
    EXPECT_EQ(settings_of(back), settings_of(flame));
    EXPECT_TRUE(back.palette == flame.palette);
    EXPECT_TRUE(back.curves == flame.curves);
    EXPECT_TRUE(back.stated == flame.stated);
    EXPECT_TRUE(back.other_attributes == flame.other_attributes);
    EXPECT_EQ(back.other_elements, flame.other_elements);
    ASSERT_EQ(back.xforms.size(), flame.xforms.size());
    for (std::size_t i = 0; i < flame.xforms.size(); ++i) expect_same(flame.xforms[i], back.xforms[i]);
    expect_same(flame.final_xform.value_or(Xform{}), back.final_xform.value_or(Xform{}));
    EXPECT_EQ(to_xml(back), xml);
}

Flame random_flame(unsigned seed) {
    std::mt19937 random(seed);
    const auto unit = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
    const auto any = [&] { return std::ldexp(unit() - 0.5, int(random() % 80) - 40); };
    Flame flame;
    flame.name = "<a> & \"b\"\n\t'é' </flame>";
    flame.program = Program(seed % 5);
    visit_settings(flame, [&]<class Value>(std::string_view, Value& value, bool) {
        if constexpr (std::is_enum_v<Value>)
            value = Value(random() % keywords(value).size());
        else if constexpr (std::is_class_v<Value>)
            std::ranges::generate(value, any);
        else
            value = std::is_integral_v<Value> ? Value(random() % 3) : Value(any());
    });
    for (const VariationType& type : variation_types()) {
        if (type.name == "pre_blur" || type.name == "smartcrop") continue; // They have one stage only.
        if (flame.xforms.empty() || random() % 4 == 0)
            flame.xforms.push_back({.weight = any(),
                                    .affine = {any(), any(), any(), any(), any(), any()},
                                    .post = {.c = any()},
                                    .colour = any(),
                                    .colour_speed = any(),
                                    .opacity = any(),
                                    .animate = any(),
                                    .direct_colour = any(),
                                    .xaos = {any()}});
        Variation variation{&type, Stage(random() % 3), any(), std::vector<double>(type.parameters.size())};
        std::ranges::generate(variation.parameters, unit);
        flame.xforms.back().variations.insert(flame.xforms.back().variations.end(), 1 + random() % 2, variation);
    }
    flame.palette.resize(seed % 2 == 0 ? 256 : 300);
    for (Rgba& colour : flame.palette) colour = {unit(), any(), unit(), seed % 3 == 0 ? unit() : 1};
    flame.curves.red.resize(4 + seed % 2);
    for (CurvePoint& point : flame.curves.red) point = {unit(), unit()};
    flame.curves.red[1].weight = unit();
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
    flame.filter_shape = FilterShape::box;
    flame.xforms[0].colour_speed = 0.25;
    flame.xforms[0].variations.push_back({find_variation("julian"), Stage::regular, 1, {2, 3}});
    const Flame back = parse(to_xml(flame)).flame(0);
    EXPECT_EQ(back.filter_shape, FilterShape::box);
    expect_same(flame.xforms[0], back.xforms.at(0));
}

TEST(Write, ReplacesOneFlameOfAPack) {
    const std::string before = "<pack>\r\n<flame  name='Caf\xE9'/><!-- note -->", after = "<flame scale='x'/></pack>";
    const FlameFile file = parse("<?xml version='1.0' encoding='ISO-8859-1'?>" + before + "<flame/>" + after);
    const std::string text = file.with_flame(1, flame_with("name='new'"));
    EXPECT_THAT(text,
                testing::StartsWith("<?xml version=\"1.0\" encoding=\"UTF-8\"?><pack>\r\n<flame  name='Café'/><!--"));
    EXPECT_THAT(text, testing::EndsWith("</flame>" + after));
    EXPECT_EQ(parse(text).name(1), "new");
    EXPECT_EQ(parse(to_xml(std::vector<Flame>(3))).size(), 3);
}

void expect_as_in_flam3(const Xform& ours, const flam3_xform& theirs) {
    const auto six = [](const auto& m) { return Affine<double>{m[0][0], m[1][0], m[2][0], m[0][1], m[1][1], m[2][1]}; };
    EXPECT_TRUE(ours.affine == six(theirs.c));
    EXPECT_TRUE(ours.post == six(theirs.post));
    EXPECT_THAT((std::array{ours.weight, ours.colour, ours.colour_speed, ours.opacity}),
                testing::Pointwise(testing::DoubleNear(1e-15),
                                   {theirs.density, theirs.color, theirs.color_speed, theirs.opacity}));
    std::vector<double> weights(flam3_nvariations);
    for (const Variation& variation : ours.variations)
        if (variation.type->flam3_number >= 0) weights.at(variation.type->flam3_number) = variation.weight;
    EXPECT_THAT(weights, testing::ElementsAreArray(theirs.var));
}

void expect_as_in_flam3(const Flame& ours, const flam3_genome& g) {
    EXPECT_EQ(std::tie(ours.width, ours.height, ours.supersample, ours.passes, ours.temporal_samples),
              std::tie(g.width, g.height, g.spatial_oversample, g.nbatches, g.ntemporal_samples));
    EXPECT_EQ(
        (std::vector{ours.centre[0], ours.centre[1], ours.scale, ours.zoom, ours.quality, ours.filter_radius,
                     ours.estimator_radius, ours.estimator_minimum, ours.estimator_curve, ours.brightness, ours.gamma,
                     ours.gamma_threshold, ours.vibrancy, ours.highlight_power, ours.background[2],
                     double(ours.palette_mode)}),
        (std::vector{g.center[0], g.center[1], g.pixels_per_unit, g.zoom, g.sample_density, g.spatial_filter_radius,
                     g.estimator, g.estimator_minimum, g.estimator_curve, g.brightness, g.gamma, g.gam_lin_thresh,
                     g.vibrancy, g.highlight_power, g.background[2], double(g.palette_mode)}));
    EXPECT_NEAR(std::remainder(ours.rotate - g.rotate, 360), 0, 1e-9);
    ASSERT_EQ(ours.xforms.size() + (ours.final_xform ? 1 : 0), g.num_xforms);
    for (std::size_t i = 0; i < ours.xforms.size(); ++i) {
        expect_as_in_flam3(ours.xforms[i], g.xform[i]);
        std::vector<double> row = ours.xforms[i].xaos;
        row.resize(ours.xforms.size(), 1);
        EXPECT_EQ(row, std::vector(g.chaos[i], g.chaos[i] + row.size()));
    }
    if (ours.final_xform) expect_as_in_flam3(*ours.final_xform, g.xform[g.final_xform_index]);
    double worst = 0;
    for (int i = 0; i < 256; ++i) {
        const auto [red, green, blue, alpha] = ours.palette.at(i);
        const double* colour = g.palette[i].color;
        worst = std::max({worst, std::abs(red - colour[0]), std::abs(green - colour[1]), std::abs(blue - colour[2]),
                          std::abs(alpha - colour[3])});
    }
    EXPECT_LT(worst, 1e-6);
}

void expect_flam3_reads(std::string xml, const std::vector<Flame>& ours) {
    int count = 0;
    std::string name = "test";
    flam3_genome* genomes = flam3_parse_xml2(xml.data(), name.data(), flam3_defaults_on, &count);
    ASSERT_TRUE(genomes != nullptr && count == int(ours.size()));
    for (int i = 0; i < count; ++i) expect_as_in_flam3(ours[i], genomes[i]);
    // Flames of one file may share their <edit>, which flam3 would free twice.
    for (int i = count - 1; i >= 0; --i) {
        if (i > 0 && genomes[i].edits == genomes[i - 1].edits) genomes[i].edits = nullptr;
        clear_cp(&genomes[i], flam3_defaults_on);
    }
    flam3_free(genomes);
}

TEST(Flam3, ReadsEveryFormAsKilnDoes) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"", ""},
        {"size='30 20' center='1 -2' zoom='1' rotate='9' oversample='3' background='0 0 .5' palette_mode='linear'", ""},
        {"", "<xform weight='2' coefs='1 2 3 4 5 6' post='6 5 4 3 2 1' color='.3 1' chaos='0 2' disc='' swirl='2'/>"},
        {"", "<xform symmetry='.5' plotmode='off' disc='1' var1='67'/><xform symmetry='1' color_speed='.1'/>"},
        {"soloxform='1.9'", "<finalxform disc='1' opacity='.5'/><xform weight='1' opacity='.5'/><xform weight='3'/>"},
        {"", "<symmetry kind='5'/><xform weight='1'/><symmetry kind='-7'/><symmetry kind='1'/><symmetry kind='2'/>"},
        {"", "<symmetry kind='-1'/><symmetry kind='43'/>"},
        {"", "<color index='10' rgb='255 0.5 300'/><color index='99' rgba='9 99 199 51'/>"
             "<color index='200' rgb='1 2 3' a='9'/>"},
        {"", "<colors count='2' data='00ff8000 00102030'/><color index='1' rgb='4 5 6'/>"},
        {"", "<palette count='3' format='RGB'>\n ff8000 10A0f0\n000001</palette>"},
        {"", "<palette count='2' format='RGBA'>ff800040 102030ff</palette>"},
        {"palette='15' hue='0.22851'", "<color index='1' rgb='4 5 6'/>"},
        {"hue='0.5'", "<palette index0='3' hue0='.1' index1='200' hue1='.7' blend='.25'/>"},
    };
    for (const auto& [attributes, children] : cases) {
        const std::string xml = flame_xml("time='0' " + attributes, plain_xform + children);
        SCOPED_TRACE(xml);
        const Flame flame = parse(xml).flame(0);
        expect_flam3_reads(xml, {flame});
        expect_flam3_reads(to_xml(flame), {flame});
        expect_round_trip(flame);
    }
}

TEST(Corpus, EveryFlameIsReadAndWrittenBack) {
    const auto shared = shared_folder();
    if (!shared) GTEST_SKIP() << "KILN_SHARED is not set";
    std::ifstream index(*shared / "corpus/index.tsv");
    std::string row;
    std::getline(index, row);
    int flames = 0;
    while (std::getline(index, row)) {
        const std::string name = row.substr(0, row.find('\t'));
        if (name.starts_with("palettes/")) continue;
        SCOPED_TRACE(name);
        const FlameFile file = FlameFile::open(*shared / "corpus" / name);
        EXPECT_THAT(row, HasSubstr(fmt::format("\t{}\t", file.size())));
        const bool flam3_renders_it = row.find("\tflam3\t") != std::string::npos;
        std::vector<Flame> pack;
        for (std::size_t i = 0; i < file.size(); ++i, ++flames) {
            const Flame& flame = pack.emplace_back(file.flame(i));
            expect_round_trip(flame);
            if (!flame.xforms.empty()) validate(flame);
            EXPECT_TRUE(flame.unsupported.empty() || !flam3_renders_it);
        }
        if (!flam3_renders_it) continue;
        expect_flam3_reads(read_file(*shared / "corpus" / name, limits::file_bytes), pack);
        expect_flam3_reads(to_xml(pack), pack);
    }
    EXPECT_GT(flames, 0);
}

} // namespace
} // namespace kiln::test
