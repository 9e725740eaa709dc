// Animating flames that have layers, several final xforms or motion curves.

#include "flame/animation/animation.hpp"
#include "flame/motion_curves.hpp"
#include "flame/samples.hpp"

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Flame with_layers(const std::vector<double>& weights, const std::string& settings = "", const std::string& more = "") {
    std::string layers = "<layer visible='0'><xform/></layer>";
    for (const double weight : weights)
        layers += fmt::format("<layer weight='{}'>{}{}</layer>", weight, plain_xform, more);
    return flame_with("version='JWildfire' " + settings, layers);
}

const std::string gamma_curve =
    "gammaCurve_enabled='true' gammaCurve_point_count='2' gammaCurve_x0='0' gammaCurve_y0='1' "
    "gammaCurve_x1='8' gammaCurve_y1='5' ";

TEST(Layers, AreRepeatedUntilBothFlamesHaveAsMany) {
    std::vector<double> weights;
    for (const Layer& layer : blend(with_layers({0, 1}), with_layers({2, 4, 6}), 0.5).layers)
        weights.push_back(layer.weight);
    EXPECT_THAT(weights, ElementsAre(1, 2.5, 3, 1.5, 2, 3.5));
    EXPECT_THAT(refusal([] {
                    blend(with_layers({1, 1, 1, 1, 1}), with_layers({1, 1, 1, 1, 1, 1}), 0.5);
                }),
                HasSubstr("30 layers, past the limit of 24"));
}

TEST(Layers, BlendTheirFinalXformsAndJWildfiresSettings) {
    const Flame from = with_layers({1}, "saturation='0' background='1 0 0'");
    const Flame to =
        with_layers({1}, "background_ul='0 1 0'",
                    "<finalxform linear='1'/><finalxform disc='1' swirl='0' mod_hue='1' yzCoefs='1 0 0 1 0 4'/>");
    const Flame middle = blend(from, to, 0.25);
    EXPECT_EQ(middle.tone.saturation, 0.25);
    EXPECT_THAT(middle.tone.gradient.value_or(BackgroundGradient{}).corners[0], ElementsAre(0.75, 0.25, 0));
    const Xform& last = middle.first_layer().final_xforms.at(1);
    EXPECT_EQ(std::pair(last.modifiers.hue.value, last.affine3d.yz.f), std::pair(0.25, 1.0));
    // JWildfire runs a variation of weight 0, so each end has exactly its own.
    const Edge edge(Key(from, Look::jwildfire), Key(to, Look::jwildfire));
    EXPECT_EQ(edge.at(0).first_layer().final_xforms[1].variations.size(), 1);
    EXPECT_EQ(edge.at(1).first_layer().final_xforms[1].variations.size(), 2);
}

TEST(Curves, PlayForTheFrameCountOrElseToTheirLastPoint) {
    const Animation animation = Animation::curves(with_layers({1}, gamma_curve));
    EXPECT_EQ(animation.first_frame(), 1);
    EXPECT_EQ(animation.end_frame(), 9);
    EXPECT_EQ(at_own_frame(animation.at(4), Look::jwildfire).tone.gamma, 3);
    EXPECT_EQ(Animation::curves(with_layers({1}, gamma_curve + "frame_count='20'")).end_frame(), 21);
}

TEST(Curves, StandAtTheFlamesOwnFrameInALoop) {
    const Flame turned = Loop(Key(with_layers({1}, gamma_curve + "frame='2'"), Look::jwildfire)).at(0.5);
    EXPECT_EQ(turned.tone.gamma, 2);
    EXPECT_FALSE(has_motion_curves(turned, Look::jwildfire));
}

} // namespace
} // namespace kiln::test
