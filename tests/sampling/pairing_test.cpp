// Which flames get paired orbits.

#include "backends/cpu/device.hpp"
#include "sampling/pairing.hpp"
#include "support/flames.hpp"

#include <gtest/gtest.h>

namespace kiln::test {
namespace {

/// Fills the frame evenly with side * side xforms. The more there are, the fewer steps decide a point's pixel.
Flame tiling(int side, int pixels) {
    std::string xforms;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            xforms += fmt::format(R"(<xform weight="1" linear="1" coefs="{0} 0 0 {0} {1} {2}"/>)", 1.0 / side,
                                  double(column) / side, double(row) / side);
    return enlarged(flame_of(xforms), pixels, pixels);
}

bool is_paired(const Flame& flame, u64 samples = 1'000'000, u64 seed = 0) {
    return plan_of(flame, samples, {.seed = seed})->structure.is_paired;
}

TEST(Pairing, IsChosenWhateverTheSeedAndQuality) {
    for (const Flame& flame : {tiling(2, 2048), enlarged(busy(), 800, 600)}) {
        EXPECT_TRUE(is_paired(flame));
        EXPECT_TRUE(is_paired(flame, 10, 7));
    }
}

TEST(Pairing, IsRefusedWhereItWouldShow) {
    EXPECT_FALSE(is_paired(tiling(8, 512))) << "lanes would land together";
    EXPECT_FALSE(is_paired(tiling(2, 200))) << "the picture is small";
    Flame flame = tiling(2, 2048);
    flame.sampling.orbit_length = 100;
    EXPECT_FALSE(is_paired(flame)) << "orbits are short";

    flame = tiling(2, 2048);
    for (int xform = 0; xform < 4; ++xform)
        flame.first_layer().xforms[xform].xaos =
            xform < 2 ? std::vector<double>{1, 1, 0, 0} : std::vector<double>{0, 0, 1, 1};
    EXPECT_FALSE(is_paired(flame)) << "a whole group would fall into one of two flames, and stay there";
}

TEST(Pairing, IsChosenThoughLanesMeetOnAFewBrightPixels) {
    // One step in 20 shows every lane at the same point, where noise cannot be seen.
    Flame flame = tiling(2, 2048);
    const Flame spot = flame_of(R"(<xform weight="0.2" linear="1" coefs="0 0 0 0 0.3 0.3"/>
                                   <xform weight="1" blur="1" opacity="0" coefs="1 0 0 1 0 0"/>)");
    std::vector<Xform>& xforms = flame.first_layer().xforms;
    xforms.insert(xforms.end(), spot.first_layer().xforms.begin(), spot.first_layer().xforms.end());
    for (Xform& xform : xforms) xform.xaos = {1, 1, 1, 1, 1, 0};
    xforms[4].xaos = {0, 0, 0, 0, 0, 1};
    EXPECT_LT(added_variance(*plan_of(flame, 1000, {.pairing = Pairing::never})), 0.01);
    EXPECT_TRUE(is_paired(flame));
}

TEST(Pairing, TheTrialForeseesTheNoise) {
    const auto cpu = cpu::open_cpu(2);
    for (const auto& [side, pixels] : {std::pair{2, 1024}, {3, 729}, {5, 625}, {8, 512}}) {
        const Flame flame = tiling(side, pixels);
        const Histogram histogram = accumulate(*cpu, plan_of(flame, 2'000'000, {.pairing = Pairing::always})).histogram;
        const double cells = pixels * pixels, mean = 2e6 / cells;
        double variance = 0;
        for (std::size_t at = channel::count; at < histogram.totals.size(); at += PlainBin::channels)
            variance += std::pow(double(histogram.totals[at]) - mean, 2) / cells;
        const double added = variance / mean - 1;
        EXPECT_NEAR(added_variance(*plan_of(flame, 1000, {.pairing = Pairing::never})), added, 0.04 + 0.3 * added)
            << side;
    }
}

} // namespace
} // namespace kiln::test
