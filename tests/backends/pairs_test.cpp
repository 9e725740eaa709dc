// Paired orbits, on every back end: they are an exact chaos game, and as exact in their bits as single walkers are.

#include "sampling/motion_blur.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"

#include <algorithm>

namespace kiln::test {
namespace {

constexpr SampleOptions paired{.pairing = Pairing::always};

class Pairs : public BackendTest {
protected:
    /// A group makes one choice for 32 samples, so a share of this many has a standard error below 0.002.
    static u64 samples() { return on_gpu() ? 3'000'012'345 : 2'012'345; }
    static double share_tolerance() { return on_gpu() ? 0.0003 : 0.009; }
    Rendered render(const Flame& flame) { return accumulate(device(), plan_of(flame, samples(), paired)); }
};
ON_EVERY_BACKEND(Pairs);

TEST_P(Pairs, XformsKeepTheirShares) {
    Flame flame = gasket();
    const Rendered plain = render(flame);
    EXPECT_NEAR(plain.share_of_quarter(0), 0.5, share_tolerance());
    EXPECT_NEAR(plain.share_of_quarter(2), 0.2, share_tolerance());

    // 0 -> 1 -> 0 or 2 (5 : 2) -> 0, which visits them as 7 : 7 : 2.
    flame.first_layer().xforms[0].xaos = {0, 1, 0};
    flame.first_layer().xforms[1].xaos = {1, 0};
    flame.first_layer().xforms[2].xaos = {0, 0, 0};
    const Rendered chained = render(flame);
    EXPECT_NEAR(chained.share_of_quarter(0), 7.0 / 16, share_tolerance());
    EXPECT_NEAR(chained.share_of_quarter(2), 2.0 / 16, share_tolerance());
    // Only xform 0 leads to xform 1, so a walker that took another's row would show in the rest of this quarter.
    EXPECT_EQ(chained.sum(channel::count, 32, 0, 48, 16), chained.quarter(channel::count, 1));
}

TEST_P(Pairs, ABadPointIsTriedAgainAndNotCounted) {
    const Rendered rendered = render(flame_of(R"(
        <xform weight="3" linear="1" coefs="0 0 0 0 0.25 0.25"/><xform weight="1" linear="1" coefs="0 0 0 0 0.75 0.25"/>
        <xform weight="0.2" linear="1" coefs="0 0 0 0 1e11 0"/>)"));
    EXPECT_NEAR(rendered.share_of_quarter(0), 0.75, share_tolerance());
    EXPECT_NEAR(rendered.share_of_quarter(1), 0.25, share_tolerance());
}

TEST_P(Pairs, BothWalkersHaveAllTheirWarmUpAndNoMore) {
    // A walker starts within 1/64 of x = 0 and moves a column at each step.
    Flame flame = flame_of(R"(<xform weight="1" linear="1" coefs="1 0 0 0 0.015625 0.5"/>)");
    flame.camera.centre[0] -= 0.5 / 64;
    flame.sampling.rand_range = 0.001;
    flame.sampling.warm_up = 7;
    flame.sampling.orbit_length = 20;
    const Rendered rendered = accumulate(device(), plan_of(flame, 40 * 500, paired, Look::fractorium));
    EXPECT_EQ(rendered.sum(channel::count, 0, 0, 8, 64), 0);
    EXPECT_EQ(rendered.sum(channel::count, 8, 0, 9, 64), 2 * 500);
    EXPECT_EQ(rendered.sum(channel::count), 40 * 500);
}

TEST_P(Pairs, ModesKernelsSchedulesAndRangesChangeNoSample) {
    const Flame remembering = flame_of(R"(<xform weight="1" color="0" square="3"/>
        <xform weight="1" color="1" linear="1" post_smartcrop="1" post_smartcrop_cropmode="2" coefs="1 0 0 1 0.1 0"/>)");
    for (Flame flame : {enlarged(busy(), 300, 200), translucent(gasket()), hot_pixel(), remembering}) {
        flame.sampling.orbit_length = on_gpu() ? 5000 : 700;
        const u64 count = flame.camera.width > 64 && on_gpu() ? samples() : samples() / 8;
        const auto plan = plan_of(flame, count, paired);
        const Rendered whole = accumulate(device(), plan, {Mode::tiled, 0, Specialise::always});
        EXPECT_EQ(whole.statistics.iterations, count);
        EXPECT_EQ(whole.statistics.lost, 0);
        const Accumulation other{Mode::packed, on_gpu() ? 50'000U : 37U, Specialise::never};
        EXPECT_TRUE(accumulate(device(), plan, other, count / 7).histogram == whole.histogram);

        const auto builder = device().make_histogram_builder();
        const std::array<u64, 5> cuts{0, 11, count / 3, count / 3 + 20'001, count};
        for (std::size_t part = 1; part < cuts.size(); ++part) {
            const PlanPart range = range_of(plan, {cuts[part - 1], cuts[part]});
            if (part == 1)
                builder->start(range, {.specialise = Specialise::always});
            else
                builder->extend(range);
            while (builder->progress() < 1) builder->advance(count);
        }
        builder->flush();
        EXPECT_TRUE(builder->histogram() == whole.histogram) << flame.camera.width;
    }
}

TEST_P(Pairs, RepeatNoSampleOfSingleWalkers) {
    // With one xform that draws nothing, a walker's samples follow from where it starts.
    Flame flame = enlarged(flame_of(R"(<xform weight="1" linear="1" coefs="0.9 0 0 0.9 0.05 0.05"/>)"), 2048, 2048);
    flame.sampling.warm_up = 0;
    flame.sampling.orbit_length = 1;
    const Histogram single = accumulate(device(), plan_of(flame, 1000, {.pairing = Pairing::never})).histogram,
                    pairs = accumulate(device(), plan_of(flame, 1000, paired)).histogram;
    int shared = 0;
    for (std::size_t at = channel::count; at < single.totals.size(); at += PlainBin::channels)
        shared += single.totals[at] != 0 && pairs.totals[at] != 0;
    EXPECT_LT(shared, 3);
}

TEST_P(Pairs, FollowTheirOwnTimeSamplesUnderMotionBlur) {
    Flame flame = hot_pixel();
    flame.sampling.quality = double(samples()) / 64 / 64;
    flame.sampling.orbit_length = 2000;
    flame.sampling.temporal_samples = 10;
    const Motion motion = [&](double time) {
        Flame moved = flame;
        moved.first_layer().xforms[0].affine.c = time < 0 ? 0.25 : 0.75;
        moved.first_layer().xforms[0].weight = time < 0 ? 1 : 3;
        return moved;
    };
    const PlanBatch batch = plan_blur_batch(flame, Look::flam3, {64, 64}, paired, motion);
    ASSERT_EQ(batch.plans.size(), 1);
    ASSERT_TRUE(batch.plans[0]->structure.is_paired);
    const Rendered blurred = accumulate(device(), batch.plans[0], {Mode::tiled, 0, Specialise::always});
    const auto share_at = [&](int column) {
        return double(blurred.histogram.at(column, 20, channel::count)) / double(blurred.statistics.iterations);
    };
    EXPECT_NEAR(share_at(16), 0.5 / 2, share_tolerance() + 0.0002);
    EXPECT_NEAR(share_at(48), 0.75 / 2, share_tolerance() + 0.0002);
    EXPECT_TRUE(accumulate(device(), batch.plans[0], {Mode::packed, 0, Specialise::never}).histogram ==
                blurred.histogram);
}

} // namespace
} // namespace kiln::test
