// What variations can do besides moving a point, on every back end. tests/variations checks the formulas themselves.

#include "support/devices.hpp"
#include "support/flames.hpp"

namespace kiln::test {
namespace {

class VariationsIn : public BackendTest {
protected:
    static constexpr double tolerance = 0.005;

    /// A flame with one xform for each list of variations.
    static Flame flame_with(std::initializer_list<std::vector<Variation>> xforms) {
        Flame flame = on_plain_cells(gasket());
        flame.first_layer().xforms.clear();
        for (const std::vector<Variation>& variations : xforms)
            flame.first_layer().xforms.push_back({.weight = 1, .variations = variations});
        return flame;
    }
    /// Fills the frame, which is the unit square, when it comes first in an xform.
    static std::vector<Variation> filled(std::vector<Variation> then) {
        then.insert(then.begin(),
                    {jwildfire_variation("square", 0.9),
                     jwildfire_variation("affine3D", 1,
                                         {{"scaleX", 0}, {"scaleY", 0}, {"translateX", 0.5}, {"translateY", 0.5}})});
        return then;
    }
    static Variation disc_crop(double radius) {
        return jwildfire_variation("post_circlecrop", 1, {{"radius", radius}, {"x", 0.5}, {"y", 0.5}});
    }

    Rendered render(const Flame& flame) { return accumulate(device(), plan_of(flame, 1'000'000, {}, Look::jwildfire)); }
    /// The share of the samples that are plotted.
    double plotted(const Flame& flame) {
        const Rendered rendered = render(flame);
        return rendered.sum(channel::count) / double(rendered.statistics.iterations);
    }
};
ON_EVERY_BACKEND(VariationsIn);

TEST_P(VariationsIn, HiddenPointsAreNotPlottedAndStayHidden) {
    const double inside = pi * 0.3 * 0.3 / (0.9 * 0.9);
    Flame flame = flame_with({filled({disc_crop(0.3)}), filled({})});
    // A cropped point goes to the origin, which this brings into the frame.
    flame.first_layer().xforms[0].post = {0.5, 0, 0.25, 0, 0.5, 0.25};
    EXPECT_NEAR(plotted(flame), inside, tolerance);

    flame.first_layer().final_xforms = {{.variations = {jwildfire_variation("linear", 1)}}};
    EXPECT_NEAR(plotted(flame), inside, tolerance);
    flame.first_layer().final_xforms[0].variations.push_back(disc_crop(9));
    EXPECT_NEAR(plotted(flame), 1, tolerance);
}

TEST_P(VariationsIn, EachUseKeepsItsOwnState) {
    // Each xform repeats the last point that it found in a small square, and then moves it to a quarter of its own.
    const Variation repeat = jwildfire_variation("post_smartcrop", 1, {{"radius", 0.1}, {"cropmode", 2}});
    Flame flame =
        flame_with({{jwildfire_variation("square", 0.4), repeat}, {jwildfire_variation("square", 0.001), repeat}});
    flame.first_layer().xforms[0].post = {1, 0, 0.25, 0, 1, 0.25};
    flame.first_layer().xforms[1].post = {1, 0, 0.75, 0, 1, 0.25};
    const Rendered rendered = render(flame);
    EXPECT_NEAR(rendered.share_of_quarter(0), 0.5, tolerance);
    // With no state, or with the other xform's, the points would crowd in the middle of the square's 13 x 13 cells.
    EXPECT_NEAR(rendered.sum(channel::count, 14, 14, 18, 18) / rendered.quarter(channel::count, 0), 16 / (12.8 * 12.8),
                0.02);
}

TEST_P(VariationsIn, EachUseReadsItsOwnTable) {
    const auto dot_at = [](const char* x, const char* y) {
        Variation plot = jwildfire_variation("parplot2d_wf", 1, {{"param_a", 0.5}});
        plot.texts = {x, y};
        return std::vector{plot};
    };
    Flame flame = flame_with({dot_at("1/4.", "param_a/2"), dot_at("0.25", "u < pi/2 ? 0.75 : 9")});
    const Rendered first = render(flame);
    EXPECT_NEAR(first.share_of_quarter(0), 0.5, tolerance);
    EXPECT_NEAR(first.share_of_quarter(2), 0.125, tolerance);
    flame.first_layer().xforms[0].variations = dot_at("3/4.", "param_a/2");
    EXPECT_NEAR(render(flame).share_of_quarter(1), 0.5, tolerance);
}

TEST_P(VariationsIn, AMovedVariationAddsToThePointOfItsStage) {
    Variation doubling = jwildfire_variation("linear", 1);
    doubling.moved_to = Stage::post;
    Flame flame = flame_with({{jwildfire_variation("linear", 1), doubling}});
    flame.first_layer().xforms[0].affine = {0, 0, 0.4, 0, 0, 0.2};
    EXPECT_NEAR(render(flame).share_of_quarter(1), 1, tolerance);
}

TEST_P(VariationsIn, FlatVariationsCarryZOnlyIfItIsPreserved) {
    // The point rises to z = 0.6, and after `linear` a quarter turn makes z into y.
    Flame flame = flame_with({{jwildfire_variation("pre_zscale", 0), jwildfire_variation("pre_ztranslate", 0.6),
                               jwildfire_variation("linear", 1), jwildfire_variation("post_rotate_x", 1)}});
    flame.first_layer().xforms[0].affine = {0, 0, 0.25, 0, 0, 0};
    flame.first_layer().xforms[0].post.f = 0.1;
    EXPECT_NEAR(render(flame).share_of_quarter(0), 1, tolerance);
    flame.info.new_linear = true;
    EXPECT_NEAR(render(flame).share_of_quarter(2), 1, tolerance);
}

} // namespace
} // namespace kiln::test
