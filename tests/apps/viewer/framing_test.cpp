// The frame and the 3D camera as the viewer shows them, against what the renderer draws.

#include "apps/viewer/flames.hpp"
#include "apps/viewer/rendering/variation_previews.hpp"
#include "apps/viewer/rendering/view_spec.hpp"
#include "render/devices.hpp"
#include "sampling/kernel/walker.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace kiln::viewer {
namespace {

Flame plain_gasket() { return Flame::parse(test::Gasket{}.xml()); }

TEST(ViewerTilt, PutsAPointOfThePlaneWhereTheRendererDoes) {
    std::mt19937 generator(2);
    const auto any = [&](double reach) { return std::uniform_real_distribution(-reach, reach)(generator); };
    for (int trial = 0; trial < 24; ++trial) {
        const Look look = resolved_looks[trial % resolved_looks.size()];
        Flame flame = plain_gasket();
        flame.camera.centre = {any(1), any(1)};
        flame.camera.rotate = any(180);
        flame.camera.view3d = {any(1), any(3), any(0.2), any(0.5), 0, 0, any(0.4), {any(1), any(1), any(0.2)}};
        const Position point{any(1), any(1)};

        const SamplePlan plan(flame, look, Grid{400, 300}, {});
        const StepSettings<double>& settings = plan.time_samples[0].settings;
        Random<double> random{make_stream(1), false};
        const Position drawn = settings.camera(view_of(plan.structure, settings, Point<double>{point}, random).xy);
        const Tilt tilt(flame, look);
        const Position shown = camera_of(flame, look, {0, 0, 400, 300}).to_pixel(tilt.to_view(point));
        // JWildfire rounds to the nearest cell.
        const double offset = values_of(look).has_antialiasing ? 0.5 : 0;
        EXPECT_NEAR(shown.x + offset, drawn.x, 1e-6) << name_of(look);
        EXPECT_NEAR(shown.y + offset, drawn.y, 1e-6) << name_of(look);
        const Position back = tilt.to_plane(tilt.to_view(point)).value_or(Position{9, 9});
        EXPECT_NEAR(std::hypot(back.x - point.x, back.y - point.y), 0, 1e-9);
    }
}

TEST(ViewerTilt, HasNoPointBeyondTheHorizon) {
    Flame flame = plain_gasket();
    flame.camera.view3d = {.pitch = 1, .perspective = 0.5};
    const Tilt tilt(flame, Look::apophysis);
    EXPECT_FALSE(tilt.to_plane({0, -10}));
    EXPECT_TRUE(std::isnan(tilt.to_view({0, 10}).x));
}

TEST(ViewerFrame, HoldsThePictureThatARenderOfTheFlameGives) {
    const auto device = open_device({Backend::cpu, 2}).device;
    const auto image_of = [&](const RenderJob& job) { return Renderer(*device).render(job, {}, {}).value().image(); };
    for (const auto& [look, depends_on_edges] : {std::pair{Look::flam3, false},
                                                 {Look::apophysis, false},
                                                 {Look::fractorium, false},
                                                 {Look::fractorium, true},
                                                 {Look::jwildfire, false},
                                                 {Look::jwildfire, true}}) {
        Flame flame = plain_gasket();
        flame.camera = {400, 300, {0.3, 0.2}, 110, 0.5, 25, {.pitch = 0.6, .yaw = 0.3, .perspective = 0.2}};
        flame.filter.radius = 0.8;
        if (depends_on_edges) {
            flame.camera.view3d.dof = flame.camera.view3d.blur_curve = 1;
            flame.tone.gradient = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}}}};
        }
        // The frame takes 48 by 36 pixels of this window, from (8, 6).
        const RenderOptions options{.width = 48, .height = 36, .quality = 150, .look = look};
        const ViewSpec spec{std::make_shared<Flame>(flame), 1, {.quality = 150, .look = look}, 72, 48, {2, 6, 60, 36}};
        const Image rendered = image_of(make_job(flame, options)), live = image_of(make_live_job(spec));
        const int left = depends_on_edges ? 0 : 8, top = depends_on_edges ? 0 : 6;
        ASSERT_EQ(live.width, depends_on_edges ? 48 : 72);

        const auto difference_at = [&](int shift) {
            double sum = 0;
            for (int y = 0; y < 36; ++y)
                for (int byte = 0; byte < 4 * 47; ++byte)
                    sum += std::abs(rendered.rgba[y * rendered.row_bytes() + byte] -
                                    live.rgba[(y + top) * live.row_bytes() + 4 * (left + shift) + byte]);
            return sum;
        };
        EXPECT_LT(difference_at(0), 0.25 * difference_at(1)) << name_of(look) << ' ' << depends_on_edges;
    }
}

TEST(ViewerSketch, ShowsAFlameAtAnyScaleAndIsBlackForOneThatCannotBeDrawn) {
    const auto lit_pixels = [](const Flame& flame) {
        const Image image = sketch_of(flame, Look::flam3, {48, 32});
        return std::ranges::count_if(image.rgba, [](u8 level) { return level != 0 && level != 255; }) / 3;
    };
    Flame flame = plain_gasket();
    const auto lit = lit_pixels(flame);
    EXPECT_GT(lit, 100);
    EXPECT_LT(lit, 48 * 32 / 3);
    flame.first_layer().final_xforms = {flame.first_layer().xforms[0]};
    flame.first_layer().final_xforms[0].affine = {64, 0, 0, 0, 64, 0};
    EXPECT_EQ(lit_pixels(flame), lit);
    for (Xform& xform : flame.first_layer().xforms) xform.weight = 0;
    EXPECT_EQ(lit_pixels(flame), 0);
}

} // namespace
} // namespace kiln::viewer
