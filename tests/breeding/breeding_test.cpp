#include "backends/cpu/device.hpp"
#include "breeding/breeding.hpp"
#include "breeding/framing.hpp"
#include "breeding/metrics.hpp"
#include "breeding/structure.hpp"
#include "flame/io/write.hpp"
#include "image/decode.hpp"
#include "render/job.hpp"
#include "render/renderer.hpp"
#include "support/flames.hpp"
#include "support/folders.hpp"
#include "util/platform/files.hpp"
#include "util/platform/real_flam3.hpp"
#include "variations/catalog.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace kiln::breeding {
namespace {

const Options quickly{.tries = 3};

FlameMetrics metrics_of(const Flame& flame) { return {flame, Look::flam3, sample_points(flame, Look::flam3)}; }

std::set<std::string> variations_of(Flame flame) {
    for (const Xform& xform : flame.first_layer().final_xforms) flame.first_layer().xforms.push_back(xform);
    std::set<std::string> names;
    for (const Xform& xform : flame.first_layer().xforms)
        for (const Variation& variation : xform.variations) names.emplace(variation.type->name);
    return names;
}

bool is_all_flam3(const Flame& flame) {
    return std::ranges::all_of(variations_of(flame),
                               [](const std::string& name) { return find_variation(name)->flam3_number >= 0; });
}

void expect_reads_back(const Flame& flame) {
    const std::string xml = to_xml(flame);
    EXPECT_EQ(to_xml(FlameFile::parse(xml, "bred").flame(0)), xml);
}

Flame thumbnail_of(Flame flame) {
    resize(flame, {96, 54});
    flame.sampling.quality = 40;
    flame.sampling.supersample = 1;
    flame.filter.estimator_radius = 0;
    return flame;
}

/// The share of the pixels whose brightest channel is at least this.
double share_above(const Image& image, int level) {
    int count = 0;
    for (std::size_t at = 0; at < image.rgba.size(); at += 4)
        count += std::max({image.rgba[at], image.rgba[at + 1], image.rgba[at + 2]}) >= level;
    return double(count) / image.width / image.height;
}

Image rendered(const Flame& flame, u64 seed = 0) {
    return Renderer({Backend::cpu, 1}).render(flame, {.seed = seed})->image();
}

double mean_difference(const Image& a, const Image& b) {
    double sum = 0;
    for (std::size_t at = 0; at < a.rgba.size(); ++at) sum += std::abs(a.rgba[at] - b.rgba.at(at));
    return sum / double(a.rgba.size());
}

TEST(FlameMetrics, MeasuresKnownDimensions) {
    const Flame square = test::flame_of(R"(<xform weight="1" square="1" post="1 0 0 1 0.5 0.5"/>)");
    const Flame line = test::flame_of(R"(<xform weight="1" square="1" post="1 0 0 0 0.5 0.51"/>)");
    EXPECT_NEAR(metrics_of(square).dimension, 2, 0.03);
    EXPECT_NEAR(metrics_of(square).coverage, 1, 0.01);
    EXPECT_NEAR(metrics_of(line).dimension, 1, 0.03);
    EXPECT_NEAR(metrics_of(test::gasket()).dimension, -std::log2(0.25 + 0.09 + 0.04), 0.15);

    EXPECT_TRUE(is_presentable(metrics_of(test::gasket())));
    EXPECT_FALSE(is_presentable(metrics_of(square))) << "washed out";
    EXPECT_FALSE(is_presentable(metrics_of(line))) << "collapsed";
    EXPECT_FALSE(is_presentable(metrics_of(test::hot_pixel()))) << "collapsed";
    Flame away = test::gasket();
    away.camera.centre = {9, 9};
    EXPECT_FALSE(is_presentable(metrics_of(away))) << "empty";
}

TEST(FlameMetrics, LeavesOutWhatIsInvisible) {
    Flame flame = test::gasket();
    flame.first_layer().xforms[0].opacity = 0;
    EXPECT_NEAR(metrics_of(flame).in_frame, 0.5, 0.02);
}

TEST(Framing, FindsAFlameFarOutsideItsFrameAtAnyAngleAndZoom) {
    Flame flame = test::flame_of(R"(<xform weight="1" square="1" post="4 0 0 1 30 -20"/>)", R"(zoom="3")");
    flame.camera.width = 128;
    for (const auto& [degrees, units_high] : {std::pair(0.0, 2.0), std::pair(90.0, 4.0)}) {
        flame.camera.rotate = degrees;
        const Flame fitted = fit_to_frame(flame, Look::flam3);
        EXPECT_NEAR(fitted.camera.centre[0], 30, 0.02);
        EXPECT_NEAR(fitted.camera.centre[1], -20, 0.02);
        EXPECT_NEAR(fitted.camera.scale * 8 * units_high / fitted.camera.height, 0.91, 0.02) << "of the frame";
    }
}

TEST(Framing, RefusesNothingAndAPoint) {
    EXPECT_THROW(fit_to_frame(test::flame_of(R"(<xform weight="1" linear="0"/>)"), Look::flam3), Error);
    EXPECT_THROW(fit_to_frame(test::flame_of(R"(<xform weight="1" blur="1" opacity="0"/>)"), Look::flam3), Error);
}

TEST(RandomFlame, IsTheSameOnEveryMachine) {
    // A deliberate change to the recipes, the scores or the walker's random numbers changes these.
    const Offspring made = random_flame(2);
    EXPECT_EQ(made.action, "random elliptic splits");
    EXPECT_EQ(made.flame.camera.scale, 423.48);
    EXPECT_NEAR(mutate(made.flame, 1, Mutation::shape).flame.first_layer().xforms[0].affine.a, 1.42924, 1e-5);
}

TEST(RandomFlame, FillsItsFrameWithoutBurningOut) {
    for (u64 seed = 0; seed < 8; ++seed) {
        const Offspring made = random_flame(seed);
        SCOPED_TRACE(made.flame.info.name);
        EXPECT_TRUE(made.acceptable);
        const Image image = rendered(thumbnail_of(made.flame));
        EXPECT_GT(share_above(image, 30), 0.2);
        EXPECT_GT(share_above(image, 150), 0.01);
        EXPECT_LT(share_above(image, 250), 0.15);
    }
}

TEST(RandomFlame, GoesBeyondFlam3OnlyIfAsked) {
    std::set<std::string> patterns;
    int beyond = 0;
    for (u64 seed = 0; seed < 100; ++seed) {
        const Offspring made = random_flame(seed, {.tries = 1});
        patterns.insert(made.action);
        EXPECT_TRUE(is_all_flam3(made.flame)) << seed;
        expect_reads_back(made.flame);
        if (seed < 30) beyond += !is_all_flam3(random_flame(seed, {.plugins = true, .tries = 1}).flame);
    }
    EXPECT_GE(patterns.size(), 12U);
    EXPECT_GT(beyond, 0);
}

TEST(RandomFlame, KeepsToAnyPool) {
    for (const VariationType& type : variation_types()) {
        if (!type.in_general_kernel) continue;
        const Flame flame = random_flame(type.id, {.pool = {&type}, .symmetry = 1, .tries = 1}).flame;
        EXPECT_EQ(variations_of(flame), std::set{std::string(type.name)});
        expect_reads_back(flame);
    }
    EXPECT_FALSE(random_flame(0, {.pool = {find_variation("blur")}, .symmetry = 1, .tries = 2}).acceptable);
}

TEST(RandomFlame, HasTheSymmetryAskedFor) {
    for (u64 seed = 0; seed < 10; ++seed) {
        const Flame flame = random_flame(seed, {.symmetry = -5, .tries = 1}).flame;
        EXPECT_EQ(std::ranges::count_if(flame.first_layer().xforms, is_symmetry), 5);
        EXPECT_TRUE(flame.first_layer().final_xforms.empty());
    }
}

TEST(RandomFlame, LooksTheSameInFlam3) {
    const auto flam3 = find_real_flam3("flam3-render");
    if (!flam3) GTEST_SKIP() << "flam3-render is not installed";
    const test::ScratchFolder folder;
    std::vector<Flame> flames;
    for (u64 seed = 0; seed < 16; ++seed) flames.push_back(thumbnail_of(random_flame(seed, quickly).flame));
    folder.write("in.flame", to_xml(flames));
    const std::string command =
        fmt::format("cd '{}' && in=in.flame verbose=0 nthreads=1 bits=64 isaac_seed=1 '{}' 2>log",
                    folder.path().string(), flam3->string());
    ASSERT_EQ(std::system(command.c_str()), 0);
    EXPECT_EQ(read_file(folder / "log", 1 << 20), "");
    for (std::size_t index = 0; index < flames.size(); ++index) {
        const Image theirs = read_png(folder / fmt::format("{:05}.png", index));
        const Image ours = rendered(flames[index]);
        const double noise = mean_difference(ours, rendered(flames[index], 1));
        EXPECT_LT(mean_difference(ours, theirs), 1.3 * noise + 0.3) << flames[index].info.name;
    }
}

TEST(Mutate, EveryKindChangesOnlyTheGenomeAndRepeats) {
    Flame parent = fit_to_frame(test::busy(R"(name="busy" artist="A")"), Look::flam3);
    for (std::size_t kind = 0; kind < mutation_names.size(); ++kind) {
        SCOPED_TRACE(mutation_names[kind]);
        const Offspring child = mutate(parent, kind, Mutation(kind), usual_amount, quickly);
        EXPECT_NE(to_xml(child.flame), to_xml(parent));
        EXPECT_EQ(to_xml(child.flame), to_xml(mutate(parent, kind, Mutation(kind), usual_amount, quickly).flame));
        EXPECT_TRUE(child.action.starts_with("mutate "));
        EXPECT_TRUE(is_all_flam3(child.flame));
        EXPECT_EQ(child.flame.info.name, "busy");
        EXPECT_EQ(child.flame.info.other_attributes, parent.info.other_attributes);
        expect_reads_back(child.flame);
    }
}

TEST(Mutate, VariesWhatWasChosen) {
    const Flame parent = random_flame(1, quickly).flame;
    for (const Mutation what : {Mutation::shape, Mutation::variations, Mutation::weights, Mutation::colours}) {
        const Flame child = mutate(parent, 7, what, 0.5, quickly).flame;
        const auto differs = [&](auto member) {
            return !std::ranges::equal(child.first_layer().xforms, parent.first_layer().xforms, {}, member, member);
        };
        EXPECT_EQ(differs(&Xform::affine), what == Mutation::shape);
        EXPECT_EQ(differs(&Xform::variations), what == Mutation::variations);
        EXPECT_EQ(differs(&Xform::weight), what == Mutation::weights);
        EXPECT_EQ(child.first_layer().palette != parent.first_layer().palette, what == Mutation::colours);
    }
}

TEST(Mutate, GoesFurtherWithTheAmount) {
    const Flame parent = test::gasket();
    const auto distance = [&](double amount) {
        double sum = 0;
        for (u64 seed = 0; seed < 6; ++seed)
            sum += difference(metrics_of(mutate(parent, seed, Mutation::shape, amount).flame), metrics_of(parent));
        return sum;
    };
    EXPECT_LT(distance(0.01), distance(0.5) / 2);
}

TEST(Mutate, KeepsACameraThatStillFitsAndADeepZoom) {
    Flame zoomed = test::gasket();
    zoomed.camera.centre = {0.001, 0.001};
    zoomed.camera.scale *= 1000;
    for (const Flame& parent : {test::gasket(), zoomed}) {
        const Offspring child = mutate(parent, 0, Mutation::weights, 0.05);
        EXPECT_TRUE(child.acceptable);
        EXPECT_EQ(child.flame.camera.centre, parent.camera.centre);
        EXPECT_EQ(child.flame.camera.scale, parent.camera.scale);
    }
}

TEST(Mutate, CopesWithParentsThatDrawNothing) {
    for (const char* xform : {R"(<xform weight="1"/>)", R"(<xform weight="1" blur="1" opacity="0"/>)",
                              R"(<xform weight="1e-9" linear="1e9" color_speed="-5"/><xform weight="0"/>)"}) {
        const Flame parent = test::flame_of(xform);
        for (std::size_t kind = 0; kind < mutation_names.size(); ++kind)
            expect_reads_back(mutate(parent, 0, Mutation(kind), 1, {.tries = 1}).flame);
        for (std::size_t kind = 0; kind < crossing_names.size(); ++kind)
            expect_reads_back(cross(parent, parent, 0, Crossing(kind), {.tries = 1}).flame);
    }
    EXPECT_THROW(mutate(Flame{}, 0), InputError);
    EXPECT_THROW(cross(test::gasket(), Flame{}, 0), InputError);
}

TEST(Cross, UnionKeepsEachParentsXaosAmongItsOwnXforms) {
    Flame first = test::gasket(), second = test::gasket();
    first.first_layer().xforms[0].xaos = {2, 3, 4, 0, 0};
    second.first_layer().xforms[1].xaos = {5, 6};
    const Offspring child = cross(first, second, 0, Crossing::unite, quickly);
    EXPECT_EQ(child.action, "cross union");
    ASSERT_EQ(child.flame.first_layer().xforms.size(), 6U);
    EXPECT_EQ(child.flame.first_layer().xforms[0].xaos, (std::vector<double>{2, 3, 4}));
    EXPECT_EQ(child.flame.first_layer().xforms[4].xaos, (std::vector<double>{1, 1, 1, 5, 6}));
}

TEST(Cross, BothParentsContribute) {
    Flame second = test::gasket();
    for (Xform& xform : second.first_layer().xforms) xform.variations = {{find_variation("eyefish")}};
    for (std::size_t kind = 0; kind < crossing_names.size(); ++kind) {
        for (u64 seed = 0; seed < 4; ++seed) {
            const Flame child = cross(test::gasket(), second, seed, Crossing(kind), quickly).flame;
            EXPECT_EQ(variations_of(child), (std::set<std::string>{"eyefish", "linear"})) << crossing_names[kind];
            EXPECT_GT(metrics_of(child).in_frame, 0.7);
            expect_reads_back(child);
        }
    }
}

TEST(Cross, AChildLacksWhatTheXformsThatItTookLack) {
    Flame odd = test::gasket();
    for (Xform& xform : odd.first_layer().xforms) xform.other_attributes = {{"no_such_thing", "1"}};
    odd = Flame::parse(odd.xml());
    for (std::size_t kind = 0; kind < crossing_names.size(); ++kind) {
        const auto needs = cross(test::gasket(), odd, 0, Crossing(kind), quickly).flame.unsupported();
        ASSERT_EQ(needs.size(), 1U) << crossing_names[kind];
        EXPECT_EQ(needs[0].name, "no_such_thing");
    }
}

} // namespace
} // namespace kiln::breeding
