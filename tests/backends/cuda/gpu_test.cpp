// What only the GPU back end does: specialised kernels, and the paths that smaller cards take.

#include "backends/cuda/kernel/rare_choice.hpp"
#include "backends/cuda/kernel_source.hpp"
#include "backends/cuda/rare_choice_table.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <thread>

namespace kiln::test {
namespace {

class Gpu : public testing::Test {
    void SetUp() override { SKIP_WITHOUT_GPU(); }
};

void expect_same_bits_from_both_kernels(Device& gpu, const std::shared_ptr<const SamplePlan>& plan, Mode mode) {
    const Rendered general = accumulate(gpu, plan, {Mode::packed, 0, Specialise::never});
    const Rendered specialised = accumulate(gpu, plan, {mode, 0, Specialise::always});
    EXPECT_FALSE(general.statistics.specialised);
    EXPECT_TRUE(specialised.statistics.specialised);
    EXPECT_GT(general.statistics.deposits, 0);
    EXPECT_TRUE(general.histogram == specialised.histogram) << name_of(mode);
}

TEST_F(Gpu, SpecialisedKernelsGiveTheGeneralOnesBits) {
    const auto gpu = cuda::open_gpu();
    for (const Mode mode : {Mode::atomic, Mode::packed, Mode::tiled})
        expect_same_bits_from_both_kernels(*gpu, plan_of(busy(), 9'000'000), mode);
    expect_same_bits_from_both_kernels(
        *gpu, plan_of(translucent(busy(R"(randomness="box-muller")")), 9'000'000, {.jitter = 1}), Mode::tiled);
    expect_same_bits_from_both_kernels(
        *gpu, plan_of(busy(R"(cam_pitch="0.4" cam_dof="0.2")"), 9'000'000, {}, Look::fractorium), Mode::tiled);
}

TEST_F(Gpu, EveryVariationGivesTheSameBitsInBothKernels) {
    const auto gpu = cuda::open_gpu();
    constexpr std::size_t per_flame = 16;
    const auto types =
        variation_types().first(std::ranges::count(variation_types(), true, &VariationType::in_general_kernel));
    std::vector<std::shared_ptr<const SamplePlan>> plans;
    for (std::size_t first = 0; first < types.size(); first += per_flame) {
        Flame flame = gasket(R"(new_linear="1" cam_pitch="0.3")");
        for (const VariationType& type : types.subspan(first, std::min(per_flame, types.size() - first))) {
            Xform& xform = flame.first_layer().xforms.emplace_back(
                Xform{.weight = 1, .affine = {0.8, 0.3, 0.2, -0.2, 0.7, -0.3}, .colour = 0.7});
            xform.variations = {{find_variation("linear"), Stage::regular, 0.3}, {&type, Stage(type.id % 3), 0.6}};
            for (const VariationParameter& parameter : type.parameters)
                xform.variations[1].parameters.push_back(parameter.default_value + 0.3);
        }
        plans.push_back(plan_of(flame, 1'000'000, {}, first / per_flame % 2 == 0 ? Look::flam3 : Look::fractorium));
        gpu->prepare(plans.back(), {Mode::tiled, 0, Specialise::always});
    }
    for (const auto& plan : plans) expect_same_bits_from_both_kernels(*gpu, plan, Mode::tiled);
}

TEST_F(Gpu, TablesTooLargeForSharedMemoryAreReadInPlace) {
    Flame flame = gasket();
    flame.first_layer().xforms[0].xaos = {0.5};
    for (int i = 0; i < 700; ++i) {
        flame.first_layer().xforms.push_back(flame.first_layer().xforms[i]);
        flame.first_layer().xforms.back().affine.c = i / 1400.0;
    }
    expect_same_bits_from_both_kernels(*cuda::open_gpu(), plan_of(flame, 2'000'000), Mode::tiled);
}

TEST_F(Gpu, AKernelThatArrivesMidwayChangesNoBit) {
    const auto gpu = cuda::open_gpu();
    const auto plan = plan_of(translucent(gasket()), 5'000'000);
    const auto builder = gpu->make_histogram_builder();
    builder->start(plan, {Mode::tiled, 0, Specialise::in_background});
    builder->advance(1'000'000);
    const Rendered whole = accumulate(*gpu, plan, {Mode::tiled, 0, Specialise::always});
    builder->advance(5'000'000);
    EXPECT_TRUE(builder->flush().specialised);
    EXPECT_TRUE(builder->histogram() == whole.histogram);
}

TEST_F(Gpu, SmallerCardsPathsGiveTheSameBits) {
    for (const Flame& flame : {enlarged(busy(), 1920, 1080), translucent(enlarged(busy(), 1280, 720))}) {
        const auto plan = plan_of(flame, 1'500'000'000);
        const Rendered whole = accumulate(*cuda::open_gpu(), plan, {Mode::packed});
        for (const cuda::Limits& limits :
             {cuda::Limits{65 << 10, 4ULL << 30, false}, {100 << 10, 4ULL << 30, false}, {.memory_bytes = 200 << 20}}) {
            const Rendered small = accumulate(*cuda::open_gpu(limits), plan, {Mode::tiled});
            EXPECT_EQ(small.statistics.mode, Mode::tiled);
            EXPECT_TRUE(small.histogram == whole.histogram) << limits.shared_bytes;
        }
    }
}

TEST_F(Gpu, ScalarAtomicsStandInForVectorOnes) {
    const auto plan = plan_of(busy(), 5'000'000);
    const auto gpu = cuda::open_gpu({.vector_atomics = false});
    EXPECT_TRUE(accumulate(*gpu, plan, {Mode::atomic}).histogram == accumulate(*gpu, plan).histogram);
}

TEST_F(Gpu, TooManyTilesFallBackOnPacked) {
    const auto plan = plan_of(enlarged(gasket(), 5000, 4000), 1'000'000);
    const Statistics statistics =
        accumulate(*cuda::open_gpu({.shared_bytes = 65 << 10}), plan, {Mode::tiled}).statistics;
    EXPECT_EQ(statistics.mode, Mode::packed);
    EXPECT_EQ(statistics.lost, 0);
}

TEST_F(Gpu, AHistogramThatDoesNotFitIsRefused) {
    const auto gpu = cuda::open_gpu({.memory_bytes = 4ULL << 30});
    EXPECT_THROW(accumulate(*gpu, plan_of(enlarged(gasket(), 16000, 9000), 1000)), Error);
}

TEST_F(Gpu, RenderersOnSeveralThreadsDoNotDisturbOneAnother) {
    const auto gpu = cuda::open_gpu();
    const auto plan = plan_of(enlarged(busy(), 640, 480), 200'000'000);
    Rendered tiled, packed;
    {
        const std::jthread first([&] { tiled = accumulate(*gpu, plan, {Mode::tiled}, 10'000'000); });
        const std::jthread second([&] { packed = accumulate(*gpu, plan, {Mode::packed}, 10'000'000); });
    }
    EXPECT_TRUE(tiled.histogram == packed.histogram);
}

/// One common xform, and five rare ones of different kinds. Xform i of 1 to 4 alone reaches column 8i + 4 of row 60;
/// the last always goes bad.
Flame gnarl() {
    return flame_of(R"(
        <xform weight="90" color="0" sinusoidal="0.2" coefs="3 1 -1 3 0 0" post="1 0 0 1 0.5 0.25"/>
        <xform weight="4" color="1" bubble="0.001" post="1 0 0 1 0.195 0.945"/>
        <xform weight="3" color="1" disc="0.001" post="1 0 0 1 0.32 0.945"/>
        <xform weight="2" color="1" blur="0.001" post="1 0 0 1 0.445 0.945"/>
        <xform weight="1" color="1" julia="0.001" post="1 0 0 1 0.57 0.945"/>
        <xform weight="1" color="1" linear="1" coefs="1e15 0 0 1e15 0 0"/>)");
}

TEST_F(Gpu, SharingRareChoicesKeepsEachXformsShareAndEverySchedulesBits) {
    const auto plan = plan_of(gnarl(), 400'000'000);
    ASSERT_TRUE(cuda::shares_rare_choices(*plan));
    const auto gpu = cuda::open_gpu();
    const Rendered whole = accumulate(*gpu, plan, {.specialise = Specialise::always});
    for (int xform = 1; xform <= 4; ++xform) {
        const double share = double(whole.histogram.at(8 * xform + 4, 60, channel::count)) / 4e8;
        EXPECT_NEAR(share, (5 - xform) / 100.0, 3e-4) << xform;
    }
    EXPECT_TRUE(accumulate(*gpu, plan, {Mode::packed, 5000, Specialise::never}, 70'000'000).histogram ==
                whole.histogram);

    Histogram parts = accumulate(*gpu, range_of(plan_of(gnarl(), 400'000'000), {0, 123'456'789})).histogram;
    const Histogram rest = accumulate(*gpu, range_of(plan_of(gnarl(), 400'000'000), {123'456'789})).histogram;
    std::ranges::transform(parts.totals, rest.totals, parts.totals.begin(), std::plus{});
    EXPECT_TRUE(parts == whole.histogram);
}

TEST(RareChoice, GivesEachXformItsShareAndLeavesOrbitsApartOtherwise) {
    const auto plan = plan_of(gnarl(), 1'000'000);
    const u32 bits = plan->structure.column_bits;
    const std::vector<u32> table = cuda::with_rare_choices(plan->time_samples[0].choices);
    const u32 rare = cuda::RareChoice::xforms(table.data(), bits);
    EXPECT_EQ(rare, 0b111110);

    constexpr int steps = 300'000;
    std::array<std::array<int, 6>, 2> taken{};
    std::array streams{plan->orbits.stream_of(0), plan->orbits.stream_of(1)};
    for (StepCounter counter; counter.step < steps; ++counter.step) {
        std::array<u32, 2> xforms{};
        for (const int orbit : {0, 1}) {
            const u32 own = choose_xform(table.data(), bits, 0, streams[orbit].next());
            xforms[orbit] = cuda::RareChoice(plan->orbits, orbit)(own, rare, table.data(), bits, counter);
            ASSERT_EQ(xforms[orbit] == 0, own == 0);
            ++taken[orbit][xforms[orbit]];
        }
        ASSERT_TRUE(xforms[0] == 0 || xforms[1] == 0 || xforms[0] == xforms[1]);
    }
    for (const auto& counts : taken) {
        for (std::size_t xform = 0; xform < counts.size(); ++xform) {
            const double expected = steps * gnarl().first_layer().xforms[xform].weight / 101;
            EXPECT_NEAR(counts[xform], expected, 5 * std::sqrt(expected)) << xform;
        }
    }
}

} // namespace
} // namespace kiln::test
