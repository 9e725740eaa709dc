// The variations' values, against flam3, geometry and each other.

#include "variations/flam3_oracle.hpp"
#include "variations/trial.hpp"
#include "variations/vector_exceptions.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace kiln::test {
namespace {

using Points = std::vector<Vec2<double>>;

Vec2<double> position(const Moments& result) { return {result.mean[0], result.mean[1]}; }
double size(Vec2<double> v) { return std::hypot(v.x, v.y); }
bool is_bad(Vec2<double> v) { return !(abs(v.x) <= 1e10 && abs(v.y) <= 1e10); }

class Formulas : public testing::TestWithParam<Arithmetic> {
protected:
    void SetUp() override {
        if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
    }

    static bool in_double() { return GetParam() == Arithmetic::host_double; }
    static double tolerance() { return in_double() ? 1e-7 : 2e-4; }
    static Moments run(const Trial& trial) { return run_trials(GetParam(), {&trial, 1})[0]; }

    /// A float holds it exactly, so that every precision starts from the same number.
    double between(double low, double high) { return float(low + (high - low) * double(engine_()) * 0x1p-32); }
    Points scattered(int count, double reach) {
        Points points;
        for (int i = 0; i < count; ++i) points.push_back({between(-reach, reach), between(-reach, reach)});
        return points;
    }

    static Points values_at(const Points& points, const VariationSequence& sequence) {
        std::vector<Trial> trials;
        for (const auto [x, y] : points) trials.push_back({sequence, x, y});
        Points values;
        for (const Moments& result : run_trials(GetParam(), trials)) values.push_back(position(result));
        return values;
    }

    /// Describes each point at which Kiln and flam3, given the same variates, differ.
    static std::vector<std::string> differences(const std::string& attributes, const Points& points,
                                                const Affine<double>& affine = {}) {
        const std::vector<Flam3Answer> answers = ask_flam3(attributes, affine, points);
        const VariationSequence sequence = sequence_from(attributes, {}, affine);
        std::vector<Trial> trials;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const auto [x, y] = affine(points[i]);
            trials.push_back({.sequence = sequence, .x = x, .y = y, .variates = answers[i].variates});
        }
        const std::vector<Moments> results = run_trials(GetParam(), trials);
        std::vector<std::string> found;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec2<double> ours = position(results[i]), theirs = answers[i].value;
            // julia picks between two opposite roots, by a bit that flam3 does not take from its uniform variates.
            const double error =
                attributes.starts_with("julia=") ? min(size(ours - theirs), size(ours + theirs)) : size(ours - theirs);
            if (answers[i].bad ? is_bad(ours) : error <= tolerance() * (1 + size(theirs))) continue;
            found.push_back(fmt::format("{} at ({}, {}) gives ({}, {}), flam3 {}", attributes, trials[i].x, trials[i].y,
                                        ours.x, ours.y,
                                        answers[i].bad ? "a bad point" : fmt::format("({}, {})", theirs.x, theirs.y)));
        }
        return found;
    }

    static void expect_like_flam3(const std::string& attributes, const Points& points,
                                  const Affine<double>& affine = {}) {
        if (flam3_names().empty()) GTEST_SKIP() << "there is no libflam3";
        for (const std::string& difference : differences(attributes, points, affine)) ADD_FAILURE() << difference;
    }

    static void expect_value(const Trial& trial, Vec3<double> expected) {
        const Moments result = run(trial);
        EXPECT_NEAR(result.mean[0], expected.xy.x, tolerance());
        EXPECT_NEAR(result.mean[1], expected.xy.y, tolerance());
        EXPECT_NEAR(result.mean[2], expected.z, tolerance());
    }

private:
    std::mt19937 engine_{1};
};

std::string alone(const std::string& name, double weight) {
    return fmt::format("{}={}{}", name, weight, name == "pre_blur" ? " linear=1" : "");
}

TEST_P(Formulas, AllOfFlam3sAgreeWithIt) {
    if (flam3_names().empty()) GTEST_SKIP() << "there is no libflam3";
    const std::set<std::string> later_additions = {"log_base", "split_shift", "waves2_scalez", "waves2_freqz"};
    for (const std::string& name : flam3_names()) {
        std::vector<std::string> found;
        for (int round = 0; round < 12; ++round) {
            std::string attributes = alone(name, (round % 3 == 2 ? -1 : 1) * between(0.3, 1.5));
            // The first round keeps the defaults. Later ones have positive, whole, large and mixed parameters.
            for (const VariationParameter& parameter : find_variation(name)->parameters) {
                const double value = round < 4   ? between(0.3, 3)
                                     : round < 6 ? floor(between(1, 7))
                                     : round < 8 ? between(-9, 9)
                                                 : between(-2, 2);
                if (round > 0 && !later_additions.contains(fmt::format("{}_{}", name, parameter.name)))
                    attributes += fmt::format(" {}_{}={}", name, parameter.name, value);
            }
            const Affine<double> affine{between(0.5, 1), between(-1, 1),    between(0.3, 1),
                                        between(-1, 1),  between(-1, -0.5), between(-1, -0.3)};
            for (const std::string& difference : differences(attributes, scattered(25, 2), affine))
                found.push_back(difference);
        }
        // Beside a pole or a jump, rounding the input to a float already changes the value: allow 12 in 300.
        EXPECT_LE(found.size(), in_double() ? 0U : 12U) << found[0];
    }
}

TEST_P(Formulas, TheOriginIsBadExactlyWhereFlam3SaysSo) {
    if (flam3_names().empty()) GTEST_SKIP() << "there is no libflam3";
    for (const std::string& name : flam3_names()) expect_like_flam3(alone(name, 0.75), {{0, 0}});
}

TEST_P(Formulas, JuliaTakesBothRootsEquallyOften) {
    const Moments result = run({.sequence = sequence_from("julia=1"), .x = 4, .y = 3, .draws = 10000});
    EXPECT_NEAR(result.mean[4], 4, 1e-3);
    EXPECT_NEAR(result.mean[0], 0, 5 * 2 / 100.0);
}

TEST_P(Formulas, EpsilonBoundsPolesAsInFlam3) {
    expect_like_flam3("spherical=1", {{0x1p-17, 0}, {0x1p-20, -0x1p-22}, {0x1p-40, 0}});
    expect_like_flam3("cross=1", {{1, 1}, {-0.5, 0.5}, {1, 1 + 0x1p-20}});
}

TEST_P(Formulas, HyperbolicQuotientsOverflowOnlyWhereADoubleWould) {
    for (const double far : {30, 50, -100, 350, -360, 700, 720, -5000}) {
        for (const std::string name : {"tan", "sec", "csc", "cot"}) expect_like_flam3(name + "=1", {{0.5, far}});
        for (const std::string name : {"tanh", "sech", "csch", "coth", "foci"})
            expect_like_flam3(name + "=1", {{far, 0.5}});
    }
}

TEST_P(Formulas, PolesDoNotCancel) {
    for (const std::string name : {"csc", "cot", "csch", "coth", "foci"})
        expect_like_flam3(name + "=1", {{0x1p-10, -0x1p-11}, {-0x1p-12, 0x1p-9}, {0x1p-9, 0}, {0, 0x1p-9}});
}

TEST_P(Formulas, HugeInputsDoNotOverflow) {
    for (const char* attributes : {"cross=1", "curl=1 curl_c2=3", "ngon=1 ngon_power=5", "spherical=1", "scry=1",
                                   "bubble=1", "flux=1", "elliptic=1", "edisc=1", "julia=1", "butterfly=0.25",
                                   "ex=0.125", "horseshoe=0.5", "mobius=1 mobius_re_a=2 mobius_im_c=3"}) {
        const Points points{{0x1p33, 0x1p31}, {-0x1p32, 0x1p33}};
        // ex takes the sine of the distance, which a float holds only to the nearest 1024.
        if (std::string_view(attributes).starts_with("ex="))
            EXPECT_FALSE(is_bad(values_at(points, sequence_from(attributes))[0]));
        else
            expect_like_flam3(attributes, points);
    }
}

TEST_P(Formulas, EllipticCoordinatesStayAccurateBesideTheFocalLine) {
    const Points points{{0.25, 0x1p-11}, {-0.875, -0x1p-12}, {1.5, 0x1p-12}, {1, 0x1p-14}, {-1 - 0x1p-12, 0x1p-13}};
    for (const char* attributes : {"edisc=11", "elliptic=1", "bipolar=1"}) expect_like_flam3(attributes, points);
}

TEST_P(Formulas, RingsAndFansOfNoWidthMatchFlam3) {
    // rings2 changes at a radius of 0.4295, where flam3's ring count overflows.
    const Points points{{0.125, 0.25}, {0.42, 0}, {0, -0.44}, {-1.5, 2}, {100, 3}};
    for (const char* attributes : {"rings=1", "rings2=1", "fan=1", "fan2=1 fan2_y=0.5"})
        expect_like_flam3(attributes, points);
}

TEST_P(Formulas, HugeAnglesGiveEvenlySpreadPhases) {
    // `sine_of` recovers the sine of the angle from a point and its value.
    const auto expect_arcsine = [](const Points& points, const VariationSequence& sequence, auto sine_of) {
        const Points values = values_at(points, sequence);
        std::vector<double> sines;
        for (std::size_t i = 0; i < points.size(); ++i) sines.push_back(sine_of(points[i], values[i]));
        for (const double level : {-0.9, -0.5, 0.0, 0.5, 0.9}) {
            const auto below = std::ranges::count_if(sines, [&](double sine) { return sine < level; });
            EXPECT_NEAR(double(below) / sines.size(), 0.5 + std::asin(level) / pi, 5 * 0.5 / std::sqrt(sines.size()));
        }
    };
    const auto turned = [](Vec2<double> p, Vec2<double> value) { return dot(p, value) / dot(p, p); };
    // With both offsets 0, waves multiplies its input by 10^10.
    expect_arcsine(scattered(2000, 2), sequence_from("waves=1", {}, {1, 1, 0, 0, 1, 0}),
                   [](Vec2<double> p, Vec2<double> value) { return value.x - p.x; });
    expect_arcsine(scattered(2000, 1e5), sequence_from("swirl=1"), turned);
    expect_arcsine(scattered(2000, 2), sequence_from("whorl=1 whorl_inside=1e9 whorl_outside=1e9"), turned);
    expect_arcsine(scattered(2000, 2), sequence_from("waves2b=1 waves2b_freqx=1e9"),
                   [](Vec2<double> p, Vec2<double> value) { return value.x - p.x; });
}

TEST_P(Formulas, TheLargestVariateStaysOnTheLastBranch) {
    for (const int power : {2, 3, 5, 7, 100}) {
        const double angle = tau * (power - 1) / power;
        expect_value({.sequence = sequence_from(fmt::format("julian=1 julian_power={}", power)),
                      .x = 1,
                      .variates = {1 - 0x1p-24}},
                     {{cos(angle), sin(angle)}, 0});
    }
}

TEST_P(Formulas, OutsideFlam3ZeroOverZeroIsZero) {
    const std::set<std::string_view> singular = {"julia3D", "julian3Dx", "Juliac",      "cpow2",  "boarders2",
                                                 "y",       "twintrian", "super_shape", "flower", "boarders",
                                                 "cpow",    "escher",    "polar2",      "log"};
    for (const VariationType& type : variation_types()) {
        if (singular.contains(type.name) || !type.in_general_kernel) continue;
        const Moments result =
            run({.sequence = sequence_from(attribute_name({&type, Stage::regular, -1}) + "=0.75", fractorium),
                 .draws = 20});
        EXPECT_TRUE(std::isfinite(result.mean[0] + result.mean[1] + result.mean[2] + result.mean[3])) << type.name;
    }
}

TEST_P(Formulas, InJwildfireADistanceOfZeroDividesToZero) {
    for (const std::string name : {"spherical", "spiral", "hyperbolic", "diamond", "rings", "rings2", "flower", "conic",
                                   "super_shape", "scry", "csc", "foci"})
        EXPECT_FALSE(is_bad(values_at({{0, 0}}, sequence_from(name + "=1", jwildfire))[0])) << name;
}

/// Calls check(name, sequence) with each variation of Fractorium's and of JWildfire's, after `linear3D`.
void for_every_variation(const auto& change_parameters, const auto& check) {
    for (const Dialect dialect : {Dialect::fractorium, Dialect::jwildfire}) {
        for (Variation& variation : plain_forms(dialect, 0.75)) {
            change_parameters(variation);
            const std::vector<Variation> variations{{find_variation("linear3D"), Stage::regular, 0.5}, variation};
            const std::string name = attribute_name({variation.type, variation.stage}, dialect);
            check(name, make_sequence(variations, {0.9, 0.3, 0.6, -0.2, 0.8, 0.7}, complete_options(dialect)));
        }
    }
}

TEST_P(Formulas, EveryVariationAgreesWithDoublePrecision) {
    if (in_double()) GTEST_SKIP() << "this is the reference";
    for_every_variation([](Variation&) {},
                        [&](const std::string& name, const VariationSequence& sequence) {
                            std::vector<Trial> trials;
                            for (const auto [x, y] : scattered(20, 1.5))
                                trials.push_back({sequence, x, y, 0.375, 0.25, 1, {between(0, 1), between(0, 1)}});
                            const std::vector<Moments> found = run_trials(GetParam(), trials),
                                                       expected = run_trials(Arithmetic::host_double, trials);
                            int differing = 0;
                            for (std::size_t i = 0; i < trials.size(); ++i)
                                differing +=
                                    !std::ranges::equal(std::span(found[i].mean, 4), std::span(expected[i].mean, 4),
                                                        [](double a, double b) {
                                                            return abs(a - b) <= 1e-3 * (1 + abs(b)) ||
                                                                   (!std::isfinite(a) && !std::isfinite(b));
                                                        });
                            // A point beside a pole or a jump may fall on its other side.
                            EXPECT_LE(differing, 2 + 20 * vector_exception(name).single_misses) << name;
                        });
}

TEST_P(Formulas, OnlyThoseThatSaySoReadZOrWriteMoreThanThePoint) {
    const auto nudge = [&](Variation& variation) {
        for (double& value : variation.parameters) value += between(0.1, 0.4);
    };
    for_every_variation(nudge, [&](const std::string& name, const VariationSequence& sequence) {
        const std::vector<Trial> trials{{sequence, 0.7, -0.4, 0.3, 0.5, 8}, {sequence, 0.7, -0.4, 1.7, 0.5, 8}};
        const std::vector<Moments> results = run_trials(GetParam(), trials);
        const Moments &low = results[0], &high = results[1];
        EXPECT_TRUE(sequence.has(trait::reads_z) || !(size(position(low) - position(high)) > 0)) << name;
        EXPECT_TRUE(sequence.has(trait::writes_colour) || low.mean[3] == 0.5) << name;
        EXPECT_TRUE(sequence.has(trait::hides) || low.mean[9] == 0) << name;
        EXPECT_TRUE(sequence.has(trait::sets_rgb) || low.mean[10] == 0) << name;
    });
}

TEST_P(Formulas, ASubFlamePassesOnOnlyTheRgbThatAVariationSets) {
    const auto share_with_rgb = [](const char* xform) {
        Variation holder = variations_from("subflame_wf=1 subflame_wf_color_mode=0", Dialect::jwildfire).at(0);
        holder.texts[0] = fmt::format(R"(<flame><xform weight="1" {}/><color index="0" rgb="9 9 9"/></flame>)", xform);
        return run({.sequence = make_sequence({&holder, 1}, {}, complete_options(Dialect::jwildfire)), .draws = 100})
            .mean[10];
    };
    EXPECT_EQ(share_with_rgb(R"(square="1" color_type="TARGET" targetcolor="1 0 0")"), 0);
    EXPECT_NEAR(share_with_rgb(R"(dc_menger="1")"), 1, 1e-9);
}

TEST_P(Formulas, PreAndPostFormsReplaceOrDisplaceThePoint) {
    expect_value({sequence_from("post_spherical=0.5 linear=2", fractorium), 1, 0, 3}, {{0.25, 0}, 3});
    expect_value({sequence_from("pre_fisheye=1 linear=1", fractorium), 1, 0, 3}, {{0, 1}, 3});
    expect_value(
        {.sequence = sequence_from("linear=1 post_square=2", fractorium), .x = 1, .z = 1, .variates = {0.75, 0.25}},
        {{1.5, -0.5}, 3});
}

TEST_P(Formulas, OverwritingDependsOnTheOrder) {
    expect_value({sequence_from("linear=2 rotate_x=1", fractorium), 1, 2, 3}, {{1, 7}, 4});
    expect_value({sequence_from("rotate_x=1 linear=2", fractorium), 1, 2, 3}, {{3, 7}, 4});
}

TEST_P(Formulas, ApophysisHasItsOwnReadings) {
    expect_value({sequence_from("bubble=1", apophysis), 2, 0, 5}, {{1, 0}, 0});
    expect_value({sequence_from("bubble=1", fractorium), 2, 0, 5}, {{1, 0}, 2});
    expect_value({sequence_from("pre_zscale=2 linear=1", apophysis), 1, 2, 3}, {{1, 2}, 6});
    expect_value({sequence_from("pre_zscale=2 linear=1", fractorium), 1, 2, 3}, {{0, 0}, 6});
    expect_value({sequence_from("curl=3", apophysis), 1, 0, 2}, {{1.5, 0}, 6});
    expect_value({sequence_from("linear=1 post_curl=3", apophysis), 1, 0, 2}, {{0.25, 0}, 2});
    expect_value({sequence_from("linear=1 post_curl3D=3 post_curl3D_cx=1", apophysis), 1, 0, 0}, {{0.25, 0}, 0});
    expect_value({sequence_from("linear=1 post_crop=2", apophysis), 3, 0.5, 4}, {{2, 1}, 4});
    expect_value({sequence_from("linear=1 post_bwraps=2", apophysis), 0.01, 0.02, 1}, {{0.01, 0.02}, 1});
    expect_value({sequence_from("epispiral=2", apophysis), 3, 0, 0}, {{-2, 0}, 0});
    expect_value({sequence_from("blur_zoom=1 blur_zoom_y=1", apophysis), 1, 5, 0}, {{1, 3}, 0});
    expect_value({sequence_from("fan2=1", apophysis), 1, 2, 0}, {{2, 1}, 0});
    expect_value({.sequence = sequence_from("falloff2=1 falloff2_scatter=25 falloff2_mindist=0", apophysis),
                  .x = 2,
                  .variates = {0.25, 0.5}},
                 {{2.5, 1}, 0});
}

TEST_P(Formulas, OldSheepVariations) {
    expect_value({sequence_from("move=2 move_x=1 move_y=-3"), 5, 5}, {{2, -6}, 0});
    expect_value({sequence_from("secant=2"), pi / 6, 0}, {{pi / 3, 2}, 0});
    expect_value({sequence_from("split=1 split_xsize=1 split_ysize=1 split_shift=1"), -0.25, 0.75},
                 {{-0.25, -0.75}, 0});
}

TEST_P(Formulas, SmartcropRecallsTheLastPointThatItKept) {
    const VariationSequence sequence =
        sequence_from("square=4 post_smartcrop=1 post_smartcrop_cropmode=2 post_smartcrop_static=2", fractorium);
    EXPECT_EQ(sequence.operations.back().memory_size, 4U);
    // Three quarters are cropped, yet the result is uniform on the square from -1 to 1.
    EXPECT_NEAR(run({.sequence = sequence, .draws = 20000}).mean[4], 1.0 / 3, 0.03);
    expect_value({.sequence = sequence, .draws = 2, .variates = {0.625, 0.375, 0, 0, 0, 0.99, 0.99}}, {{0.5, -0.5}, 0});
}

TEST_P(Formulas, Waves2bDrawsBesselAndJacobiWaves) {
    const std::string start = "waves2b=1 waves2b_freqx=1 waves2b_scaley=0 waves2b_scaleinfy=0 ";
    for (const double y : {0.5, -3.0, 13.5, 14.5, -40.0}) {
        expect_value({sequence_from(start + "waves2b_pwx=-0.00001"), 0, y},
                     {{copysign(1.0, y) * std::cyl_bessel_j(1, abs(y)), y}, 0});
        expect_value({sequence_from(start + "waves2b_pwx=0 waves2b_jacok=1"), 0, y}, {{sin(y), y}, 0});
    }
    expect_value({sequence_from(start + "waves2b_pwx=0 waves2b_jacok=0.36"), 0, std::ellint_1(0.8, 1.0)},
                 {{sin(1.0), std::ellint_1(0.8, 1.0)}, 0});
}

TEST_P(Formulas, CrackleBeyondItsTableCoversTheSameDisc) {
    const auto spread = [](const char* z) {
        return run({.sequence = sequence_from(
                        std::string("crackle=1 crackle_cellsize=0.1 crackle_distort=1 crackle_scale=0 crackle_z=") + z),
                    .draws = 4000})
            .mean[4];
    };
    EXPECT_NE(spread("0"), spread("0.6"));
    EXPECT_NEAR(spread("0"), spread("0.6"), 0.005);
}

INSTANTIATE_TEST_SUITE_P(In, Formulas, testing::ValuesIn(all_arithmetics),
                         [](const auto& test) { return name_of(test.param); });

} // namespace
} // namespace kiln::test
