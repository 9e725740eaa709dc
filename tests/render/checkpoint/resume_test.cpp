#include "render/checkpoint/merge.hpp"
#include "rendering.hpp"
#include "support/layered.hpp"
#include "util/platform/files.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace kiln::test {
namespace {

TEST_P(Rendering, StripsJoinToTheWholePicture) {
    // Few samples keep the estimator's blurs at their widest.
    for (const char* attributes :
         {"", R"(supersample="3" filter="2.5" filter_shape="lanczos3" estimator_radius="5")",
          R"(supersample="2" passes="3" filter="4" estimator_radius="3.5")", R"(estimator_radius="0" filter="0")"})
        for (const Look look : {Look::flam3, Look::fractorium}) {
            Flame flame = at_quality(enlarged(busy(attributes), 90, 131), 2);
            if (look == Look::fractorium) flame = translucent(flame);
            settings.look = look;
            const Rendered strips = render(flame, {.memory = cap_for(flame, 4)});
            EXPECT_TRUE(strips.pixels == plain(flame)) << attributes << int(look);
            EXPECT_GE(strips.report.totals.strips, 4U);
            EXPECT_EQ(strips.report.totals.statistics.iterations, u64(strips.report.totals.strips) * 2 * 90 * 131);
            EXPECT_EQ(strips.report.totals.statistics.lost, 0U);
        }
    EXPECT_REFUSED(render(busy(), {.memory = 1000}), "even in strips");
}

TEST_P(Rendering, AStoppedRenderResumesToTheSameBits) {
    for (const Flame& flame : {stepped(), translucent(stepped(R"(passes="2")"))}) {
        fs::remove(folder / "c");
        const Rendered first = render(flame, {.checkpoint = folder / "c"}, 0);
        ASSERT_TRUE(first.report.stopped && first.pixels.empty());
        ASSERT_LT(first.report.quality, flame.sampling.quality);
        if (flame.sampling.passes > 1) {
            EXPECT_REFUSED(render(flame, {.resume = resuming("c").resume, .adds_samples = false}), "no samples yet");
        }

        RenderOptions often = resuming("c");
        often.checkpoint_seconds = 1e-9;
        const Rendered rest = render(flame, often);
        EXPECT_TRUE(rest.pixels == plain(flame));
        EXPECT_EQ(double(first.report.totals.statistics.iterations + rest.report.totals.statistics.iterations),
                  flame.sampling.quality * 4096);
        EXPECT_EQ(rest.report.totals.statistics.lost, 0U);

        const Flame finer = at_quality(flame, flame.sampling.quality * 1.37);
        EXPECT_TRUE(render(finer, resuming("c")).pixels == plain(finer));
    }
    EXPECT_EQ(notices.find("warning"), std::string::npos) << notices;
}

TEST_P(Rendering, LayersAndBlurCopiesResumeAndTakeTurnsToTheSameBits) {
    Flame flame = FlameFile::parse(layered_xml, "layered").flame(0);
    flame.sampling.orbit_length = 300;
    render(flame, {.checkpoint = folder / "c"});
    const Flame finer = at_quality(flame, flame.sampling.quality * 1.37);
    const std::vector<u8> expected = plain(finer);
    EXPECT_TRUE(render(finer, resuming("c")).pixels == expected);
    EXPECT_TRUE(render(finer, {.memory = cap_for(finer, 2)}).pixels == expected);

    RenderJob watched = job_of(finer);
    watched.is_watched = true;
    ProgressiveRender progressive(device());
    progressive.start(watched);
    progressive.run();
    progressive.flush();
    progressive.filter();
    EXPECT_TRUE(progressive.image().rgba == expected);

    flame.layers.back().xforms[0].affine.c += 0.1;
    EXPECT_REFUSED(render(flame, resuming("c")), "the flames differ");
}

TEST_P(Rendering, ACheckpointIsTheSameWhateverTheStrips) {
    const Flame flame = stepped(R"(passes="2" supersample="2" estimator_radius="3")");
    const std::vector<u8> whole = render(flame, {.checkpoint = folder / "whole"}).pixels;

    RenderOptions options{.memory = cap_for(flame, 3), .checkpoint = folder / "cut", .checkpoint_seconds = 1e-9};
    const Rendered stopped = render(flame, options, 0.5);
    ASSERT_TRUE(stopped.report.stopped);
    EXPECT_EQ(stopped.report.quality, quality_held(Checkpoint(folder / "cut").manifest()));
    options.memory = cap_for(flame, 4);
    const Rendered rest = render(flame, options);
    EXPECT_LT(double(rest.report.totals.statistics.iterations),
              double(rest.report.totals.strips) * flame.sampling.quality * 4096);
    EXPECT_TRUE(rest.pixels == whole);
    EXPECT_TRUE(totals_in(folder / "cut") == totals_in(folder / "whole"));
}

TEST_P(Rendering, TimeEndsARenderAtAQualityThatRepeatsIt) {
    const Flame flame = at_quality(stepped(R"(passes="2")"), 1e-3);
    for (const std::size_t memory : {std::size_t(0), cap_for(flame, 2)}) {
        const Rendered timed = render(flame, {.memory = memory, .seconds = 0.01});
        EXPECT_GT(timed.report.quality, 1);
        EXPECT_TRUE(timed.pixels == plain(at_quality(flame, timed.report.quality)));
    }
    EXPECT_EQ(render(flame, {.quality = 1e-3, .seconds = 1e6}).report.quality, flame.sampling.quality);
}

TEST_P(Rendering, MergedShardsAreTheWholeAndResumingFillsTheirGaps) {
    const Flame flame = at_quality(translucent(busy(R"(passes="2")")), 20);
    render(flame, {.checkpoint = folder / "whole"});
    for (const u32 index : {0, 1, 2})
        render(flame, {.checkpoint = folder / std::to_string(index), .shard = {index, 3}});
    merge_checkpoints(std::vector{folder / "2", folder / "0", folder / "1"}, folder / "sum");
    EXPECT_TRUE(totals_in(folder / "sum") == totals_in(folder / "whole"));

    merge_checkpoints(std::vector{folder / "0", folder / "2"}, folder / "sum", {.force = true});
    EXPECT_NEAR(double(render(flame, resuming("sum")).report.totals.statistics.iterations), 20 * 4096 / 3.0, 2);
    EXPECT_TRUE(totals_in(folder / "sum") == totals_in(folder / "whole"));
    EXPECT_REFUSED(render(at_quality(flame, 30), resuming("1")), "a share cannot change its quality");
    EXPECT_REFUSED(merge_checkpoints(std::vector{folder / "0", folder / "1", folder / "1"}, folder / "x"),
                   (folder / "1").string() + " and " + (folder / "1").string() + ": their samples overlap");
}

TEST_P(Rendering, SeedsAddUpAndCountTowardsAQuality) {
    const Flame flame = at_quality(busy(), 5);
    for (const u64 seed : {7, 8}) {
        settings.seed = seed;
        render(flame, {.checkpoint = folder / std::to_string(seed)});
    }
    EXPECT_EQ(quality_held(merge_checkpoints(std::vector{folder / "7", folder / "8"}, folder / "sum")), 10);
    EXPECT_EQ(render(at_quality(flame, 12), resuming("sum")).report.totals.statistics.iterations, 2U * 4096);

    render(at_quality(flame, 7), resuming("8"));
    std::vector<u64> expected = totals_in(folder / "7");
    std::ranges::transform(expected, totals_in(folder / "8"), expected.begin(), std::plus());
    EXPECT_TRUE(totals_in(folder / "sum") == expected);
}

TEST_P(Rendering, OnlyWeightedBinsStopAtTheLowerLimit) {
    const Flame flame = at_quality(gasket(), 0x1p51 / 4096);
    const Rendered last =
        render(flame, {.seconds = 1e-9, .checkpoint = folder / "c", .shard = {Shard::max_count - 1, Shard::max_count}});
    EXPECT_EQ(Checkpoint(folder / "c").manifest().passes.at(0).ranges().at(0).first, (1ULL << 51) - (1ULL << 35));
    EXPECT_EQ(counts_among(totals_in(folder / "c"), 0, PlainBin::channels), last.report.totals.statistics.iterations);
    EXPECT_REFUSED(render(at_quality(gasket(), 0x1p52 / 4096), {}), "the limit is 4.5e+15");
    EXPECT_REFUSED(render(at_quality(translucent(gasket()), 0x1p44 / 4096), {}), "the limit is 1.76e+13");
}

TEST_P(Rendering, WarnsWhenTheBitsWillDiffer) {
    const auto other = GetParam() == "cpu" ? cpu::open_reference(1) : cpu::open_cpu(1);
    Renderer(*other).render_strips(job_of(busy(), {.checkpoint = folder / "c"}), {}, {});
    render(busy(), resuming("c"));
    EXPECT_EQ(notices.find("warning"), std::string::npos) << "no sample was added";
    render(at_quality(busy(), 2), resuming("c"));
    EXPECT_NE(notices.find("the bits will differ"), std::string::npos) << notices;

    settings.mode = Mode::atomic;
    render(busy(), {.checkpoint = folder / "floats"});
    EXPECT_NE(notices.find("has float bins"), std::string::npos) << notices;
}

ON_EVERY_BACKEND(Rendering);

TEST(Coverage, AgreesWithAListOfSamples) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; ++trial) {
        Coverage coverage;
        std::set<std::pair<u64, u64>> samples;
        for (int step = 0; step < 30; ++step) {
            const u64 seed = random() % 2, from = random() % 40, most = 1 + random() % 6;
            SeededRange expected{seed, from, from};
            while (samples.contains({seed, expected.first})) expected.end = ++expected.first;
            while (expected.size() < most && samples.emplace(seed, expected.end).second) ++expected.end;
            ASSERT_EQ(coverage.first_gap(seed, from, most), expected);
            EXPECT_FALSE(coverage.overlap(expected));
            const Coverage before = coverage;
            coverage.add(expected);
            EXPECT_EQ(coverage.overlap(expected), expected);
            EXPECT_TRUE(coverage.includes(before) && !before.includes(coverage));
            EXPECT_EQ(coverage.count(), samples.size());
        }
    }
}

const fs::path sample = source_folder() / "tests/render/checkpoint/version1.kiln";

TEST(CheckpointFile, KeepsTotalsOfAnySizeAndReadsAnyRunOfThem) {
    const ScratchFolder folder;
    Manifest manifest = Checkpoint(sample).manifest();
    manifest.flame.camera.width = manifest.format.grid.width = 3000;
    const u64 cells = manifest.format.grid.cells(), channels = manifest.format.channels, cut = 20'001;
    std::mt19937_64 random(2);
    std::vector<u64> totals(cells * channels);
    for (std::size_t at = 0; at < totals.size(); ++at)
        totals[at] = at % channels == 0 ? 0 : random() >> at % channels * 12 % 60;

    const auto write = [&](int passes) {
        CheckpointWriter writer(folder / "c");
        for (int pass = 0; pass < passes; ++pass) {
            writer.write(pass, cut, std::span(totals).subspan(cut * channels), int(channels));
            writer.write(pass, 0, std::span(totals).first(cut * channels), int(channels));
        }
        writer.commit(manifest);
    };
    write(2);
    const Checkpoint saved(folder / "c");
    for (const auto& [first, end] : {std::pair(0ULL, cells), {16'383, 16'385}, {cut, cut + 1}, {cells - 9, cells}}) {
        std::vector<u64> run((end - first) * channels);
        saved.read(1, first, run);
        EXPECT_TRUE(std::equal(run.begin(), run.end(), totals.begin() + first * channels)) << first;
    }
    write(1);
    EXPECT_REFUSED(totals_in(folder / "c"), "cells are missing");
}

/// Never replace this file: every release must read what the first one wrote.
TEST(CheckpointFile, TheFirstVersionStillOpens) {
    const Manifest manifest = Checkpoint(sample).manifest();
    EXPECT_EQ(manifest.format.grid, (Grid{12, 8, 1, 2}));
    EXPECT_EQ(manifest.passes.at(1).ranges(), (std::vector<SeededRange>{{1, 0, 4800}, {2, 0, 4800}}));
    const std::vector<u64> totals = totals_in(sample);
    EXPECT_EQ(counts_among(totals, 0, manifest.format.channels), 4U * 4800);
    EXPECT_EQ(std::reduce(totals.begin(), totals.end()), 58'082'790'144ULL);

    const auto device = cpu::open_cpu(1);
    const RenderOptions drawing{
        .seed = manifest.options.seed, .look = manifest.options.look, .resume = sample, .adds_samples = false};
    const Image image = Renderer(*device).render(manifest.flame, drawing).value().image();
    EXPECT_GT(image.rgba.at(4 * (1 * 12 + 3)), 100) << "the gasket's corner";
    EXPECT_EQ(image.rgba.at(4 * (7 * 12 + 10)), 0) << "the corner that it leaves empty";
}

TEST(CheckpointFile, EveryCutAndEveryChangedByteIsRefusedByName) {
    const ScratchFolder folder;
    const std::string good = read_file(sample, 1 << 20);
    for (std::size_t at = 0; at < good.size(); ++at) {
        std::string changed = good;
        changed[at] = char(changed[at] ^ 1 << at % 8);
        for (const std::string& bytes : {changed, good.substr(0, at)}) {
            const fs::path path = folder.write("bad.kiln", bytes);
            EXPECT_REFUSED(totals_in(path), "bad.kiln: ") << at;
            fs::remove(path);
        }
    }
}

} // namespace
} // namespace kiln::test
