// What Kiln works out about a flame before rendering it, and how a job's plans reach a device.

#include "backends/cpu/device.hpp"
#include "backends/forwarding_device.hpp"
#include "render/cpu_fallback.hpp"
#include "render/movie.hpp"
#include "render/progressive.hpp"
#include "support/flames.hpp"
#include "support/folders.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace kiln::test {
namespace {

/// A 400x400 view around the origin.
Flame centred(std::string_view xforms, double scale = 160) {
    Flame flame = enlarged(flame_of(xforms), 400, 400);
    flame.camera.centre = {0, 0};
    flame.camera.scale = scale;
    return flame;
}

/// All three xforms keep the origin where it is, and floats underflow to it.
Flame shared_fixed_point(double weight = 4) {
    return centred(fmt::format(R"(<xform weight="{}" disc="1" coefs="1 0 0 1 0 0"/>
                                  <xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0"/>
                                  <xform weight="1" linear="1" coefs="0.002 0.15 0 0.25 0 0"/>)",
                               weight));
}

Flame offset_by(double offset) {
    return centred(fmt::format(R"(<xform weight="1" sinusoidal="1" coefs="3 1 -1 3 {} {}"/>
                                  <xform weight="1" linear="1" coefs="0.6 0.3 -0.3 0.6 0.2 0"/>)",
                               offset, -offset));
}

/// The post affine takes the offset away again, and leaves stripes.
Flame there_and_back(double offset) {
    return centred(fmt::format(
        R"(<xform weight="1" linear="1" cylinder="1e-9" coefs="0.5 0 0 0.5 {0} {0}" post="1 0 0 1 -{0} -{0}"/>
           <xform weight="1" spherical="0.3" linear="0.5" coefs="0.6 0.3 -0.3 0.6 0.2 0"/>)",
        offset));
}

Precision precision_of(const Flame& flame) { return make_job(flame, {}).options.precision; }

std::string warnings_of(const Flame& flame, const RenderOptions& options = {}) {
    std::string all;
    for (const Warning& warning : make_job(flame, options).warnings) all += warning.text() + '\n';
    return all;
}

testing::AssertionResult has(const std::string& text, std::string_view part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << text;
}

TEST(AutomaticPrecision, IsDoubleWhereSingleChangesThePicture) {
    for (const Flame& flame : {shared_fixed_point(), shared_fixed_point(1), shared_fixed_point(10), offset_by(1e9),
                               offset_by(1e7), offset_by(1e5), there_and_back(1e5)}) {
        EXPECT_EQ(precision_of(flame), Precision::float64);
        EXPECT_TRUE(has(warnings_of(flame), "test.flame:1: rendering in double precision"));
        EXPECT_TRUE(has(warnings_of(flame), "GeForce"));
    }
}

TEST(AutomaticPrecision, IsSingleWhereOrbitsPartButThePictureIsTheSame) {
    const Flame one_point = centred(R"(<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0.1 0"/>)");
    for (const Flame& flame : {gasket(), busy(), hot_pixel(), one_point, offset_by(1), offset_by(1e3)}) {
        EXPECT_EQ(precision_of(flame), Precision::float32);
        EXPECT_EQ(warnings_of(flame), "");
    }
}

TEST(AutomaticPrecision, YieldsToTheUserAndIsSettledForEachFrame) {
    const Flame flame = shared_fixed_point();
    EXPECT_EQ(warnings_of(flame, {.precision = Precision::float32}), "");
    const Movie movie({flame}, {.kind = MovieKind::loop, .length = 1, .time_samples = 1});
    EXPECT_TRUE(movie.warnings().empty());
    for (const i64 frame : {0, 1, 2}) {
        const RenderJob job = movie.job(frame);
        EXPECT_EQ(job.plan->precision, Precision::float64);
        EXPECT_EQ(job.warnings.at(0).kind, Warning::Kind::double_precision);
    }
    EXPECT_EQ(Movie({gasket()}).job(0).plan->precision, Precision::float32);
}

TEST(Job, ResolvesTheLookWithoutWritingItIntoTheFlame) {
    const Flame flame = gasket(R"(passes="3")");
    const RenderJob job = make_job(flame, {.look = Look::fractorium});
    EXPECT_TRUE(job.flame == flame);
    EXPECT_EQ(job.passes(), 1);
    EXPECT_EQ(job.plan->pass_samples, make_job(gasket(), {.look = Look::fractorium}).plan->pass_samples);
    EXPECT_EQ(make_job(flame, {}).options.look, Look::flam3);
}

TEST(Job, ResizesByEachRule) {
    const auto scale_for = [](int width, int height, Fit fit) {
        return make_job(centred(R"(<xform weight="1" linear="1"/>)", 100),
                        {.width = width, .height = height, .fit = fit})
            .flame.camera.scale;
    };
    EXPECT_EQ(scale_for(800, 200, Fit::width), 200);
    EXPECT_EQ(scale_for(800, 200, Fit::height), 50);
    EXPECT_EQ(scale_for(800, 200, Fit::frame), 50);
    EXPECT_EQ(scale_for(100, 800, Fit::frame), 25);
    EXPECT_EQ(scale_for(800, 200, Fit::scale), 100);
}

TEST(Job, QualityCountsSamplesBeforeTheZoom) {
    const Flame zoomed = gasket(R"(zoom="1")");
    EXPECT_EQ(make_job(zoomed, {.quality = 3}).plan->pass_samples, 4U * 3 * 64 * 64);
    const RenderJob flat = make_job(without_zoom(zoomed, Look::automatic), {.quality = 3});
    EXPECT_EQ(flat.plan->pass_samples, 3U * 64 * 64);
    EXPECT_EQ(flat.flame.camera.scale, 2 * zoomed.camera.scale);
}

TEST(AutomaticPrecision, IsRarelyDoubleForRealFlames) {
    if (!shared_folder()) GTEST_SKIP() << "KILN_SHARED is not set";
    int flames = 0, doubles = 0;
    for (const char* program : {"electricsheep", "apophysis", "fractorium"}) {
        for (const auto& entry : std::filesystem::directory_iterator(shared_folder().value() / "corpus" / program)) {
            try {
                const FlameFile file = FlameFile::open(entry.path());
                for (std::size_t index = 0; index < file.size(); ++index, ++flames)
                    doubles +=
                        make_job(file.flame(index), {.ignore_unknown = true}).options.precision == Precision::float64;
            } catch (const InputError&) {
                continue;
            }
        }
    }
    EXPECT_GT(flames, 100);
    EXPECT_LE(doubles, flames / 50);
}

/// The CPU, posing as a GPU that has no double precision.
class SingleOnly final : public ForwardingDevice {
public:
    SingleOnly() : ForwardingDevice(cpu::open_cpu(1)) {}
    std::string why_unsupported(const SamplePlan& plan) const override {
        return plan.precision == Precision::float64 ? "it lacks double precision" : "";
    }
};

TEST(CpuFallback, DrawsWhatTheDeviceCannotAndSaysSoOnce) {
    const auto device = with_cpu_fallback(std::make_unique<SingleOnly>(), 1);
    std::vector<std::string> warnings;
    device->on_warning([&](const Warning& warning) { warnings.push_back(warning.message); });
    Renderer renderer(*device);
    const auto cpu = cpu::open_cpu(1);
    for (const Flame& flame : {gasket(), offset_by(1e9), busy(), shared_fixed_point()}) {
        const RenderJob job = make_job(flame, {.quality = 0.5});
        EXPECT_TRUE(renderer.render(job).value().image().rgba == Renderer(*cpu).render(job).value().image().rgba);
    }
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(has(warnings[0], "on the CPU"));
}

Flame looking_at(Flame flame, double x, double y, double scale) {
    flame.camera.centre = {x, y};
    flame.camera.scale = scale;
    return flame;
}

TEST(BlankPicture, GetsItsCause) {
    EXPECT_TRUE(has(warnings_of(looking_at(gasket(), 100, 100, 64)),
                    "test.flame:1: the picture is blank: the flame is off camera"));
    Flame clear = gasket();
    for (Xform& xform : clear.first_layer().xforms) xform.opacity = 0;
    EXPECT_TRUE(has(warnings_of(clear), "opacity 0"));
    for (const double growth : {5.0, 1e3, 1e6}) {
        Flame exploding = gasket();
        for (Xform& xform : exploding.first_layer().xforms) xform.affine.a = xform.affine.e = growth;
        for (const Look look : {Look::flam3, Look::fractorium})
            EXPECT_TRUE(has(warnings_of(exploding, {.look = look}), "the xforms diverge")) << growth << int(look);
    }
}

TEST(BlankPicture, IsNotForeseenWhereFewPointsDoReachTheFrame) {
    const RenderOptions in_single{.precision = Precision::float32};
    EXPECT_EQ(warnings_of(looking_at(gasket(), 0, 1, 1e5), in_single), "") << "a deep zoom into a corner";
    EXPECT_EQ(warnings_of(looking_at(busy(), 0.5, 0.5, 1e5), in_single), "") << "a flame with bad points";
    const Flame rare = flame_of(R"(<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0"/>
                                   <xform weight="1e-4" linear="1" coefs="0.5 0 0 0.5 50 50"/>)");
    EXPECT_EQ(warnings_of(looking_at(rare, 50, 50, 64), in_single), "") << "a rare xform";
    const Flame slow = flame_of(R"(<xform weight="1" linear="1" coefs="0.9999 0 0 0.9999 0.01 0.01"/>)");
    EXPECT_EQ(warnings_of(looking_at(slow, 60, 60, 16), in_single), "") << "orbits that arrive late";
}

TEST(BlankPicture, ThatCouldNotBeForeseenIsExplainedOnceAfterTheRender) {
    const auto device = cpu::open_cpu(1);
    const auto all_warnings = [&](const Flame& flame) { return Renderer(*device).render(flame).value().warnings(); };
    const Flame in_a_hole = looking_at(gasket(), 0.35, 0.35, 1000);
    EXPECT_EQ(warnings_of(in_a_hole), "");
    EXPECT_TRUE(has(all_warnings(in_a_hole).at(0), "off camera"));
    EXPECT_EQ(all_warnings(looking_at(gasket(), 100, 100, 64)).size(), 1U);
    EXPECT_EQ(all_warnings(gasket()).size(), 0U);
}

/// Every sample lands on one point, which crosses the 64 columns while the shutter is open. The xforms have xaos, so
/// their choice table takes half a megabyte.
Flame crowded_dot(double time, bool weights_move) {
    Flame flame = flame_of(R"(<xform weight="1" linear="1" coefs="0 0 0 0 0 0.51" chaos="2"/>)",
                           R"(temporal_samples="64" quality="2" estimator_radius="0" filter="0")");
    flame.first_layer().xforms[0].affine.c = 0.5 + time * 63 / 64;
    flame.first_layer().xforms.resize(260, Xform(flame.first_layer().xforms[0]));
    if (weights_move) flame.first_layer().xforms[1].weight = 50 + 80 * time;
    return flame;
}

TEST(BlurredJob, HoldsBoundedTablesAndStillGivesEveryTimeSampleItsShare) {
    const auto device = cpu::open_cpu(2);
    for (const bool weights_move : {false, true}) {
        const Motion motion = [=](double time) { return crowded_dot(time, weights_move); };
        RenderJob job = make_job(motion(0), {.precision = Precision::float32});
        job.motion = motion;
        job.plan_ahead();
        for (PlanBatch batch = job.plans(0);; batch = batch.next()) {
            std::set<const u32*> tables;
            for (const auto& plan : batch.plans)
                for (const TimeSample& time_sample : plan->time_samples) tables.insert(time_sample.choices.data());
            EXPECT_LE(tables.size(), weights_move ? max_batch_bytes / (sizeof(u32) * 261 * 512) + 1 : 1);
            if (!batch.next) break;
        }
        Renderer renderer(*device);
        ASSERT_TRUE(renderer.render(job));
        const Histogram trail = renderer.histogram();
        const int gutter = trail.format.grid.gutter;
        for (int x = 0; x < 64; ++x) EXPECT_EQ(trail.at(gutter + x, gutter + 32, channel::count), 128U) << x;
    }
}

TEST(Job, PlansOnlyItsFirstPassesAhead) {
    Flame flame = crowded_dot(0, false);
    flame.sampling.passes = 32;
    RenderJob job = make_job(flame, {.precision = Precision::float32});
    job.plan_ahead();
    EXPECT_LT(job.planned.size(), 20U);
    const auto device = cpu::open_cpu(1);
    Renderer renderer(*device);
    EXPECT_TRUE(renderer.render(job).value().image().rgba == renderer.render(flame).value().image().rgba);
}

} // namespace
} // namespace kiln::test
