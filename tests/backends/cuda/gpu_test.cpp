// What only the GPU back end does: specialised kernels, and the paths that smaller cards take.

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

TEST_F(Gpu, BothKernelsGiveTheSameBitsInTheJWildfireLook) {
    const auto gpu = cuda::open_gpu();
    for (const Pairing pairing : {Pairing::never, Pairing::always})
        expect_same_bits_from_both_kernels(
            *gpu, plan_of(jwildfire_basics(), 9'000'000, {.pairing = pairing}, Look::jwildfire), Mode::tiled);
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

TEST_F(Gpu, XformsOfInterleavedShapesTakeTheirOwnBranches) {
    const auto gpu = cuda::open_gpu();
    constexpr std::array names{"swirl", "spherical", "bubble", "sinusoidal", "horseshoe"};
    for (const std::size_t count : {12, 40}) {
        Flame flame = gasket();
        for (std::size_t xform = 0; xform < count; ++xform)
            flame.first_layer().xforms.push_back(
                {.weight = 1,
                 .affine = {0.6, 0.1, double(xform) / 50, -0.2, 0.5, 0.3},
                 .variations = {{find_variation(names[xform % names.size()]), Stage::regular, 1}}});
        expect_same_bits_from_both_kernels(*gpu, plan_of(flame, 2'000'000, {.pairing = Pairing::always}), Mode::tiled);
    }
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

TEST_F(Gpu, SortingInTwoLevelsGivesTheSameBits) {
    const auto gpu = cuda::open_gpu({.shared_bytes = 64 << 10});
    for (const Flame& flame :
         {enlarged(busy(), 5000, 4000), translucent(enlarged(busy(), 3000, 2000)), enlarged(hot_pixel(), 4000, 4001)}) {
        const auto plan = plan_of(flame, 400'000'000);
        const Rendered tiled = accumulate(*gpu, plan, {Mode::tiled, 0, Specialise::always});
        EXPECT_EQ(tiled.statistics.mode, Mode::tiled);
        EXPECT_EQ(tiled.statistics.lost, 0);
        EXPECT_TRUE(tiled.histogram == accumulate(*gpu, plan, {Mode::packed}).histogram) << flame.camera.width;
    }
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

} // namespace
} // namespace kiln::test
