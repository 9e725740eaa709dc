// What is particular to the CPU: its vector kernels against the reference, and its threads, tiles and memory.

#include "backends/cpu/device.hpp"
#include "backends/cpu/schedule.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "flame/io/read.hpp"
#include "util/error.hpp"
#include "util/platform/memory_limits.hpp"
#include "util/platform/pages.hpp"
#include "variations/catalog.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <random>

namespace kiln::cpu {
namespace {

using Plan = std::shared_ptr<const SamplePlan>;

/// Shows the plane from -2 to 2.
Flame flame_of(const std::string& xforms, int side, double samples, const std::string& attributes = "") {
    const std::string text =
        fmt::format(R"(<flame size="{0} {0}" scale="{1}" {2}>{3}<color index="0" rgb="0 0 0"/></flame>)", side,
                    side / 4.0, attributes, xforms);
    Flame flame = FlameFile::parse(text, "test").flame(0);
    EXPECT_TRUE(flame.unsupported().empty()) << text;
    flame.sampling.quality = samples / side / side;
    for (int i = 0; i < 256; ++i) flame.first_layer().palette[i] = {i / 255.0, 1 - i / 300.0, 0.9, 1};
    return flame;
}

Plan plan_of(const Flame& flame, Look look = Look::flam3, const SampleOptions& sampling = {}) {
    return std::make_shared<SamplePlan>(flame, look, Grid{flame.camera.width, flame.camera.height}, sampling);
}

struct Result {
    Statistics statistics;
    Histogram histogram;
};

Result render(Device& device, const Plan& plan, const Accumulation& accumulation = {}, u64 slice = max_iterations) {
    const auto builder = device.make_histogram_builder();
    builder->start(plan, accumulation);
    Statistics statistics;
    while (builder->progress() < 1) {
        builder->advance(slice);
        statistics = builder->flush();
    }
    EXPECT_EQ(statistics.iterations, plan->orbits.samples);
    return {statistics, builder->histogram()};
}

/// The share of the channel that is in other cells in `found`, or missing, or extra.
double misplaced(const Histogram& expected, const Histogram& found, int channel) {
    double sum = 1, difference = 0;
    for (std::size_t i = channel; i < expected.totals.size(); i += expected.format.channels) {
        sum += double(expected.totals[i] + found.totals[i]);
        difference += std::abs(double(expected.totals[i]) - double(found.totals[i]));
    }
    return difference / sum;
}

const std::string gasket = R"(<xform weight="3" color="0" linear="1" coefs="0.5 0 0 0.5 -1.1 0.9"/>
                              <xform weight="2" color="1" linear="1" coefs="0.4 0.2 -0.2 0.4 0.9 0.8"/>)";
const std::string corner = R"(<xform weight="1" color="0.4" linear="1" coefs="0.5 0 0 0.5 0.1 -0.9" )";
const std::string cloud = R"(<xform weight="1" color="0.7" blur="2" coefs="1 0 0 1 0 0" )";
const std::string spot = R"(<xform weight="1" color="0.2" linear="1" coefs="0 0 0 0 0.3 0.3"/>)";

class EverySet : public testing::TestWithParam<InstructionSet> {
protected:
    /// Both run the same streams, so on a flame that forgets its rounding errors nearly every sample is the same.
    static void expect_the_reference(const Plan& plan, double tolerance) {
        const auto device = open_cpu(1, GetParam());
        const Histogram expected = render(*open_reference(1), plan).histogram, found = render(*device, plan).histogram;
        for (int channel = 0; channel < expected.format.channels; ++channel)
            EXPECT_LT(misplaced(expected, found, channel), tolerance) << "channel " << channel;
        EXPECT_TRUE(found == render(*device, plan, {.walkers = 3}).histogram) << "a lane depends on its neighbours";
    }
};

TEST_P(EverySet, RunsEveryVariationAsTheReferenceDoes) {
    std::mt19937 random(1);
    for (const VariationType& type : variation_types()) {
        // The stamps iterate chaotic maps, in which the rounding of a float grows until it shows.
        if (type.has(trait::sets_rgb)) continue;
        for (const bool defaults : {true, false}) {
            // The others run the reference's own code lane by lane, so other values would test nothing more.
            if (!defaults && !type.in_general_kernel) continue;
            SCOPED_TRACE(std::string(type.name) + (defaults ? " with its defaults" : " with other values"));
            // Only the final xform runs the variation, so that its rounding errors do not grow.
            Flame flame =
                flame_of(cloud + R"(/><finalxform linear="0.3" coefs="0.9 0.3 -0.2 0.8 0.13 0.21"/>)", 96, 3000);
            flame.sampling.orbit_length = 10;
            flame.sampling.warm_up = 0;
            std::vector<double> values = default_parameters(type, Dialect::flam3);
            if (!defaults)
                for (double& value : values) value += 0.2 + double(random() % 1000) / 777;
            const Stage stage = type.plain_stage();
            flame.first_layer().final_xforms.resize(1);
            flame.first_layer().final_xforms[0].variations.push_back({&type, stage, 0.7, values});
            expect_the_reference(plan_of(flame), 0.01);
        }
    }
}

TEST_P(EverySet, TakesEveryKindOfStepAsTheReferenceDoes) {
    struct Case {
        std::string name, xforms, attributes;
        Look look = Look::flam3;
        SampleOptions sampling;
        int orbit_length = 50;
    };
    const std::string three = gasket + corner + "/>";
    const std::string wild = R"(<xform weight="9" color="0.5" linear="1" coefs="2e10 0 0 1e10 0 0" chaos="1 0 2 1"/>)";
    const std::string fading =
        R"(<finalxform color="1" color_speed="0.3" julia="1" coefs="1 0 0 1 0.1 0" opacity="0.6"/>)";
    const std::string undefined = R"(<finalxform exp="1" coefs="200 0 0 1 0 0" post="1 0 0 1 0.1 0.1" opacity="0.9"/>)";
    const std::string crop = R"(post_smartcrop="1" post_smartcrop_cropmode="2" )";
    const std::string jwildfire = R"(version="JWildfire" )";
    const std::string overflowing =
        R"(<xform weight="0.01" linear="1e200" coefs="1e200 0 0 1 0 0" post="1e200 0 0 1 0 0" chaos="1 2 1 1"/>)";
    const std::string tilted = R"(yzCoefs="0.9 0.3 -0.2 0.5 0 0.4" zxPost="0.9 0.1 0.2 0.8 0.1 0"/>)";
    const std::string camera =
        jwildfire + R"(preserve_z="1" cam_pitch="0.7" cam_roll="0.3" cam_persp="0.2" cam_dof="0.5" )";
    const std::string coloured =
        corner + R"(color_type="DISTANCE"/>)" + corner + R"(color_type="CYCLIC" symmetry="0.3"/>)" + corner +
        R"(color_type="NONE"/><finalxform linear="1" color_type="TARGET" targetcolor="0.2 0.9 0.4"/>)";
    std::string many;
    for (int i = 0; i < 40; ++i)
        many += fmt::format(
            R"(<xform weight="{}" color="{}" linear="1" coefs="0.3 0 0 0.3 {} {}" opacity="{}" chaos="0 {}"/>)",
            1 + i % 3, i / 40.0, i % 7 * 0.41 - 1.2, i % 5 * 0.53 - 1.1, i / 39.0, i);
    const std::vector<Case> cases{
        {"plain", three},
        {"Box-Muller", three + R"(<xform weight="1" gaussian_blur="1" coefs="1 0 0 1 0 0"/>)",
         R"(randomness="box-muller")"},
        {"post affine", gasket + corner + R"(sinusoidal="0.3" post="0.8 0.1 0 0.7 0.2 0"/>)"},
        {"xaos", gasket + corner + R"(chaos="0 3 0.5"/>)"},
        {"many xforms", many},
        {"invisible xform", gasket + corner + R"(opacity="0"/>)"},
        {"faint xform", gasket + corner + R"(opacity="0.7"/>)"},
        {"bad points", three + wild},
        {"only bad points", R"(<xform weight="1" color="1" linear="1" coefs="1 0 0 1 1e11 0"/>)"},
        {"final xform", three + fading},
        {"final xform after an invisible one", gasket + corner + R"(opacity="0"/>)" + fading},
        {"bad final xform", three + undefined},
        {"jitter and load", three + fading, "", Look::flam3, {.seed = 5, .jitter = 1.5, .box_muller_rounds = 2}},
        {"colour wrap", three + R"(<finalxform color="-1" color_speed="0.5" linear="1" coefs="1 0 0 1 0 0"/>)", "",
         Look::fractorium},
        {"depth", gasket + corner + R"(zcone="0.5"/>)",
         R"(new_linear="1" cam_pitch="0.7" cam_yaw="0.3" cam_perspective="0.2" cam_dof="0.5")", Look::apophysis},
        {"memory", gasket + cloud + crop + "/>", "", Look::apophysis},
        {"memory of a final xform",
         three + R"(<finalxform linear="1" coefs="1 0 0 1 0 0" opacity="0.8" )" + crop + "/>"},
        {"two final xforms", three + fading + R"(<finalxform linear="0.8" coefs="1 0.2 0 1 0 0"/>)", jwildfire},
        {"antialiasing and chances", gasket + corner + R"(opacity="0.7"/>)", jwildfire, Look::jwildfire},
        {"periodic tests", three + overflowing, jwildfire, Look::jwildfire, {}, 2500},
        {"space camera", gasket + corner + tilted, camera + R"(cam_zpos="1" cam_zdimish="1")", Look::jwildfire},
        {"focus", gasket + corner + tilted, camera + R"(new_dof="1" cam_dof_fade="0.5")", Look::jwildfire},
        {"colour types", three + coloured, jwildfire, Look::jwildfire},
        {"modifiers", gasket + corner + R"(mod_gamma="0.3" mod_contrast="0.5" mod_saturation="-0.4" mod_hue="0.2"/>)",
         jwildfire, Look::jwildfire},
        {"a variation's RGB", three + R"(<xform weight="1" dc_mandbrot="2"/>)", jwildfire, Look::jwildfire},
        {"post symmetry and blur", three, jwildfire + R"(post_symmetry_type="X_AXIS" post_blur_radius="1")",
         Look::jwildfire},
    };
    for (const Case& each : cases) {
        SCOPED_TRACE(each.name);
        Flame flame = flame_of(each.xforms, 128, 30011, each.attributes);
        flame.sampling.orbit_length = each.orbit_length;
        flame.sampling.warm_up = 3;
        for (SampleOptions sampling = each.sampling; const Pairing pairing : {Pairing::never, Pairing::always}) {
            sampling.pairing = pairing;
            const Plan plan = plan_of(flame, each.look, sampling);
            EXPECT_GT(render(*open_reference(1), plan).statistics.held(), 5000U);
            expect_the_reference(plan, 0.002);
        }
    }
}

TEST_P(EverySet, LeavesTheCallersArithmeticAsItWas) {
    render(*open_cpu(1, GetParam()), plan_of(flame_of(gasket, 16, 100)));
    const volatile float smallest = std::numeric_limits<float>::min();
    EXPECT_GT(smallest / 4, 0);
}

INSTANTIATE_TEST_SUITE_P(Cpu, EverySet, testing::ValuesIn(instruction_sets()), [](const auto& set) {
    std::string name(set.param.name);
    std::erase(name, '-');
    return name;
});

TEST(CpuKernels, Avx512GivesTheBitsOfAvx2) {
    const std::vector<InstructionSet> sets = instruction_sets();
    if (sets.size() < 3) GTEST_SKIP() << "this processor has no AVX-512";
    const std::string chaotic = R"(julian="1" julian_power="3" spherical="0.5" swirl="0.3" exponential="0.1"/>)";
    const Plan plan = plan_of(flame_of(gasket + corner + chaotic, 128, 1e6));
    EXPECT_TRUE(render(*open_cpu(2, sets[0]), plan).histogram == render(*open_cpu(2, sets[1]), plan).histogram);
}

TEST(CpuModes, TiledGivesPackedsTotalsHoweverItIsRun) {
    // Half of the samples hit one cell, so fields carry, queues fill and threads take copies of its tile.
    for (const char* opacity : {"/>", R"(opacity="0.5"/>)"}) {
        Flame flame = flame_of(spot + cloud + opacity, 300, 1234567);
        flame.sampling.orbit_length = 700;
        const Plan plan = plan_of(flame);
        const Result packed = render(*open_cpu(1), plan, {Mode::packed});
        EXPECT_EQ(packed.statistics.held(), plan->orbits.samples);
        for (const int threads : {1, 2, 7})
            for (const Mode mode : {Mode::packed, Mode::tiled})
                for (const u64 slice : {u64(200001), max_iterations})
                    EXPECT_TRUE(render(*open_cpu(threads), plan, {mode}, slice).histogram == packed.histogram)
                        << name_of(mode) << ", " << threads << " threads, slices of " << slice << ", " << opacity;
    }
}

TEST(CpuModes, FloatBinsCountPastTwoToTheTwentyFour) {
    const Plan plan = plan_of(flame_of(spot, 8, 0x1p24 + 1e6));
    for (const Mode mode : {Mode::racy, Mode::atomic})
        EXPECT_EQ(render(*open_cpu(1), plan, {mode}).statistics.held(), plan->orbits.samples) << name_of(mode);
}

TEST(CpuHistogramBuilder, StartsAfreshInMemoryThatItHasUsed) {
    const auto device = open_cpu(2);
    const auto builder = device->make_histogram_builder();
    const Plan small = plan_of(flame_of(gasket, 150, 1e5));
    builder->start(plan_of(flame_of(cloud + "/>", 300, 1e6)), {});
    builder->advance(500000);
    builder->start(small, {});
    builder->advance(max_iterations);
    builder->flush();
    EXPECT_TRUE(builder->histogram() == render(*device, small).histogram);
}

TEST(CpuOrbitRanges, HoldEveryOrbitOnceAndGiveEveryThreadWork) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 300; ++trial) {
        const Orbits orbits{0, 1 + random() % (1U << (1 + trial % 28)), u32(1 + random() % 2000), 0};
        const int threads = 1 + trial % 17;
        const u64 max_walkers = trial % 3 == 0 ? 1 + random() % 3000 : 0;
        const std::vector<OrbitRange> ranges = make_orbit_ranges(orbits, threads, max_walkers);
        u64 next = 0, samples = 0, walkers = 0;
        for (const OrbitRange& range : ranges) {
            walkers += range.width;
            for (u64 step = 0; step < range.steps(); step += range.orbit_steps()) {
                ASSERT_EQ(range.first_at(step), next);
                ASSERT_LE(range.count_at(step), batch_capacity);
                next += range.count_at(step);
                samples += u64(range.count_at(step)) * range.length;
            }
        }
        EXPECT_EQ(samples, orbits.samples);
        if (max_walkers == 0)
            EXPECT_GE(ranges.size(), std::min<u64>(threads, orbits.count()));
        else
            EXPECT_LE(walkers, max_walkers + ranges.size());
    }
}

TEST(CpuTeam, RunsMoreThreadsAtOnceThanThereAreCores) {
    ThreadPool pool(usable_cores() + 5);
    std::latch all_running(pool.size());
    std::vector<int> calls(pool.size());
    pool.run([&](int worker) {
        all_running.arrive_and_wait();
        ++calls[worker];
    });
    EXPECT_EQ(calls, std::vector(usable_cores() + 5, 1));
}

TEST(CpuTeam, PassesOnAWorkersErrorAndGoesOn) {
    ThreadPool pool(3);
    const auto fail = [](int worker) {
        if (worker == 2) throw make_error("broken");
    };
    EXPECT_THROW(pool.run(fail), Error);
    EXPECT_NO_THROW(pool.run([](int) {}));
}

TEST(CpuPages, RefuseWhatTheSystemWouldGrantButDoesNotHave) {
    Pages pages;
    try {
        pages.reserve(available_memory() + (std::size_t(1) << 30), "the picture");
        FAIL();
    } catch (const Error& error) {
        EXPECT_TRUE(std::string(error.what()).starts_with("the picture does not fit in memory: it needs"))
            << error.what();
    }
}

} // namespace
} // namespace kiln::cpu
