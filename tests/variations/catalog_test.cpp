// The catalog, the spellings, the order of operations and the manual's list.

#include "support/folders.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "variations/flam3_oracle.hpp"
#include "variations/trial.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>

namespace kiln::test {
namespace {

constexpr SequenceOptions fractorium{Dialect::fractorium}, apophysis{Dialect::apophysis};

std::string text_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

std::string meaning_of(const char* name) {
    const auto attribute = resolve_attribute(name);
    return attribute ? attribute_name(*attribute) : "nothing";
}

std::string order_of(const std::string& attributes, const SequenceOptions& options) {
    std::string names;
    for (const PreparedVariation& operation : sequence_from(attributes, options).operations)
        names += (names.empty() ? "" : " ") + attribute_name({operation.type, operation.stage, -1});
    return names;
}

TEST(Catalog, NumbersVariationsAsFlam3Does) {
    if (flam3_names().empty()) GTEST_SKIP() << "there is no libflam3";
    std::vector<std::string> names(99);
    for (const VariationType& type : variation_types())
        if (type.flam3_number >= 0) names.at(type.flam3_number) += type.name;
    EXPECT_EQ(names, flam3_names());
}

TEST(Catalog, NamesTheHeaderAndTemplateOfEach) {
    constexpr std::string_view scope = "kiln::variations::";
    for (const VariationType& type : variation_types()) {
        ASSERT_TRUE(type.cpp_name.starts_with(scope)) << type.cpp_name;
        const std::string definition = "struct " + type.cpp_name.substr(scope.size()) + " {";
        EXPECT_NE(text_of(source_folder() / "src" / type.header).find(definition), std::string::npos) << type.name;
        EXPECT_EQ(&variation_types()[type.id], find_variation(type.name));
    }
}

TEST(Catalog, RefusesTheWrongNumberOfParameters) {
    EXPECT_THROW(find_variation("julian")->prepare(1, {}, std::vector{2.0}), Error);
}

TEST(Catalog, DefaultsDependOnTheDialect) {
    EXPECT_EQ(default_parameters(*find_variation("pie"), Dialect::flam3), (std::vector<double>{6, 0, 0.5}));
    EXPECT_EQ(default_parameters(*find_variation("pie"), Dialect::fractorium), (std::vector<double>{6, 0.5, 0.5}));
}

TEST(Spelling, NoTwoAttributesShareAName) {
    for (const VariationType& type : variation_types())
        for (const Stage stage : {Stage::pre, Stage::regular, Stage::post})
            for (int parameter = -1; parameter < int(type.parameters.size()); ++parameter) {
                const std::string name = attribute_name({&type, stage, parameter});
                if (name.ends_with("pre_blur") || (type.name == "smartcrop" && stage != Stage::post)) continue;
                EXPECT_TRUE(resolve_attribute(name) == (VariationAttribute{&type, stage, parameter})) << name;
            }
}

TEST(Spelling, OtherProgramsNamesAreUnderstood) {
    const std::map<const char*, const char*> meanings = {{"Mobius_Re_A", "mobius_re_a"},
                                                         {"Im_D", "mobius_im_d"},
                                                         {"spherical3D", "Spherical3D"},
                                                         {"post_bwraps2_gain", "post_bwraps_gain"},
                                                         {"post_scrop_static", "post_smartcrop_static"},
                                                         {"pre_spin_z", "pre_rotate_z"},
                                                         {"nb_numEdges", "nBlur_numEdges"},
                                                         {"cyl_blur", "dc_cylinder_blur"},
                                                         {"oscope_damping", "oscilloscope_damping"},
                                                         {"logn_base", "log_base"},
                                                         {"pre_blur", "pre_blur"},
                                                         {"smartcrop", "nothing"},
                                                         {"pre_pre_blur", "nothing"},
                                                         {"mobius_radius", "nothing"},
                                                         {"dist", "nothing"},
                                                         {"", "nothing"}};
    for (const auto& [written, meant] : meanings) EXPECT_EQ(meaning_of(written), meant) << written;
    EXPECT_EQ(find_parameter(*find_variation("julian"), "Dist"), 1);
    EXPECT_FALSE(find_parameter(*find_variation("julian"), "size"));
}

TEST(Sequence, EachProgramHasItsOrder) {
    const std::string attributes =
        "post_log=1 post_crop=1 post_curl=1 flatten=1 mirror_x=1 swirl=1 linear=1 pre_disc=1 pre_blur=1";
    EXPECT_EQ(order_of(attributes, fractorium),
              "pre_disc pre_gaussian_blur mirror_x swirl linear flatten post_log post_crop post_curl");
    EXPECT_EQ(order_of(attributes, apophysis),
              "pre_blur pre_disc swirl linear mirror_x flatten post_curl post_crop post_log");
    EXPECT_EQ(order_of("swirl=1 pre_blur=1 linear=1", {}), "pre_blur linear swirl");
}

TEST(Sequence, OnlyFlam3KeepsTinyWeights) {
    EXPECT_EQ(order_of("linear=0 lazysusan=-1e-7", {}), "lazysusan");
    EXPECT_EQ(order_of("linear=0 lazysusan=-1e-7", fractorium), "");
}

TEST(Sequence, OnlyFractoriumPassesPreVariationsThrough) {
    EXPECT_EQ(order_of("pre_disc=1", fractorium), "pre_disc linear");
    EXPECT_EQ(order_of("pre_disc=1 flatten=1", fractorium), "pre_disc flatten");
    EXPECT_EQ(order_of("post_disc=1", fractorium), "post_disc");
    EXPECT_EQ(order_of("pre_disc=1", apophysis), "pre_disc");
    EXPECT_EQ(order_of("pre_blur=1", {}), "pre_blur");
}

TEST(Sequence, OldFilesAreFlatUnlessTheyUseDepth) {
    const SequenceOptions old{.dialect = Dialect::apophysis, .implies_flatten = true};
    EXPECT_EQ(order_of("Spherical3D=1 bubble=0", old), "Spherical3D flatten");
    EXPECT_EQ(order_of("linear3D=1", old), "linear");
    EXPECT_EQ(order_of("curl3D=1", old), "curl3D flatten");
    EXPECT_EQ(order_of("curl3D=1 curl3D_cz=1", old), "curl3D");
}

TEST(Sequence, FlatFlamesDropWhatOnlyMovesZ) {
    const SequenceOptions flat{.dialect = Dialect::fractorium, .keeps_depth = false};
    EXPECT_EQ(order_of("linear3D=1 zcone=1 zblur=1 flatten=1", flat), "linear");
    EXPECT_EQ(order_of("pre_disc=1 flatten=1", flat), "pre_disc");
}

TEST(Sequence, WarnsWhereCracklesTableRunsOut) {
    const auto warnings = [](const std::string& more) { return sequence_from("crackle=1 " + more).warnings.size(); };
    EXPECT_EQ(warnings("crackle_distort=1 crackle_cellsize=0.1"), 0U);
    EXPECT_EQ(warnings("crackle_distort=1 crackle_cellsize=0.05"), 1U);
    EXPECT_EQ(warnings("crackle_distort=1 crackle_z=0.6"), 1U);
    EXPECT_EQ(warnings("crackle_z=0.6"), 0U);
}

std::string variation_table() {
    std::map<std::string, std::string> rows;
    for (const VariationType& type : variation_types()) {
        std::string parameters, effects;
        for (const auto& [name, value] : type.parameters) parameters += fmt::format("{}={:.6g} ", name, value);
        if ((type.traits & trait::reads_z) != 0) effects += "z ";
        if ((type.traits & trait::writes_colour) != 0) effects += "colour ";
        const std::string name = attribute_name({&type, Stage::regular, -1});
        rows[lower_case(name)] =
            fmt::format("| `{}` | {} | {}| {}|\n", name, type.flam3_number < 0 ? "" : std::to_string(type.flam3_number),
                        effects, parameters);
    }
    std::string table = "| Name | flam3 number | Needs | Parameters and defaults |\n| --- | --: | --- | --- |\n";
    for (const auto& [name, row] : rows) table += row;
    return table;
}

TEST(Manual, ListsEveryVariation) {
    const std::filesystem::path path = source_folder() / "docs/variations.md";
    const std::string text = text_of(path),
                      expected = text.substr(0, text.find("| Name | flam3 number")) + variation_table();
    if (std::getenv("KILN_UPDATE_DOCS") != nullptr) std::ofstream(path) << expected;
    EXPECT_TRUE(text_of(path) == expected) << "run this test with KILN_UPDATE_DOCS=1 to rewrite the list in " << path;
}

} // namespace
} // namespace kiln::test
