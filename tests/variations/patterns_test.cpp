// JWildfire's wrappers, shuffles, long orbits and stamps, against properties that need no measured values.

#include "util/error.hpp"
#include "variations/trial.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

namespace kiln::test {
namespace {

class Patterns : public testing::TestWithParam<Arithmetic> {
protected:
    void SetUp() override {
        if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
    }

    /// Entry k of the palette is (k, 0, 0).
    static VariationSequence sequence_of(const std::string& attributes) {
        std::vector<float> reds(3 * 256);
        for (int k = 0; k < 256; ++k) reds[3 * k] = float(k);
        return sequence_from(attributes, {.dialect = Dialect::jwildfire, .palette = reds});
    }
    static Moments run(const Trial& trial) { return run_trials(GetParam(), {&trial, 1})[0]; }
    static Vec2<double> value_at(const std::string& attributes, double x, double y, double variate = 0.75) {
        const Moments result = run({.sequence = sequence_of(attributes), .x = x, .y = y, .variates = {variate}});
        return {result.mean[0], result.mean[1]};
    }
    static std::vector<double> rgb_of(const Moments& result) { return {result.mean + 11, result.mean + 14}; }
    static double distance(Vec2<double> a, Vec2<double> b) { return std::hypot(a.x - b.x, a.y - b.y); }
};

TEST_P(Patterns, AWrapperAroundLinearChangesNothing) {
    for (const std::string wrapper :
         {"prepost_affine=0.8 prepost_affine_yaw=20 prepost_affine_roll=-50 prepost_affine_move_y=0.3",
          "prepost_mobius=1 prepost_mobius_re_c=0.4 prepost_mobius_im_b=-0.2",
          "prepost_circlize=1 prepost_circlize_n=5"})
        EXPECT_LT(distance(value_at("linear3D=1 " + wrapper, 0.7, -0.4), {0.7, -0.4}), 1e-5) << wrapper;
}

TEST_P(Patterns, DetunedQuotientsAreZeroAtAPoleAndAccurateBesideIt) {
    for (const std::string name : {"csc2_bs", "csch2_bs", "coth2_bs"}) {
        EXPECT_EQ(distance(value_at(name + "=1", 0, 0), {0, 0}), 0) << name;
        EXPECT_EQ(distance(value_at(name + "=1", 1e-9, 0), {0, 0}), 0) << name;
        EXPECT_NEAR(value_at(name + "=1", 1e-4, 0).x, 1e4, 1) << name;
    }
}

TEST_P(Patterns, FarPointsDoNotOverflowOrCancel) {
    EXPECT_LT(distance(value_at("tan2_bs=1", 0.3, 200), {0, 1}), 1e-5);
    EXPECT_LT(distance(value_at("tanh2_bs=1", -200, 0.3), {-1, 0}), 1e-5);
    EXPECT_NEAR(abs(value_at("acosh=1", -1e4, 1).x), 2 / pi * std::log(2e4), 1e-4);
    EXPECT_NEAR(abs(value_at("acosech=1", -1e-12, 0).y), 2 / pi * std::log(2e12), 1e-4);
    EXPECT_NEAR(value_at("invsquircular=1", 0.5, 1e-4).x, 1e-4, 1e-7);
}

TEST_P(Patterns, DetunedQuotientsGoBadWhereADoubleOverflows) {
    EXPECT_LT(distance(value_at("sec2_bs=1 sec2_bs_y1=1", 0.3, 700), {0, 0}), 1e-30);
    EXPECT_TRUE(std::isnan(value_at("sec2_bs=1 sec2_bs_y1=1", 0.3, 720).y));
}

TEST_P(Patterns, ScramblyPermutesItsCells) {
    for (const std::string seed : {"scrambly_seed=7", "scrambly_seed=-12345", "scrambly_seed=99 scrambly_byrows=1"}) {
        std::set<std::pair<long, long>> cells, destinations;
        for (int column = -2; column <= 2; ++column) {
            for (int row = -2; row <= 2; ++row) {
                const auto [x, y] = value_at("scrambly=1 scrambly_l=5 scrambly_cellsize=5 " + seed, column, row);
                cells.emplace(column, row);
                destinations.emplace(std::lround(x), std::lround(y));
                EXPECT_GT(distance({x, y}, {double(column), double(row)}), 0.5) << seed;
            }
        }
        EXPECT_EQ(destinations, cells) << seed;
    }
}

TEST_P(Patterns, WalkersJoinALongOrbitAllAlongIt) {
    const std::string hopalong = "hopalong=1 hopalong_a=0.75 hopalong_b=0.5 hopalong_c=0.25";
    Vec2<double> expected{0, 0};
    for (int step = 0; step <= 1 << 21; ++step) {
        const double side = (expected.x > 0) - (expected.x < 0);
        expected = {expected.y - side * std::sqrt(abs(0.5 * expected.x - 0.25)), 0.75 - expected.x};
    }
    EXPECT_LT(distance(value_at(hopalong, 0, 0, 0), {0, 0.75}), 1e-6);
    EXPECT_LT(distance(value_at(hopalong, 0, 0, 0.5), expected), 1e-3);
}

TEST_P(Patterns, AStampColoursInThreeWays) {
    const auto at = [](int gradient, double x) {
        const std::string attributes = fmt::format("dc_menger=1 dc_menger_ColorOnly=1 dc_menger_Gradient={}", gradient);
        return run({.sequence = sequence_of(attributes), .x = x, .y = x, .colour = 0.5});
    };
    constexpr double on_carpet = 0.76, in_hole = 0.01;
    EXPECT_EQ(rgb_of(at(0, on_carpet)), (std::vector<double>{255, 255, 255}));
    EXPECT_EQ(rgb_of(at(0, in_hole)), (std::vector<double>{0, 0, 0}));
    EXPECT_EQ(rgb_of(at(1, on_carpet)), (std::vector<double>{255, 0, 0}));
    EXPECT_NEAR(at(2, on_carpet).mean[3], 254.0 / 255, 1e-6);
    EXPECT_EQ(at(2, in_hole).mean[3], 0);
}

TEST_P(Patterns, NoCountInAFileMakesALoopEndless) {
    for (const Variation& plain : plain_forms(Dialect::jwildfire, 1)) {
        if (plain.type->header.find("/stamps/") == std::string_view::npos) continue;
        Variation variation = plain;
        std::ranges::fill(variation.parameters, 2e9);
        const std::vector<float> palette(3 * 256);
        try {
            const auto sequence =
                make_sequence({&variation, 1}, {}, {.dialect = Dialect::jwildfire, .palette = palette});
            EXPECT_TRUE(std::isfinite(run({.sequence = sequence, .x = 0.3, .y = 0.2}).mean[0])) << plain.type->name;
        } catch (const Error& error) {
            EXPECT_NE(std::string(error.what()).find("beyond the limit"), std::string::npos) << error.what();
        }
    }
}

INSTANTIATE_TEST_SUITE_P(In, Patterns, testing::ValuesIn(all_arithmetics),
                         [](const auto& test) { return name_of(test.param); });

} // namespace
} // namespace kiln::test
