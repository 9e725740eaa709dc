// The catalog, the spellings and the order of operations.

#include "backends/cuda/nvrtc.hpp"
#include "util/error.hpp"
#include "variations/flam3_oracle.hpp"
#include "variations/gpu_trial.hpp"
#include "variations/trial.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

namespace kiln::test {
namespace {

std::string meaning_of(const char* name) {
    const auto attribute = resolve_attribute(name);
    return attribute ? attribute_name(*attribute) : "nothing";
}

std::string order_of(const std::string& attributes, const SequenceOptions& options) {
    std::string names;
    for (const PreparedVariation& operation : sequence_from(attributes, options).operations)
        names += (names.empty() ? "" : " ") + attribute_name({operation.type, operation.placement.form});
    return names;
}

TEST(Catalog, NumbersVariationsAsFlam3Does) {
    if (flam3_names().empty()) GTEST_SKIP() << "there is no libflam3";
    std::vector<std::string> names(99);
    for (const VariationType& type : variation_types())
        if (type.flam3_number >= 0) names.at(type.flam3_number) += type.name;
    EXPECT_EQ(names, flam3_names());
}

void check_parameter(const VariationType& type, const VariationParameter& parameter) {
    SCOPED_TRACE(parameter.name);
    const auto is_allowed = [&](double value) {
        const bool is_whole =
            parameter.kind == VariationParameter::Kind::integer || parameter.kind == VariationParameter::Kind::mode;
        return std::isfinite(value) && value >= parameter.limits.low && value <= parameter.limits.high &&
               (!is_whole || value == std::floor(value)) &&
               (parameter.kind != VariationParameter::Kind::toggle || value == 0 || value == 1);
    };
    EXPECT_TRUE(is_allowed(parameter.default_value));
    EXPECT_TRUE(is_allowed(parameter.fractorium_default.value_or(parameter.default_value)));
    if (parameter.typical) {
        const auto [low, high, integers_only, truncates] = *parameter.typical;
        EXPECT_TRUE(low <= high && is_allowed(low) && is_allowed(high));
        EXPECT_TRUE(integers_only || parameter.kind != VariationParameter::Kind::integer);
    }
    if (parameter.neutral) {
        EXPECT_TRUE(is_allowed(*parameter.neutral) && type.padding == PaddingShape::neutral);
    }
    EXPECT_TRUE(!parameter.unknown_to_flam3 || type.flam3_number >= 0);
}

void check_jwildfire_spellings(const VariationType& type, Stage stage) {
    for (int i = 0; i < int(type.parameters.size()); ++i) {
        const VariationAttribute attribute{&type, stage, i};
        const std::string name = attribute_name(attribute, Dialect::jwildfire);
        EXPECT_TRUE(name.empty() || resolve_attribute(name, Dialect::jwildfire) == attribute) << name;
    }
}

/// Every spelling that a variation declares must lead back to it, and so belong to no other.
void check_spellings(const VariationType& type, Stage stage) {
    const std::string usual = attribute_name({&type, stage, -1}),
                      start = usual.substr(0, usual.size() - type.name.size());
    const auto expect_meaning = [&](const std::string& spelling, int parameter) {
        EXPECT_TRUE(resolve_attribute(spelling) == (VariationAttribute{&type, stage, parameter})) << spelling;
    };
    expect_meaning(stage == Stage::pre && !type.pre_name.empty() ? std::string(type.pre_name) : usual, -1);
    for (const std::string_view name : type.other_names)
        if (!name.empty()) expect_meaning(start + std::string(name), -1);
    for (int i = 0; i < int(type.parameters.size()); ++i) {
        if (!type.parameters[i].exists_in(Dialect::flam3)) continue;
        expect_meaning(attribute_name({&type, stage, i}), i);
        if (const std::string name = apophysis_name({&type, stage, i}); !name.empty()) expect_meaning(name, i);
        for (const char* prefix : type.other_prefixes)
            if (prefix != nullptr) expect_meaning(fmt::format("{}{}{}", start, prefix, type.parameters[i].name), i);
    }
}

TEST(Catalog, EveryDeclarationIsConsistent) {
    for (const VariationType& type : variation_types()) {
        SCOPED_TRACE(type.name);
        const bool is_jwildfires = type.origin == Origin::jwildfire;
        EXPECT_EQ(&variation_types()[type.id],
                  find_variation(type.name, is_jwildfires ? Dialect::jwildfire : Dialect::flam3));
        // The general kernel takes long to compile, so its set is closed. New variations belong in another folder.
        EXPECT_EQ(type.in_general_kernel, type.id < 207);

        for (const std::string_view name : {type.runs_as, type.fractorium_runs_as}) {
            const VariationType* other = name.empty() ? &type : find_variation(name);
            EXPECT_TRUE(other != nullptr && other->parameters.size() == type.parameters.size()) << name;
        }
        EXPECT_FALSE(type.has(trait::pre_only) && type.has(trait::post_only));
        EXPECT_EQ(
            type.padding == PaddingShape::neutral,
            std::ranges::any_of(type.parameters, [](const auto& parameter) { return parameter.neutral.has_value(); }));
        for (const VariationParameter& parameter : type.parameters) check_parameter(type, parameter);
        EXPECT_TRUE(!is_jwildfires || has_name_in(type, type.plain_stage(), Dialect::jwildfire));
        for (const Stage stage : {Stage::pre, Stage::regular, Stage::post}) {
            if (type.has_form(stage) && !is_jwildfires) check_spellings(type, stage);
            if (has_name_in(type, stage, Dialect::jwildfire)) check_jwildfire_spellings(type, stage);
        }
    }
}

#ifdef KILN_HAS_CUDA
/// NVRTC checks a function that nothing calls in full, but does not optimise it, which would take far longer.
std::string without_kernel(std::string source) {
    constexpr std::string_view entry = "extern \"C\" __global__";
    return source.replace(source.find(entry), entry.size(), "[[maybe_unused]] static __device__");
}

TEST(Catalog, NvrtcAcceptsEachFamilyAlone) {
    for_each_family([](std::string_view header) {
        EXPECT_NO_THROW(cuda::compile_kernel(fmt::format("#include \"{}\"\n", header), 90)) << header;
    });
}

TEST(Catalog, NvrtcAcceptsAllFormulasTogetherInBothPrecisions) {
    std::set<std::string_view> headers;
    for (const VariationType& type : variation_types()) headers.insert(type.header);
    const std::string in_double = R"(
        [[maybe_unused]] static __device__ void in_double(kiln::test::FlatTrial trial, kiln::test::TrialTables<double> tables) {
            kiln::test::run_trial<kiln::test::Variations>(trial, tables);
        })";
    // NVRTC reads `member < x` as a template if one of that name is in scope, so the kernel's own names must be.
    const std::string kernel = "#include \"backends/cuda/kernel/specialised.cuh\"\n"
                               "#include \"backends/cuda/kernel/tiled_accumulator.cuh\"\n";
    EXPECT_NO_THROW(cuda::compile_kernel(kernel + without_kernel(gpu_trial_source(headers)) + in_double, 90));
}
#endif

TEST(Catalog, DefaultsDependOnTheDialect) {
    EXPECT_EQ(default_parameters(*find_variation("pie"), Dialect::flam3), (std::vector<double>{6, 0, 0.5}));
    EXPECT_EQ(default_parameters(*find_variation("pie"), Dialect::fractorium), (std::vector<double>{6, 0.5, 0.5}));
}

TEST(Spelling, PreBlurIsAnotherVariationInFractorium) {
    const VariationAttribute uniform{find_variation("blur"), Stage::pre, -1},
        gaussian{find_variation("pre_blur"), Stage::pre, -1};
    EXPECT_TRUE(resolve_attribute("pre_blur", Dialect::apophysis) == gaussian);
    EXPECT_TRUE(resolve_attribute("pre_blur", Dialect::fractorium) == uniform);
    EXPECT_TRUE(resolve_attribute("pre_ember_blur", Dialect::fractorium) == uniform);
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

TEST(Sequence, RefusesTheWrongNumberOfParameters) {
    EXPECT_THROW(make_sequence(std::vector<Variation>{{find_variation("julian"), Stage::regular, 1, {2}}}, {}, {}),
                 Error);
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

TEST(Sequence, JwildfireHasItsOwnStagesAndKeepsWeightsOfZero) {
    EXPECT_EQ(order_of("flatten=1 post_spherical=1 swirl=0 pre_blur=1", jwildfire),
              "pre_blur swirl flatten post_spherical");
    EXPECT_EQ(order_of("linear=1 pre_blur=1 pre_blur_fx_priority=0", jwildfire), "linear");
    EXPECT_EQ(order_of("linear=1 swirl=1 swirl_fx_priority=-1", jwildfire), "swirl linear");
}

TEST(Sequence, EachLookRunsItsOwnVersionOfAName) {
    const VariationType *usual = find_variation("splits"), *own = find_variation("splits", Dialect::jwildfire);
    ASSERT_NE(usual, own);
    const auto first_step = [](Dialect file, const SequenceOptions& look) {
        return make_sequence(variations_from("splits=2 splits_y=3", file), {}, look).operations.at(0);
    };
    EXPECT_EQ(first_step(Dialect::flam3, jwildfire).type, own);
    EXPECT_EQ(first_step(Dialect::jwildfire, apophysis).type, usual);
    EXPECT_EQ(first_step(Dialect::jwildfire, apophysis).values, (std::vector<double>{2, 0.4, 3}));
}

TEST(Spelling, JwildfireKnowsOnlyItsOwnNames) {
    for (const char* name : {"bcircle", "pre_linear", "post_julian_power", "log_base"})
        EXPECT_FALSE(resolve_attribute(name, Dialect::jwildfire)) << name;
    EXPECT_FALSE(resolve_attribute("splits_lshear"));
    EXPECT_EQ(attribute_name({find_variation("Voron"), Stage::regular, 3}, Dialect::jwildfire), "voron_xseed");
    EXPECT_EQ(attribute_name({find_variation("bwraps"), Stage::post, 1}, Dialect::jwildfire), "post_bwraps2_space");
}

} // namespace
} // namespace kiln::test
