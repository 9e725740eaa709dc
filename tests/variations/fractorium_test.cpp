// What Fractorium's files of test values do not show of its rarer variations: their singular points, their memory,
// their use of the affine, their noise, and their range in single precision.

#include "support/folders.hpp"
#include "variations/formulas/common/simplex.hpp"
#include "variations/trial.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <set>

namespace kiln::test {
namespace {

class FractoriumFormulas : public testing::TestWithParam<Arithmetic> {
protected:
    void SetUp() override {
        if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
    }

    static Moments run(const Trial& trial) { return run_trials(GetParam(), {&trial, 1})[0]; }
};

// Crops send many points to the origin, so it matters which variations make bad points of them.
TEST_P(FractoriumFormulas, TheOriginIsBadExactlyWhereFractoriumSaysSo) {
    const std::set<std::string_view> expected = {"loq",      "loonie_3D", "npolar",     "julia3Dq", "cpow3",  "log_db",
                                                 "arcsech",  "arcsech2",  "eSwirl",     "swirl3",   "w",      "gamma",
                                                 "circlize", "circlize2", "lazyTravis", "bisplit",  "octapol"};
    std::vector<Variation> variations = plain_forms(Dialect::fractorium, 0.75);
    std::erase_if(variations, [](const Variation& variation) {
        return variation.type->in_general_kernel || variation.type->origin == Origin::jwildfire;
    });
    EXPECT_EQ(variations.size(), 220U);
    std::vector<Trial> trials;
    trials.reserve(variations.size());
    for (const Variation& variation : variations)
        trials.push_back(
            {.sequence = make_sequence({&variation, 1}, {0.9, 0.3, 0.6, -0.2, 0.8, 0.7}, fractorium), .draws = 20});
    const std::vector<Moments> results = run_trials(GetParam(), trials);
    std::set<std::string_view> singular;
    for (std::size_t i = 0; i < results.size(); ++i)
        if (!std::isfinite(results[i].mean[0] + results[i].mean[1] + results[i].mean[2]))
            singular.insert(variations[i].type->name);
    EXPECT_EQ(singular, expected);
}

TEST_P(FractoriumFormulas, DcTriangleAndDcCarpetReadTheAffineInFractoriumsOrder) {
    struct Case {
        const char* attributes;
        Vec2<double> point;
        double means[4]; ///< Fractorium's x, y, z and colour.
        u32 draws = 1;
    };
    const Case cases[] = {
        {"dc_triangle=0.8", {0.81, -0.54}, {0.8512, -0.5944, 0.4, 0.708125}},
        {"dc_triangle=1.3", {0.2, -0.05}, {1.01075, -0.888875, 0.65, 0.6125}},
        {"dc_triangle=1 dc_triangle_zero_edges=1", {1.34, -1.18}, {0.9, -0.5, 0.5, 0}},
        {"dc_triangle=1 dc_triangle_scatter_area=0.4", {1, -0.85}, {1.283, -0.730, 0.5, 0.600}, 200000},
        {"dc_triangle=1 dc_triangle_scatter_area=-0.3", {1.23, -0.5}, {1.214, -0.597, 0.5, 0.208}, 200000},
        {"dc_carpet=0.8 dc_carpet_origin=1.5", {0.3, -0.6}, {1.458, -0.519, 0, 0.328}, 200000},
    };
    const Affine<double> affine{0.8, -0.4, 0.2, 0.3, 0.9, -0.5};
    for (const auto& [attributes, point, means, draws] : cases) {
        const auto [x, y] = affine(point);
        const Moments result = run({sequence_from(attributes, fractorium, affine), x, y, 0.5, 0.3, draws});
        for (int i = 0; i < 4; ++i) EXPECT_NEAR(result.mean[i], means[i], draws == 1 ? 1e-5 : 0.008) << attributes;
    }
}

TEST_P(FractoriumFormulas, Hexaplay3DVisitsTheCornersInTurn) {
    // The first variate chooses the hexagon. Each use then draws one for z, and the eighth chooses the triangle.
    const std::vector<double> variates{0.25, 0, 0, 0, 0, 0, 0, 0.75};
    const double turns[] = {0, 1 / 6.0, 2 / 6.0, 3 / 6.0, 4 / 6.0, 5 / 6.0, 0, 1 / 3.0, 2 / 3.0};
    for (u32 use = 0; use < std::size(turns); ++use) {
        const Moments result = run({.sequence = sequence_from("hexaplay3D=1", fractorium),
                                    .draws = use + 1,
                                    .variates = variates,
                                    .summary = Summary::last_draw});
        EXPECT_NEAR(result.mean[0], cos(tau * turns[use]), 1e-5) << use;
        EXPECT_NEAR(result.mean[1], sin(tau * turns[use]), 1e-5) << use;
    }
}

TEST_P(FractoriumFormulas, FarAndNearlySingularPointsKeepTheirValues) {
    const std::pair<const char*, Vec2<double>> cases[] = {
        {"arcsinh=1", {-0x1p17, 0x1p15}},
        {"MobiusN=1", {0x1p33, -0x1p31}},
        {"MobiusN=1 MobiusN_Dist=4 MobiusNRe_C=2", {0x1p10, 0x1p9}},
        {"rational3=1 rational3_b3=2", {0x1p33, 0x1p31}},
        {"foci_p=1", {-200, 1}},
        {"ortho=1 ortho_in=0.5", {0x1p-16, 0.5}},
        {"glynnia2=1", {-2, 0x1p-14}},
        {"eRotate=1 eRotate_rotate=1", {0.5, 0x1p-13}},
    };
    for (const auto& [attributes, point] : cases) {
        const Trial trial{
            .sequence = sequence_from(attributes, fractorium), .x = point.x, .y = point.y, .variates = {0.25}};
        const Moments found = run(trial), expected = run_trials(Arithmetic::host_double, {&trial, 1})[0];
        const double margin = 1e-4 * std::hypot(expected.mean[0], expected.mean[1]);
        EXPECT_NEAR(found.mean[0], expected.mean[0], margin) << attributes;
        EXPECT_NEAR(found.mean[1], expected.mean[1], margin) << attributes;
    }
}

INSTANTIATE_TEST_SUITE_P(In, FractoriumFormulas, testing::ValuesIn(all_arithmetics),
                         [](const auto& test) { return name_of(test.param); });

TEST(SimplexNoise, SlopesAtEachCornerAsFractoriumsGradientDoes) {
    using namespace variations;
    const auto shared = shared_folder();
    if (!shared) GTEST_SKIP() << "KILN_SHARED is not set";
    std::ifstream file(*shared / "plugins/perlin.tsv");
    std::string heading;
    std::getline(file, heading);
    const Vec3<double> diagonal{{1, 1}, 1}, step{{0.003, -0.002}, 0.001};
    int corners = 0;
    for (Vec3<double> corner, gradient;
         file >> corner.xy.x >> corner.xy.y >> corner.z >> gradient.xy.x >> gradient.xy.y >> gradient.z; ++corners) {
        // So close to a corner, no other corner reaches the point.
        const Vec3<double> point = corner - 0.1666666 * dot(corner, diagonal) * diagonal + step;
        ASSERT_NEAR(simplex_noise(point), 32 * std::pow(0.6 - dot(step, step), 4) * dot(step, gradient), 1e-9)
            << corners;
    }
    EXPECT_GT(corners, 8000);
}

} // namespace
} // namespace kiln::test
