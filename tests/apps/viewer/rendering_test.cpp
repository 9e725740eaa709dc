#include "apps/viewer/flames.hpp"
#include "apps/viewer/rendering/lockstep_renders.hpp"
#include "apps/viewer/rendering/mode_statistics.hpp"
#include "apps/viewer/rendering/pacing.hpp"
#include "flame/io/read.hpp"
#include "render/devices.hpp"
#include "util/error.hpp"

#include <gtest/gtest.h>

#include <random>

namespace kiln::viewer {
namespace {

using test::Gasket;

Flame flame_of(const Gasket& gasket) { return FlameFile::parse(gasket.xml(), "gasket").flame(0); }

ViewSpec spec_of(const Flame& flame) {
    return {.flame = std::make_shared<Flame>(flame),
            .options = {.quality = 40, .look = Look::flam3},
            .width = 97,
            .height = 61,
            .viewport = {10, 5, 60, 50}};
}

template <class Edit> ViewSpec edited(ViewSpec spec, const Edit& edit) {
    Flame flame = *spec.flame;
    edit(flame);
    spec.flame = std::make_shared<Flame>(flame);
    return spec;
}

void expect_near(Position a, Position b) {
    EXPECT_NEAR(a.x, b.x, 1e-6);
    EXPECT_NEAR(a.y, b.y, 1e-6);
}

TEST(ViewerCamera, AllowsForJWildfiresTurnAboutTheOrigin) {
    ViewSpec spec = edited(spec_of(flame_of({})), [](Flame& flame) {
        flame.camera.centre = {1, 0};
        flame.camera.rotate = 90;
        flame.camera.view3d.perspective = 0.1;
    });
    spec.options.look = Look::jwildfire;
    // The camera turns this point into the centre.
    expect_near(spec.camera().to_pixel({0, -1}), spec.viewport.centre());
    const Camera live = make_live_job(spec).flame.camera;
    const Position offset = spec.viewport.centre() - Position{spec.width / 2.0, spec.height / 2.0};
    expect_near({live.centre[0], live.centre[1]}, Position{1, 0} - (1 / live.scale) * offset);
}

TEST(ViewerCamera, FollowsThePointerAndAgreesWithTheRenderer) {
    std::mt19937 random(1);
    const auto any = [&](double reach) { return std::uniform_real_distribution(-reach, reach)(random); };
    for (int trial = 0; trial < 20; ++trial) {
        ViewSpec spec = edited(spec_of(flame_of({})), [&](Flame& flame) {
            flame.camera.centre = {any(3), any(3)};
            flame.camera.zoom = any(2);
            flame.camera.rotate = any(180);
        });
        spec.viewpoint = {{any(2), any(2)}, std::exp(any(2)), any(180)};
        const ViewCamera camera = spec.camera();
        const Position pointer{any(90), any(60)}, moved{any(50), any(50)}, point = camera.to_plane(pointer);

        const SamplePlan plan(make_live_job(spec).flame, Look::flam3, Grid{spec.width, spec.height}, {});
        expect_near(plan.time_samples[0].settings.camera(point), pointer);
        EXPECT_EQ(plan.orbits.samples, 40U * 97 * 61);

        const auto after = [&](const std::function<void(Viewpoint&)>& move) {
            ViewSpec other = spec;
            move(other.viewpoint);
            return other.camera();
        };
        const ViewCamera panned = after([&](Viewpoint& view) { pan(view, *spec.flame, spec.viewport, moved); });
        expect_near(panned.to_pixel(point), pointer + moved);
        const ViewCamera zoomed =
            after([&](Viewpoint& view) { zoom_about(view, *spec.flame, spec.viewport, pointer, 3); });
        expect_near(zoomed.to_pixel(point), pointer);
        EXPECT_NEAR(zoomed.pixels_per_unit / camera.pixels_per_unit, 3, 1e-9);

        Flame framed = *spec.flame;
        set_frame(framed, spec.options.look, spec.viewpoint);
        expect_near(camera_of(framed, spec.options.look, spec.viewport).to_pixel(point), pointer);
        const ViewCamera found =
            after([&](Viewpoint& view) { view = viewpoint_of(*spec.flame, spec.options.look, framed); });
        expect_near(found.to_pixel(point), pointer);
        const Position corner = camera_of(*spec.flame, spec.options.look, {0, 0, 400, 300}).to_plane({400, 0});
        expect_near(frame_corners(*spec.flame, spec.viewport, spec.viewpoint)[1], camera.to_pixel(corner));

        const ViewCamera turned = after([&](Viewpoint& view) { turn(view, any(400)); });
        expect_near(reprojection(zoomed, turned)(pointer), turned.to_pixel(point));
    }
}

TEST(ViewerSpec, OnlyWhatChangesTheSamplesRestarts) {
    const ViewSpec spec = spec_of(flame_of({}));
    EXPECT_EQ(change_between(spec, spec), Change::nothing);
    EXPECT_EQ(change_between({}, spec), Change::samples);
    for (const auto field : {&Tone::brightness, &Tone::gamma, &Tone::vibrancy})
        EXPECT_EQ(change_between(spec, edited(spec, [&](Flame& flame) { flame.tone.*field += 0.5; })), Change::tone);
    for (const auto field : {&Tone::gamma_threshold, &Tone::highlight_power})
        EXPECT_EQ(change_between(spec, edited(spec, [&](Flame& flame) { flame.tone.*field = 0.5; })), Change::tone);
    EXPECT_EQ(change_between(spec, edited(spec, [](Flame& flame) { flame.tone.background[1] = 1; })), Change::tone);

    const std::function<void(Flame&)> edits[] = {
        [](Flame& flame) { flame.camera.centre[0] += 1e-12; },
        [](Flame& flame) { flame.first_layer().xforms[1].affine.c += 0.1; },
        [](Flame& flame) { flame.first_layer().palette[7].b = 1; }, [](Flame& flame) { flame.filter.radius += 1; },
        [](Flame& flame) { flame.sampling.randomness = Randomness::box_muller; }};
    for (const auto& edit : edits) EXPECT_EQ(change_between(spec, edited(spec, edit)), Change::samples);

    ViewSpec other = spec;
    other.rival = Mode::racy;
    EXPECT_EQ(change_between(spec, other), Change::accumulation);
    other.options.walkers = 64;
    EXPECT_EQ(change_between(spec, other), Change::samples);
}

TEST(ViewerModeStatistics, PlotsEachStretchAndKeepsEachModesLast) {
    ModeStatistics mode_statistics;
    mode_statistics.restart(false);
    mode_statistics.record(Mode::racy, {.iterations = 100, .deposits = 80, .lost = 20, .iterate_seconds = 1}, false);
    mode_statistics.record(
        Mode::racy, {.iterations = 500, .deposits = 180, .lost = 70, .iterate_seconds = 2, .specialised = true}, true);
    ASSERT_EQ(mode_statistics.plot().size(), 2U);
    EXPECT_EQ(mode_statistics.plot()[1].throughput.iteration_rate(), 400);
    EXPECT_EQ(mode_statistics.plot()[1].throughput.lost_fraction(), 0.5);
    const auto racy = [&] { return mode_statistics.of(Mode::racy).value_or(ModeRecord{}); };
    EXPECT_EQ(racy().total.lost, 70U);
    EXPECT_EQ(racy().throughput.iteration_rate(), 400) << "the general kernel's stretch is left out";

    mode_statistics.restart(true);
    for (u64 step = 1; step <= 200; ++step)
        mode_statistics.record(Mode::tiled, {.iterations = step, .iterate_seconds = double(step)}, false);
    EXPECT_EQ(mode_statistics.plot().size(), ModeStatistics::plot_length);
    EXPECT_FALSE(racy().stale);
    mode_statistics.restart(false);
    EXPECT_TRUE(racy().stale);
}

TEST(ViewerPacing, ShowsAtOnceAndThenSpendsItsTimeIterating) {
    for (const double overhead : {3e-5, 3e-4}) {
        constexpr double picture = 3e-3;
        PictureSchedule schedule(0.005);
        double clock = 0, iterating = 0, first_picture = 0;
        while (clock < 3) {
            const double work = schedule.slice_seconds(0.008, 0.008) - overhead;
            ASSERT_GT(work, 2 * overhead);
            ASSERT_LT(work, 0.012);
            schedule.slice_took(work + overhead);
            iterating += work;
            clock += work + overhead;
            if (!schedule.picture_due()) continue;
            schedule.picture_took(picture);
            clock += picture;
            if (first_picture == 0) first_picture = clock;
        }
        EXPECT_LT(first_picture, 0.02);
        EXPECT_GT(iterating / clock, 0.9);
    }
}

TEST(ViewerPacing, SlicesOutgrowAHighFixedCost) {
    PictureSchedule schedule;
    schedule.slice_took(0.02);
    EXPECT_EQ(schedule.slice_seconds(0.015, 0.1), 0.08);
    EXPECT_EQ(schedule.slice_seconds(0.015, 0.05), 0.05);
}

TEST(ViewerPacing, DraftsAreAsCoarseAsTheyNeedToBe) {
    for (const auto& [full_seconds, expected] : {std::pair{0.01, 1}, {0.2, 3}, {1.0, 6}}) {
        DraftDivisor divisor(4);
        for (int change = 0; change < 20; ++change)
            divisor.first_picture_took(full_seconds / divisor.value() / divisor.value());
        EXPECT_EQ(divisor.value(), expected);
    }
}

TEST(ViewerPacing, RapidChangesOfStructureStartNoCompiles) {
    CompileThrottle throttle;
    Flame flame = flame_of({});
    const auto admits = [&](double now) {
        return throttle.admits(make_job(flame, {}, {false, false}).plan->structure, now);
    };
    const auto admits_another = [&](double now) {
        flame.first_layer().xforms.push_back(flame.first_layer().xforms[0]);
        return admits(now);
    };
    EXPECT_TRUE(admits_another(0));
    for (int step = 1; step <= 20; ++step) EXPECT_FALSE(admits_another(0.03 * step));
    flame.first_layer().xforms[0].affine.c += 1;
    EXPECT_TRUE(admits(0.61)) << "a drag keeps its structure";
    EXPECT_TRUE(admits_another(1));
}

class ViewerDevice : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        device = open_device({GetParam() == Backend::cpu ? Backend::cpu : Backend::automatic, 2}).device;
        if (device->backend() != GetParam()) GTEST_SKIP() << "there is no GPU";
    }

    std::unique_ptr<Device> device;
};

INSTANTIATE_TEST_SUITE_P(, ViewerDevice, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& each) { return std::string(name_of(each.param)); });

TEST_P(ViewerDevice, PixelsCountsAddUpToTheRendersAtAnyPoint) {
    LockstepRenders renders(*device);
    for (const auto& [mode, rival] : {std::pair{Mode::racy, Mode::tiled},
                                      {Mode::atomic, Mode::racy},
                                      {Mode::racy, Mode::racy},
                                      {Mode::packed, Mode::automatic}}) {
        ViewSpec spec = spec_of(flame_of({.corner_weight = 20}));
        spec.options.mode = mode;
        spec.rival = rival;
        spec.options.quality = 1e6;
        spec.resolution = 2;
        const RenderJob job = make_live_job(spec);
        renders.start(job, rival);
        while (renders.chosen().statistics().iterations < 500'000) renders.advance(0.001, true);
        ASSERT_FALSE(renders.chosen().finished());
        renders.filter();
        LivePicture frame{.spec = spec};
        renders.tone_map(frame);

        PixelCounts sum;
        for (int pixel = 0; pixel < spec.width * spec.height; ++pixel) {
            const int column = pixel % spec.width, row = pixel / spec.width;
            const PixelCounts counts = renders.counts_at({column + 0.5, row + 0.5}).value_or(CountsPatch{}).centre();
            sum = {sum.made + counts.made, {sum.held[0] + counts.held[0], sum.held[1] + counts.held[1]}};
            ASSERT_EQ(frame.buffers[buffer::loss].pixels[pixel] != 0,
                      counts.held[mapped_side(mode, rival)] != counts.made);
        }
        EXPECT_GT(sum.made, 0U);
        for (const int side : {0, 1}) {
            EXPECT_EQ(sum.made, frame.statistics.at(side).deposits);
            EXPECT_EQ(sum.held[side], frame.statistics.at(side).held());
        }
    }
}

} // namespace
} // namespace kiln::viewer
