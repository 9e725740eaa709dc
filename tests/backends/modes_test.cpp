// What the accumulation modes promise, on every back end.

#include "support/devices.hpp"
#include "support/flames.hpp"

namespace kiln::test {
namespace {

class Modes : public BackendTest {
protected:
    /// Enough on a GPU to fill it and to cut groups between slots.
    static u64 many_samples() { return on_gpu() ? 1'700'012'345 : 1'012'345; }
};
ON_EVERY_BACKEND(Modes);

TEST_P(Modes, PackedAndTiledGiveTheSameBits) {
    for (const Flame& flame :
         {enlarged(busy(), 700, 500), translucent(enlarged(busy(), 333, 217)), hot_pixel(), translucent(hot_pixel())}) {
        const auto plan = plan_of(flame, flame.camera.width == 64 ? many_samples() / 50 : many_samples());
        const Rendered packed = accumulate(device(), plan, {Mode::packed});
        EXPECT_EQ(packed.statistics.iterations, plan->orbits.samples);
        EXPECT_GT(packed.statistics.deposits, plan->orbits.samples / 3);
        EXPECT_EQ(packed.sum(channel::count), packed.statistics.deposits);
        for (const Mode mode : {Mode::tiled, Mode::automatic}) {
            const Rendered other = accumulate(device(), plan, {mode});
            EXPECT_EQ(other.statistics.lost, 0);
            EXPECT_NE(other.statistics.mode, mode == Mode::tiled ? Mode::packed : Mode::automatic);
            EXPECT_TRUE(other.histogram == packed.histogram) << name_of(mode) << " at width " << flame.camera.width;
        }
    }
}

TEST_P(Modes, SchedulingChangesNoSample) {
    Flame flame = busy();
    flame.sampling.orbit_length = 700;
    const auto plan = plan_of(flame, 1'012'345);
    const Rendered whole = accumulate(device(), plan, {Mode::packed});
    for (const u64 walkers : {64, 1024})
        EXPECT_TRUE(accumulate(device(), plan, {Mode::tiled, walkers}, 30'000).histogram == whole.histogram) << walkers;
}

TEST_P(Modes, ARenderGoesOnAfterAFlushAndARendererCanBeReused) {
    const auto plan = plan_of(busy(), 300'000);
    const Rendered whole = accumulate(device(), plan);
    const auto builder = device().make_histogram_builder();
    for (const Mode mode : {Mode::atomic, Mode::packed, Mode::tiled}) {
        builder->start(plan_of(translucent(enlarged(gasket(), 100, 90)), 50'000), {Mode::racy});
        builder->advance(20'000);
        builder->start(plan, {mode});
        while (builder->progress() < 1) {
            builder->advance(40'000);
            EXPECT_EQ(builder->flush().lost, 0);
        }
        EXPECT_TRUE(builder->histogram() == whole.histogram) << name_of(mode);
    }
}

TEST_P(Modes, AtomicHoldsEveryDepositAndNearlyTheSameWeights) {
    const auto plan = plan_of(translucent(busy()), 500'000);
    const Rendered exact = accumulate(device(), plan), atomic = accumulate(device(), plan, {Mode::atomic});
    EXPECT_EQ(atomic.statistics.lost, 0);
    for (std::size_t i = 0; i < exact.histogram.totals.size(); ++i) {
        const auto expected = double(exact.histogram.totals[i]);
        ASSERT_NEAR(double(atomic.histogram.totals[i]), expected,
                    i % WeightedBin::channels == channel::count ? 0 : 1e-4 * expected);
    }
}

TEST_P(Modes, RacyIsFedTheSameSamplesAndItsLossIsCounted) {
    const auto plan = plan_of(hot_pixel(), on_gpu() ? 200'000'000 : 3'000'000);
    const Rendered exact = accumulate(device(), plan);
    const auto missing_under_racy = [&](const Accumulation& accumulation) {
        const Rendered racy = accumulate(device(), plan, accumulation);
        EXPECT_EQ(racy.statistics.deposits, exact.statistics.deposits);
        u64 missing = 0;
        for (int cell = 0; cell < 64 * 64; ++cell) {
            const u64 made = exact.histogram.at(cell % 64, cell / 64).count,
                      held = racy.histogram.at(cell % 64, cell / 64).count;
            EXPECT_LE(held, made);
            missing += made - held;
        }
        EXPECT_EQ(racy.statistics.lost, missing);
        return missing;
    };
    if (on_gpu()) {
        // The lanes of a warp always race.
        EXPECT_GT(missing_under_racy({Mode::racy}), exact.statistics.deposits / 4);
        return;
    }
    EXPECT_EQ(missing_under_racy({.mode = Mode::racy, .walkers = 1}), 0);
    // On a busy machine the threads of one short render need not overlap.
    u64 missing = 0;
    for (int attempt = 0; attempt < 200 && missing == 0; ++attempt) missing = missing_under_racy({Mode::racy});
    EXPECT_GT(missing, 0);
}

TEST_P(Modes, NothingWrapsOrStallsOnAHotPixel) {
    // The count passes 2^32 on a GPU. On a CPU it passes 2^24, and red passes 2^32.
    const auto plan = plan_of(hot_pixel(), on_gpu() ? 10'000'000'000 : 35'000'000);
    for (const Mode mode : {Mode::atomic, Mode::packed, Mode::tiled}) {
        const Rendered hot = accumulate(device(), plan, {mode});
        EXPECT_EQ(hot.statistics.deposits, plan->orbits.samples);
        EXPECT_EQ(hot.statistics.lost, 0);
        const u64 count = hot.histogram.at(20, 20, channel::count);
        EXPECT_NEAR(double(count) / double(plan->orbits.samples), 0.5, 0.001);
        EXPECT_EQ(hot.histogram.at(20, 20, channel::red), 255 * count) << name_of(mode);
        EXPECT_EQ(hot.histogram.at(20, 20, channel::green), 0);
        EXPECT_EQ(hot.histogram.at(20, 20, channel::blue), 51 * count);
    }
}

TEST_P(Modes, DiscardCountsTheDepositsAndHoldsNone) {
    const auto plan = plan_of(busy(), 100'000);
    const Statistics discarded = accumulate(device(), plan, {Mode::discard}).statistics;
    EXPECT_EQ(discarded.deposits, accumulate(device(), plan).statistics.deposits);
    EXPECT_EQ(discarded.held(), 0);
}

TEST_P(Modes, AHigherQualityExtendsALowerOne) {
    const Histogram low = accumulate(device(), plan_of(busy(), 45'000)).histogram;
    const Histogram high = accumulate(device(), plan_of(busy(), 52'000)).histogram;
    for (std::size_t i = 0; i < low.totals.size(); ++i) ASSERT_LE(low.totals[i], high.totals[i]);
}

TEST_P(Modes, TheSeedDecidesTheSamplesAndLoadDoesNot) {
    const auto histogram = [&](const SampleOptions& sampling) {
        return accumulate(device(), plan_of(busy(), 50'000, sampling)).histogram;
    };
    const Histogram first = histogram({.seed = 1});
    EXPECT_TRUE(histogram({.seed = 1, .box_muller_rounds = 5}) == first);
    EXPECT_FALSE(histogram({.seed = 2}) == first);
    EXPECT_FALSE(histogram({.seed = 1, .frame = 1}) == first);
    EXPECT_FALSE(histogram({.seed = 1, .pass = 1}) == first);
}

} // namespace
} // namespace kiln::test
