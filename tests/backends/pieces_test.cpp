// A histogram made in pieces (ranges of samples, strips of rows, instants of a shutter), on every back end.

#include "sampling/motion_blur.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace kiln::test {
namespace {

class Pieces : public BackendTest {};
ON_EVERY_BACKEND(Pieces);

TEST_P(Pieces, RangesAddUpToTheWholeWhereverTheyAreCut) {
    const u64 samples = on_gpu() ? 1'500'012'345 : 212'345;
    std::mt19937_64 random(5);
    for (const Flame& flame : {enlarged(busy(), 200, 150), translucent(busy())}) {
        std::vector<u64> cuts{0, 3, 3, 7'000, 20'000, random() % samples, random() % samples, samples, samples + 9};
        std::ranges::sort(cuts);
        std::vector<PlanPart> plans;
        const auto twice = plan_of(flame, 2 * samples);
        for (std::size_t i = 1; i < cuts.size(); ++i)
            plans.push_back(range_of(twice, {cuts[i - 1], std::min(cuts[i], samples)}));
        std::ranges::shuffle(plans, random);
        const Rendered pieces = accumulate_all(device(), plans);
        EXPECT_EQ(pieces.statistics.iterations, samples);
        EXPECT_EQ(pieces.statistics.lost, 0);
        EXPECT_TRUE(pieces.histogram == accumulate(device(), plan_of(flame, samples)).histogram);
    }
}

TEST_P(Pieces, TotalsMadeElsewhereCanBeAddedInAnyRuns) {
    const Flame flame = translucent(busy());
    const std::vector<u64> first = accumulate(device(), range_of(plan_of(flame, 90'000), {0, 40'000})).histogram.totals;
    const auto builder = device().make_histogram_builder();
    builder->start(range_of(plan_of(flame, 90'000), {40'000}), {});
    constexpr std::size_t cut = 12'347;
    builder->add(cut, std::span(first).subspan(cut));
    while (builder->progress() < 1) builder->advance(20'000);
    builder->add(0, std::span(first).first(cut));
    const Statistics statistics = builder->flush();
    EXPECT_EQ(statistics.iterations, 50'000);
    EXPECT_EQ(statistics.lost, 0);
    EXPECT_TRUE(builder->histogram() == accumulate(device(), plan_of(flame, 90'000)).histogram);
    EXPECT_THROW(builder->extend(plan_of(gasket(), 1000)), Error);
}

TEST_P(Pieces, AStripHoldsTheSameIntegersAsItsRowsOfTheWhole) {
    for (Flame flame : {busy(), gasket()}) {
        flame.sampling.quality = 40;
        flame.camera.rotate = 10;
        const Grid grid{64, 64, 2, 3};
        const auto plan = std::make_shared<SamplePlan>(flame, Look::flam3, grid, SampleOptions{});
        const auto totals_of = [&](const Grid& cells) {
            return accumulate(device(), {plan, cells}, {.specialise = Specialise::always}).histogram.totals;
        };
        const std::vector<u64> whole = totals_of(grid);
        for (const auto& [top, rows] : {std::pair{0, 20}, {20, 1}, {21, 43}}) {
            const std::vector<u64> strip = totals_of(grid.strip(top, rows));
            EXPECT_GT(std::ranges::max(strip), 0);
            EXPECT_TRUE(
                std::equal(strip.begin(), strip.end(), whole.begin() + 2 * top * grid.columns() * PlainBin::channels))
                << top;
        }
    }
}

/// The gasket, shrunk and moved to (3, 5). At a millionth of its size, floats are 15 and 30 pixels apart there.
Flame tiny_gasket(double size = 1e-6) {
    Flame flame = gasket(R"(fuse="60")");
    for (Xform& xform : flame.first_layer().xforms) {
        xform.affine.c = xform.affine.c * size + 1.5;
        xform.affine.f = xform.affine.f * size + 2.5;
    }
    // Off the cells' borders, along which its edges would lie.
    flame.camera.centre = {3 + size * 0.495, 5 + size * 0.495};
    flame.camera.scale /= size;
    return flame;
}

class Precisions : public BackendTest {};
ON_EVERY_BACKEND(Precisions);

TEST_P(Precisions, ADeepZoomShowsWhatTheSameShapeDoesAtFullSize) {
    const auto lit_cells = [&](const Flame& flame, Precision precision) {
        const Histogram histogram = accumulate(device(), plan_of(flame, 400'000, {.precision = precision})).histogram;
        std::set<int> lit;
        for (int cell = 0; cell < 64 * 64; ++cell)
            if (histogram.at(cell % 64, cell / 64, channel::count) > 5) lit.insert(cell);
        return lit;
    };
    const std::set<int> expected = lit_cells(tiny_gasket(1), Precision::float64);
    EXPECT_GT(expected.size(), 729);
    EXPECT_EQ(lit_cells(tiny_gasket(), Precision::automatic), expected);
    if (GetParam() != "reference") {
        EXPECT_LT(lit_cells(tiny_gasket(), Precision::float32).size(), 20);
    }
}

TEST_P(Precisions, DoublesFollowTheReferencesOrbits) {
    for (const Flame& flame : {busy(R"(sub_batch_size="20")"), translucent(busy(R"(sub_batch_size="20")"))}) {
        const auto plan = plan_of(flame, 100'000, {.precision = Precision::float64});
        const Histogram expected = accumulate(*cpu::open_reference(1), plan).histogram;
        for (const Mode mode : {Mode::packed, Mode::tiled}) {
            const Histogram found = accumulate(device(), plan, {mode}).histogram;
            int differing = 0;
            for (std::size_t i = 0; i < expected.totals.size(); ++i) differing += found.totals[i] != expected.totals[i];
            EXPECT_LT(differing, 100) << name_of(mode);
        }
    }
}

TEST(Precision, IsSingleUnlessThatWouldShowAndWarnsIfItIsForced) {
    EXPECT_EQ(plan_of(enlarged(gasket(), 32768, 100), 1000)->precision, Precision::float32);
    EXPECT_TRUE(plan_of(tiny_gasket(), 1000)->warnings.empty());
    EXPECT_EQ(plan_of(tiny_gasket(), 1000, {.precision = Precision::float32})->warnings.size(), 1);
}

/// Every sample lands on one point, in row 32, which crosses the frame's 64 columns while the shutter is open.
Flame dot_at(double time) {
    static const Flame dot =
        flame_of(R"(<xform weight="1" color="0" color_speed="1" linear="1" coefs="0 0 0 0 0 0.51"/>)");
    Flame flame = dot;
    flame.first_layer().xforms[0].affine.c = 0.5 + time * 63 / 64;
    return flame;
}

class MotionBlur : public BackendTest {
protected:
    static Plans plans_of(Flame flame, u64 samples, const Motion& motion, const SampleOptions& sampling = {}) {
        flame.sampling.quality = double(samples) / flame.camera.width / flame.camera.height;
        return all_plans(
            plan_blur_batch(flame, Look::flam3, {flame.camera.width, flame.camera.height}, sampling, motion));
    }
    Rendered blur(const Flame& flame, const Motion& motion) {
        return accumulate_all(device(), plans_of(flame, 128'000, motion), {.specialise = Specialise::always});
    }
    static double column(const Rendered& rendered, int channel, int x) {
        return rendered.sum(channel, x, 0, x + 1, 64);
    }
};
ON_EVERY_BACKEND(MotionBlur);

TEST_P(MotionBlur, EveryTimeSampleGetsItsShareAtItsPlace) {
    Flame flame = dot_at(0);
    flame.sampling.temporal_samples = 64;
    const Rendered trail = blur(flame, dot_at);
    for (int x = 0; x < 64; ++x) EXPECT_EQ(trail.histogram.at(x, 32, channel::count), 2000) << x;

    flame.sampling.temporal_samples = 2;
    const Rendered ends = blur(flame, [](double time) {
        Flame panned = dot_at(0);
        panned.camera.centre[0] -= time * 63 / 64;
        return panned;
    });
    EXPECT_NEAR(column(ends, channel::count, 0), 64'000, 10);
    EXPECT_NEAR(column(ends, channel::count, 63), 64'000, 10);
}

TEST_P(MotionBlur, TheTemporalFilterShapesTheTrailWithinAndAcrossPasses) {
    Flame flame = dot_at(0);
    flame.sampling.temporal_samples = 32;
    flame.sampling.passes = 2;
    flame.sampling.temporal_filter = TemporalFilter::exp;
    flame.sampling.temporal_filter_exp = 1;
    for (const int pass : {0, 1}) {
        const Rendered trail = accumulate_all(device(), plans_of(flame, 128'000, dot_at, {.pass = pass}));
        const double unit = trail.histogram.format.density_unit / double(trail.statistics.iterations) / 2;
        for (int x = 32 * pass; x < 32 * pass + 32; ++x)
            EXPECT_NEAR(column(trail, channel::count, x) * unit, (x + 1) / 2080.0, 0.0015) << x;
    }
}

TEST_P(MotionBlur, PaletteAndOpacityChangeAlongTheTrail) {
    Flame flame = dot_at(0);
    flame.sampling.temporal_samples = 64;
    const Rendered trail = blur(flame, [](double time) {
        Flame faded = dot_at(time);
        faded.first_layer().palette.assign(256, {time + 0.5, 0, 0, 1});
        faded.first_layer().xforms[0].opacity = std::pow(1 - (time + 0.5) / 2, 1 / std::log2(10.0));
        return faded;
    });
    const HistogramFormat& format = trail.histogram.format;
    for (int x = 0; x < 64; ++x) {
        const double density = column(trail, channel::density, x) * format.density_unit;
        EXPECT_NEAR(density / 2000, 1 - x / 126.0, 0.02) << x;
        EXPECT_NEAR(column(trail, channel::red, x) * format.colour_unit / density, x / 63.0, 0.035) << x;
    }
}

TEST_P(MotionBlur, TheStructureMayChangeWhileTheShutterIsOpen) {
    Flame flame = dot_at(0);
    flame.sampling.temporal_samples = 64;
    const Motion motion = [](double time) {
        Flame moved = dot_at(time);
        if (time > 0)
            moved.first_layer().final_xforms = {
                flame_of(R"(<xform weight="1" linear="1" coefs="1 0 0 1 0 0.25"/>)").first_layer().xforms[0]};
        return moved;
    };
    EXPECT_EQ(plans_of(flame, 1000, motion).size(), 2);
    const Rendered trail = blur(flame, motion);
    for (int x = 0; x < 64; ++x) EXPECT_EQ(trail.histogram.at(x, x < 32 ? 32 : 48, channel::count), 2000) << x;
}

TEST_P(MotionBlur, ModesKernelsAndSchedulesGiveTheSameBits) {
    for (const Flame& flame : {enlarged(busy(), 500, 400), hot_pixel(), translucent(hot_pixel())}) {
        const Motion motion = [&](double time) {
            Flame moved = flame;
            moved.first_layer().xforms[0].affine.c += time / 4;
            moved.first_layer().xforms[1].weight += time;
            moved.camera.rotate = 20 * time;
            return moved;
        };
        const Plans plans =
            plans_of(flame, on_gpu() ? (flame.camera.width > 64 ? 1'700'000'000 : 100'000'000) : 100'000, motion);
        const Rendered packed = accumulate_all(device(), plans, {Mode::packed, 0, Specialise::never});
        EXPECT_EQ(packed.statistics.iterations, plans[0]->pass_samples);
        for (const u64 walkers : {0, on_gpu() ? 20'000 : 100}) {
            const Rendered tiled = accumulate_all(device(), plans, {Mode::tiled, walkers, Specialise::always});
            EXPECT_EQ(tiled.statistics.lost, 0);
            EXPECT_TRUE(tiled.histogram == packed.histogram) << flame.camera.width << ", " << walkers;
        }
    }
}

} // namespace
} // namespace kiln::test
