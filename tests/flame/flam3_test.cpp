// Reading and writing, against flam3's own reader.

#include "flame/io/write.hpp"
#include "flame/limits.hpp"
#include "flame/look.hpp"
#include "flame/samples.hpp"
#include "util/platform/files.hpp"
#include "variations/catalog.hpp"

#ifdef KILN_HAS_FLAM3

#include <libxml/parser.h>
extern "C" {
#include <flam3.h>
}

#include <cmath>

// libflam3 never frees the XML documents that it parses, and Kiln itself does not use that XML library.
extern "C" const char* __lsan_default_suppressions() { return "leak:libxml2.so"; }

namespace kiln::test {
namespace {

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
    EXPECT_EQ(std::tie(ours.camera.width, ours.camera.height, ours.sampling.supersample, ours.sampling.passes,
                       ours.sampling.temporal_samples),
              std::tie(g.width, g.height, g.spatial_oversample, g.nbatches, g.ntemporal_samples));
    EXPECT_EQ(
        (std::vector{ours.camera.centre[0], ours.camera.centre[1], ours.camera.scale, ours.camera.zoom,
                     ours.sampling.quality, ours.filter.radius, ours.filter.estimator_radius,
                     ours.filter.estimator_minimum, ours.filter.estimator_curve, ours.tone.brightness, ours.tone.gamma,
                     gamma_threshold_of(ours.tone, Look::flam3), ours.tone.vibrancy,
                     highlight_power_of(ours.tone, Look::flam3), ours.tone.background[2],
                     double(palette_mode_of(ours.first_layer(), Look::flam3))}),
        (std::vector{g.center[0], g.center[1], g.pixels_per_unit, g.zoom, g.sample_density, g.spatial_filter_radius,
                     g.estimator, g.estimator_minimum, g.estimator_curve, g.brightness, g.gamma, g.gam_lin_thresh,
                     g.vibrancy, g.highlight_power, g.background[2], double(g.palette_mode)}));
    EXPECT_NEAR(std::remainder(ours.camera.rotate - g.rotate, 360), 0, 1e-9);
    ASSERT_EQ(ours.first_layer().xforms.size() + ours.first_layer().final_xforms.size(), g.num_xforms);
    for (std::size_t i = 0; i < ours.first_layer().xforms.size(); ++i) {
        expect_as_in_flam3(ours.first_layer().xforms[i], g.xform[i]);
        std::vector<double> row = ours.first_layer().xforms[i].xaos;
        row.resize(ours.first_layer().xforms.size(), 1);
        EXPECT_EQ(row, std::vector(g.chaos[i], g.chaos[i] + row.size()));
    }
    for (const Xform& xform : ours.first_layer().final_xforms) expect_as_in_flam3(xform, g.xform[g.final_xform_index]);
    double worst = 0;
    for (int i = 0; i < 256; ++i) {
        const auto [red, green, blue, alpha] = ours.first_layer().palette.at(i);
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
        EXPECT_EQ(to_xml(parse(to_xml(flame)).flame(0)), to_xml(flame));
    }
}

TEST(Flam3, ReadsTheCorpusAsKilnDoes) {
    const std::vector<CorpusFile> files = corpus_files();
    if (files.empty()) GTEST_SKIP() << "KILN_SHARED is not set";
    for (const CorpusFile& entry : files) {
        if (!entry.flam3_renders_it) continue;
        SCOPED_TRACE(entry.path);
        const FlameFile file = FlameFile::open(entry.path);
        std::vector<Flame> pack;
        while (pack.size() < file.size()) pack.push_back(file.flame(pack.size(), ReadAs::flam3));
        expect_flam3_reads(read_file(entry.path, limits::file_bytes), pack);
        expect_flam3_reads(to_xml(pack), pack);
    }
}

} // namespace
} // namespace kiln::test

#endif
