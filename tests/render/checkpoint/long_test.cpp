// What keeps a long render's work safe: stops, the clock, the lock, failed saves, and checkpoints' limits.

#include "render/checkpoint/lock.hpp"
#include "render/checkpoint/merge.hpp"
#include "render/job.hpp"
#include "render/range_steps.hpp"
#include "rendering.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <thread>

namespace kiln::test {
namespace {

/// Far more than a stop takes on a busy machine, and far less than one of these orbits.
constexpr double patience = 10;

Flame long_orbits() { return at_quality(gasket(R"(sub_batch_size="1000000000")"), 1e7); }
Flame long_warm_up() { return at_quality(gasket(R"(fuse="1000000000")"), 60); }

class LongRenders : public Rendering {};
ON_EVERY_BACKEND(LongRenders);

TEST_P(LongRenders, AStopIsHeededHoweverLongTheOrbits) {
    for (const Flame& flame : {long_orbits(), long_warm_up()}) {
        const Stopwatch stopwatch;
        std::stop_source stop;
        EXPECT_FALSE(Renderer(device()).render(
            job_of(flame), [&](double) { stop.request_stop(); }, stop.get_token()));
        EXPECT_TRUE(render(flame, {}, -1).report.stopped);
        fs::remove(folder / "c");
        EXPECT_TRUE(render(flame, {.checkpoint = folder / "c"}, -1).report.stopped);
        EXPECT_LT(stopwatch.seconds(), patience);
        EXPECT_EQ(fs::exists(folder / "c"), flame.sampling.warm_up < 100) << "only plotted samples are saved";
    }
}

TEST_P(LongRenders, TheClockEndsLongOrbitsWithAPictureThatCanBeRepeated) {
    for (const fs::path& checkpoint : {fs::path(), folder / "c"}) {
        const Stopwatch stopwatch;
        const Rendered timed = render(long_orbits(), {.seconds = 0.05, .checkpoint = checkpoint});
        EXPECT_LT(stopwatch.seconds(), patience);
        EXPECT_TRUE(timed.pixels == plain(at_quality(long_orbits(), timed.report.quality)));
    }
    const Stopwatch stopwatch;
    EXPECT_REFUSED(render(long_warm_up(), {.seconds = 0.01}), "1000000000 steps that are not plotted (fuse)");
    EXPECT_LT(stopwatch.seconds(), patience);
}

class Checkpoints : public Rendering {};
INSTANTIATE_TEST_SUITE_P(, Checkpoints, testing::Values("cpu"), [](const auto& test) { return test.param; });

TEST_P(Checkpoints, AStalledRenderReportsTheQualityThatItDrew) {
    // The stall outlasts the time and the grace that a step gets, so the first step is cut short.
    const auto stall = [](double) { std::this_thread::sleep_for(std::chrono::milliseconds(550)); };
    double drawn = 0;
    const RenderReport report = Renderer(device()).render_strips(
        job_of(long_orbits(), {.seconds = 1e-9}), [&](const PictureStrip& strip) { drawn = strip.quality; }, {stall});
    EXPECT_GT(drawn, 0);
    EXPECT_EQ(report.quality, drawn);
}

TEST_P(Checkpoints, ASecondRenderOnOneIsRefusedAndHarmsNothing) {
    const Flame flame = stepped();
    fs::create_symlink("c", folder / "link");
    int refusals = 0;
    const auto intrude = [&](double) {
        for (const char* name : {"c", "link"})
            refusals += bool(is_refused([&] { render(flame, {.checkpoint = folder / name}); }, "another render or"));
    };
    Renderer(device()).render_strips(job_of(flame, {.checkpoint = folder / "c", .checkpoint_seconds = 1e-9}), {},
                                     {intrude});
    EXPECT_GE(refusals, 4);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2) << "the lock is gone";
    const Rendered again = render(flame, {.checkpoint = folder / "c"});
    EXPECT_EQ(again.report.totals.statistics.iterations, 0U);
    EXPECT_TRUE(again.pixels == plain(flame));

    const CheckpointLock lock(folder / "c");
    EXPECT_REFUSED(merge_checkpoints(std::vector{folder / "c"}, folder / "c"), "another render or");
}

TEST_P(Checkpoints, AFailedLastSaveStillGivesThePicture) {
    const Flame one_part = at_quality(busy(), 1), many_parts = at_quality(busy(R"(passes="2")"), 1);
    for (const auto& [flame, memory] : {std::pair(one_part, std::size_t(0)), {many_parts, cap_for(many_parts, 2)}}) {
        fs::create_directory(folder / "gone");
        std::vector<u8> pixels;
        const RenderOptions options{.memory = memory, .checkpoint = folder / "gone/c"};
        const auto remove = [&](double) { fs::remove_all(folder / "gone"); };
        const RenderJob job = job_of(flame, options);
        EXPECT_REFUSED(Renderer(device()).render_strips(job, joining(pixels), {remove}), "cannot write");
        EXPECT_TRUE(pixels == plain(flame));
    }
}

TEST_P(Checkpoints, AFailedPictureStillGivesTheSave) {
    const Flame flame = at_quality(busy(), 1);
    const StripSink full_disk = [](const PictureStrip&) { throw make_error("no room"); };
    const RenderOptions options{.memory = cap_for(flame, 2), .checkpoint = folder / "c"};
    EXPECT_REFUSED(Renderer(device()).render_strips(job_of(flame, options), full_disk, {}), "no room");
    EXPECT_TRUE(render(flame, {.resume = resuming("c").resume, .adds_samples = false}).pixels == plain(flame));
}

TEST_P(Checkpoints, ResumingGoesOnForTheTimeThatWasLeft) {
    const Flame flame = at_quality(stepped(), 1e-3);
    ASSERT_TRUE(render(flame, {.seconds = 1000, .checkpoint = folder / "c"}, 0).report.stopped);
    RenderOptions options = resuming("c");
    const Manifest stopped = Checkpoint(options.resume).manifest();
    EXPECT_NEAR(stopped.seconds_left, 1000, 100);

    EXPECT_GT(render(flame, options, 0).report.quality, quality_held(stopped));
    EXPECT_LT(Checkpoint(folder / "c").manifest().seconds_left, stopped.seconds_left);

    options.seconds = 1e-3;
    EXPECT_FALSE(render(flame, options).report.stopped);
    options = resuming("c");
    EXPECT_EQ(render(flame, options).report.totals.statistics.iterations, 0U) << "a time that has run out leaves none";
}

TEST_P(Checkpoints, OneRemembersHowItsPictureWasAskedFor) {
    settings.transparent = true;
    render(busy(), {.checkpoint = folder / "c"});
    const Manifest saved = Checkpoint(folder / "c").manifest();
    EXPECT_TRUE(saved.options.transparent);
    EXPECT_EQ(saved.options.depth, Depth::sixteen);
}

TEST_P(Checkpoints, OneKeepsItsPrecisionUnlessTheUserAsksForAnother) {
    settings.precision = Precision::float64;
    render(busy(), {.checkpoint = folder / "c"});
    settings.precision = Precision::float32;
    EXPECT_REFUSED(render(at_quality(busy(), 2), {.checkpoint = folder / "c"}), "the precisions differ");
    settings.precision = Precision::automatic;
    const Rendered further = render(at_quality(busy(), 2), {.checkpoint = folder / "c"});
    EXPECT_NE(notices.find("keeping the double precision"), std::string::npos) << notices;
    settings.precision = Precision::float64;
    EXPECT_TRUE(further.pixels == plain(at_quality(busy(), 2)));
}

TEST_P(Checkpoints, OnlyWhatChangesTheSamplesMakesAnotherRender) {
    render(busy(), {.checkpoint = folder / "c"});
    const Manifest saved = Checkpoint(folder / "c").manifest();
    const auto mismatch_after = [&](void (*change)(Flame&)) {
        Manifest changed = saved;
        change(changed.flame);
        return mismatch(saved, changed);
    };
    EXPECT_EQ(mismatch_after([](Flame& flame) {
                  flame.info.name = flame.info.version = "other";
                  flame.tone.gamma = flame.sampling.temporal_samples = 2;
                  flame.first_layer().xforms[0].animate = 0;
                  flame.first_layer().xforms[1].xaos = {1, 1};
              }),
              "");
    for (const auto change : std::initializer_list<void (*)(Flame&)>{
             [](Flame& flame) { flame.first_layer().xforms[0].affine.c += 1e-15; },
             [](Flame& flame) { flame.first_layer().xforms[0].colour = 1; },
             [](Flame& flame) { flame.first_layer().xforms[0].weight = 3; },
             [](Flame& flame) {
                 flame.first_layer().xforms[1].xaos = {1, 2};
             },
             [](Flame& flame) { flame.first_layer().xforms[0].variations[0].parameters[0] = 4; },
             [](Flame& flame) { flame.first_layer().xforms[2].opacity = 0; },
             [](Flame& flame) { flame.first_layer().final_xforms.at(0).opacity = 1; },
             [](Flame& flame) { flame.first_layer().palette[9].b = 1; }, [](Flame& flame) { flame.camera.rotate = 1; },
             [](Flame& flame) { flame.sampling.warm_up = 16; }, [](Flame& flame) { flame.sampling.orbit_length = 99; },
             [](Flame& flame) { flame.sampling.passes = 2; },
             [](Flame& flame) { flame.first_layer().palette_mode = PaletteMode::linear; },
             [](Flame& flame) { flame.sampling.randomness = Randomness::box_muller; }})
        EXPECT_EQ(mismatch_after(change), "the flames differ");
}

TEST_P(Checkpoints, AMergeNamesMissingShardsAndReplacesNoWork) {
    const Flame flame = at_quality(stepped(), 40);
    for (const u32 index : {0, 2}) render(flame, {.checkpoint = folder / std::to_string(index), .shard = {index, 4}});
    render(flame, {.checkpoint = folder / "3", .shard = {3, 4}}, 0);
    std::vector<std::string> warnings;
    const MergeOptions heard{.warn = [&](const Warning& warning) { warnings.push_back(warning.message); }};
    const std::vector all{folder / "0", folder / "2", folder / "3"}, fewer{folder / "0", folder / "2"};
    merge_checkpoints(all, folder / "sum", heard);
    ASSERT_EQ(warnings.size(), 2U);
    EXPECT_TRUE(warnings[0].starts_with("share 1 of 4 is missing")) << warnings[0];
    EXPECT_TRUE(warnings[1].starts_with("share 3 of 4 is unfinished")) << warnings[1];

    render(gasket(), {.checkpoint = folder / "other"});
    const std::vector<u64> before = totals_in(folder / "sum");
    EXPECT_REFUSED(merge_checkpoints(fewer, folder / "sum"), "holds samples that the sum lacks");
    EXPECT_REFUSED(merge_checkpoints(fewer, folder / "other"), "of another render");
    EXPECT_REFUSED(merge_checkpoints(fewer, folder.write("notes", "work")), "not a checkpoint");
    EXPECT_REFUSED(merge_checkpoints(fewer, folder / "sum", {.force = true, .stopped = [] { return true; }}),
                   "interrupted");
    EXPECT_TRUE(totals_in(folder / "sum") == before);
    merge_checkpoints(all, folder / "0");
    EXPECT_TRUE(totals_in(folder / "0") == before);
}

/// Never replace these files: they are what the first release wrote.
const fs::path first_release = source_folder() / "tests/render/checkpoint/first_release";

TEST_P(Checkpoints, ThoseOfTheFirstReleaseMergeAndResume) {
    std::string warnings;
    merge_checkpoints(std::vector{first_release / "share-1.kiln", first_release / "share-0.kiln"},
                      folder / "plain.kiln", {.warn = [&](const Warning& warning) { warnings += warning.message; }});
    EXPECT_EQ(warnings, "");
    EXPECT_TRUE(totals_in(folder / "plain.kiln") == totals_in(first_release / "plain.kiln"));
    fs::copy_file(first_release / "weighted.kiln", folder / "weighted.kiln");

    for (const std::string name : {"plain.kiln", "weighted.kiln"}) {
        const Checkpoint old(first_release / name);
        old.verify();
        EXPECT_FALSE(old.manifest().options.transparent);
        EXPECT_EQ(old.manifest().options.depth, Depth::eight);

        Flame flame = FlameFile::open(first_release / "base.flame").flame(0);
        if (name == "weighted.kiln") flame.first_layer().xforms[1].opacity = 0.4;
        const RenderJob job = make_job(flame, {.quality = 210, .checkpoint = folder / name});
        Renderer(device()).render_strips(job, {}, {});

        ProgressiveRender rest(device());
        rest.start(job, job.grid(), 0, {old.manifest().passes.at(0).count()}, {});
        rest.run();
        rest.flush();
        std::vector<u64> expected = rest.histogram().totals;
        std::ranges::transform(expected, totals_in(first_release / name), expected.begin(), std::plus());
        EXPECT_TRUE(totals_in(folder / name) == expected) << name;
    }
}

TEST(CheckpointFile, RealFlamesAreTheSameRenderOnceStored) {
    if (!shared_folder()) GTEST_SKIP() << "KILN_SHARED is not set";
    const std::vector<StoredBlock> blocks(1);
    int compared = 0;
    for (const auto& entry : fs::recursive_directory_iterator(shared_folder().value() / "corpus")) {
        if (!entry.path().extension().string().starts_with(".flam")) continue;
        std::optional<RenderJob> job;
        try {
            job = make_job(FlameFile::open(entry.path()).flame(0), {.ignore_unknown = true}, {.precision = false});
        } catch (const InputError&) {
            continue;
        }
        Manifest made{.flame = job->flame,
                      .options = job->options,
                      .format = job->plan->format,
                      .passes = std::vector<Coverage>(job->passes())};
        EXPECT_EQ(mismatch(made, parse_contents(contents_text(made, blocks), "c").manifest), "") << entry.path();
        ++compared;
    }
    EXPECT_GT(compared, 50);
}

TEST(CheckpointFile, VerifyingFindsAFlippedBit) {
    const ScratchFolder folder;
    std::string bytes = read_file(first_release / "plain.kiln", 1 << 20);
    bytes[1000] ^= 4;
    const Checkpoint damaged(folder.write("c", bytes));
    EXPECT_REFUSED(damaged.verify(), "fails its checksum");
}

TEST(CheckpointFile, RangesAndCellsHaveLimitsAndTimeIsLinearBelowThem) {
    Manifest manifest = Checkpoint(first_release / "plain.kiln").manifest();
    const std::vector<StoredBlock> blocks(1);
    std::vector<SeededRange> ranges;
    for (u64 first = 2 * checkpoint_limits::ranges; first > 0; first -= 2) ranges.push_back({0, first, first + 1});

    const Stopwatch stopwatch;
    manifest.passes = {Coverage::of(ranges).value()};
    const Manifest read = parse_contents(contents_text(manifest, blocks), "c").manifest;
    EXPECT_TRUE(read.passes == manifest.passes && includes(read, manifest));
    manifest.passes[0].add({1, 0, 1});
    EXPECT_REFUSED(parse_contents(contents_text(manifest, blocks), "c"), "limit of 131072 ranges");
    EXPECT_REFUSED(check_limits(manifest, "c"), "limit of 131072 ranges");
    EXPECT_LT(stopwatch.seconds(), 60);
    EXPECT_FALSE(Coverage::of({{0, 5, 9}, {1, 0, 9}, {0, 0, 6}}));

    manifest.passes = {Coverage()};
    manifest.flame.camera.width = manifest.flame.camera.height = 65'536;
    manifest.flame.sampling.supersample = 3;
    EXPECT_REFUSED(parse_contents(contents_text(manifest, blocks), "c"), "cells, over all passes, are past the limit");
    EXPECT_REFUSED(parse_contents(std::string(1000, '['), "c"), "holds more than one can");
}

TEST(StepSizer, ReachesItsTimeInAFewStepsAndFollowsASlowdownAtOnce) {
    StepSizer sizer(1 << 28);
    const auto step = [&](double rate) {
        const u64 size = sizer.size(0.08);
        sizer.record(size, double(size) / rate);
        return sizer.last_seconds();
    };
    for (int call = 0; call < 3; ++call) EXPECT_LT(step(170e9), 0.08);
    EXPECT_NEAR(step(170e9), 0.08, 1e-6);
    step(1e9);
    EXPECT_NEAR(step(1e9), 0.08, 1e-6);
}

TEST(RangeSteps, GrowUntilLongOrbitsFillTheDeviceButStayWithinTheTime) {
    // A device on which any number of orbits up to 512 take 5 seconds.
    constexpr u64 orbit = 1'000'000;
    RangeSteps steps(std::vector{DeviceTraits{.orbits_to_fill = 512}}, orbit);
    for (int step = 0; step < 12; ++step) {
        const u64 size = steps.next(HUGE_VAL);
        steps.record(size, 5 * std::min(double(size) / orbit, 1.0));
    }
    EXPECT_EQ(steps.next(HUGE_VAL), 512 * orbit);
    EXPECT_TRUE(steps.is_long(512 * orbit));
    EXPECT_EQ(steps.next(3), 0U);
}

TEST(RankParts, FollowTheSpeedsAndCoverTheRangeInWholeOrbits) {
    const SampleRange range{1234, 10'000'777};
    for (const std::vector<double>& speeds : {std::vector<double>{}, {170e9, 0.2e9, 85e9}}) {
        u64 reached = range.first;
        for (int rank = 0; rank < 3; ++rank) {
            const SampleRange part = part_of(range, rank, 3, speeds, 1000);
            EXPECT_EQ(part.first, reached);
            EXPECT_TRUE(rank == 0 || part.first % 1000 == 0);
            EXPECT_NEAR(double(part.end - part.first), speeds.empty() ? 1e7 / 3 : 1e7 * speeds[rank] / 255.2e9, 2000);
            reached = part.end;
        }
        EXPECT_EQ(reached, range.end);
    }
}

} // namespace
} // namespace kiln::test
