// The parts of the GPU back end that need no GPU: generating and compiling kernels, their cache, and the strategy.

#include "backends/cuda/disk_cache.hpp"
#include "backends/cuda/kernel/arguments.hpp"
#include "backends/cuda/kernel_source.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/strategy.hpp"
#include "flame/look.hpp"
#include "render/examples.hpp"
#include "sampling/motion_blur.hpp"
#include "support/flames.hpp"
#include "support/folders.hpp"
#include "util/platform/files.hpp"
#include "variations/catalog.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <thread>

namespace kiln::test {
namespace {
namespace fs = std::filesystem;

std::string source_of(const PlanPart& part, Mode mode = Mode::tiled, std::size_t shared_bytes = 64 << 10) {
    return cuda::specialise(part, {.mode = mode, .block_shared_bytes = shared_bytes, .block_time_samples = 1}).text;
}

std::string source_of(const Flame& flame, Mode mode = Mode::tiled) {
    return source_of(plan_of(flame, 1'000'000, {}, look_of(flame)), mode);
}

void expect_compiles(const std::string& source, int architecture) {
    const std::string cubin = cuda::compile_kernel(source, architecture);
    EXPECT_TRUE(cubin.starts_with("\177ELF"));
    EXPECT_NE(cubin.find(cuda::specialised_kernel_name), std::string::npos);
}

class Nvrtc : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, Nvrtc, testing::Values(75, 90),
                         [](const auto& test) { return fmt::format("sm_{}", test.param); });

TEST_P(Nvrtc, CompilesEveryExample) {
    ASSERT_FALSE(example_flames().empty());
    for (const EmbeddedFile& file : example_flames()) {
        SCOPED_TRACE(file.name);
        expect_compiles(source_of(FlameFile::parse(file.content, std::string(file.name)).flame(0)), GetParam());
    }
}

TEST_P(Nvrtc, CompilesEveryModeWithBothBinFormats) {
    std::set<std::string> sources;
    for (const Mode mode : {Mode::atomic, Mode::racy, Mode::packed, Mode::tiled, Mode::discard})
        sources.insert({source_of(busy(), mode), source_of(translucent(busy()), mode)});
    EXPECT_EQ(sources.size(), 10);
    for (const std::string& source : sources) expect_compiles(source, GetParam());
}

TEST_P(Nvrtc, CompilesAMovingFlame) {
    Flame flame = translucent(busy());
    const Plans plans = all_plans(plan_blur_batch(flame, Look::flam3, {64, 64}, {}, [&](double) { return flame; }));
    ASSERT_EQ(plans[0]->time_samples.size(), 1000);
    for (const std::size_t shared_bytes : {0, 64 << 10})
        expect_compiles(source_of(plans[0], Mode::tiled, shared_bytes), GetParam());
}

TEST_P(Nvrtc, CompilesAKernelInDoublePrecision) {
    const std::string source = source_of(plan_of(busy(), 1000, {.precision = Precision::float64}));
    EXPECT_NE(source, source_of(busy()));
    expect_compiles(source, GetParam());
}

TEST_P(Nvrtc, CompilesAllThatOnlyRareVariationsNeed) {
    for (const Precision precision : {Precision::float32, Precision::float64})
        expect_compiles(source_of(plan_of(rare(), 1000, {.precision = precision}, Look::jwildfire)), GetParam());
}

TEST_P(Nvrtc, CompilesEveryFeatureOfTheJWildfireLook) {
    Flame modified = jwildfire_in_full();
    modified.sampling.post_blur = {};
    expect_compiles(source_of(jwildfire_basics()), GetParam());
    expect_compiles(source_of(plan_of(modified, 1000, {.pairing = Pairing::always}, Look::jwildfire)), GetParam());
    expect_compiles(source_of(plan_of(jwildfire_in_full(), 1000, {.precision = Precision::float64}, Look::jwildfire)),
                    GetParam());
    const Plans moving =
        all_plans(plan_blur_batch(modified, Look::jwildfire, {64, 64}, {}, [&](double) { return modified; }));
    expect_compiles(source_of(moving.at(0)), GetParam());
}

TEST(NvrtcDoubles, EveryCoreVariationTypeChecks) {
    Flame flame = gasket();
    for (const VariationType& type : variation_types()) {
        if (!type.in_general_kernel) continue;
        if (type.id % 8 == 0) flame.first_layer().xforms.push_back({.weight = 1});
        flame.first_layer().xforms.back().variations.push_back(
            {&type, Stage::regular, 1, default_parameters(type, Dialect::fractorium)});
    }
    flame.camera.view3d.pitch = 1;
    const auto plan = plan_of(flame, 1000, {.precision = Precision::float64}, Look::fractorium);
    // As a function that nothing calls, it is checked in full but not optimised, which would take a minute.
    std::string source = source_of(plan);
    const std::size_t head = source.find("extern \"C\""), body = source.find('{', head);
    source.replace(head, body - head, "static __device__ void unused(const IterateArguments& arguments) ");
    EXPECT_TRUE(cuda::compile_kernel(source, 90).starts_with("\177ELF"));
}

TEST(NvrtcFailure, GivesTheCompilersLog) {
    try {
        cuda::compile_kernel("int broken = no_such_name;", 90);
        FAIL() << "it compiled";
    } catch (const Error& error) {
        EXPECT_NE(std::string(error.what()).find("no_such_name"), std::string::npos) << error.what();
    }
}

constexpr int corpus_shards = 4;
class NvrtcCorpus : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, NvrtcCorpus, testing::Range(0, corpus_shards));

TEST_P(NvrtcCorpus, CompilesEveryFlame) {
    if (!shared_folder()) GTEST_SKIP() << "KILN_SHARED is not set";
    const fs::path corpus = *shared_folder() / "corpus";
    std::map<std::string, std::string> flame_of_source;
    std::istringstream index(read_file(corpus / "index.tsv", 1 << 20));
    std::string name, rest;
    std::getline(index, rest);
    while (std::getline(index, name, '\t') && std::getline(index, rest)) {
        if (name.starts_with("palettes/") || rest.ends_with("template without xforms")) continue;
        const FlameFile file = FlameFile::open(corpus / name);
        for (std::size_t i = 0; i < file.size(); ++i) {
            Flame flame = file.flame(i);
            flame.forget_unsupported();
            flame_of_source.emplace(source_of(flame), fmt::format("{}:{}", name, i));
        }
    }
    ASSERT_GE(flame_of_source.size(), corpus_shards);
    for (int place = 0; const auto& [source, flame] : flame_of_source) {
        SCOPED_TRACE(flame);
        if (place++ % corpus_shards == GetParam()) expect_compiles(source, 90);
    }
}

TEST(KernelSource, DoesNotDependOnAFlamesNumbers) {
    const Flame flame = translucent(busy());
    Flame edited = enlarged(flame, 300, 200);
    edited.camera.centre = {-3, 2};
    edited.camera.rotate = 40;
    edited.camera.zoom = 0.5;
    std::ranges::reverse(edited.first_layer().palette);
    const auto edit = [](Xform& xform) {
        xform.weight *= 1 + xform.colour;
        xform.colour = 1 - xform.colour;
        xform.colour_speed = 0.2;
        xform.affine.a += 0.25;
        xform.affine.f -= 1;
        if (xform.post != Affine<double>{}) xform.post.c += 0.125;
        for (double& factor : xform.xaos) factor *= 0.7;
        for (Variation& variation : xform.variations) {
            variation.weight *= -1.5;
            for (double& parameter : variation.parameters) parameter += 2;
        }
    };
    std::ranges::for_each(edited.first_layer().xforms, edit);
    edit(edited.first_layer().final_xforms.at(0));
    edited.first_layer().xforms[1].opacity = 0.3;
    EXPECT_EQ(source_of(edited), source_of(flame));

    edited.first_layer().xforms[0].variations.push_back({find_variation("swirl")});
    EXPECT_NE(source_of(edited), source_of(flame));
}

TEST(KernelSource, AllowsForHotCellsIfTheSurveyFindsOneOrTheViewerAsks) {
    const auto hot_cells_of = [](const Flame& flame, Specialise specialise) {
        const cuda::Hardware hardware{.processors = 8, .shared_per_block = 64 << 10};
        return cuda::choose_strategy(plan_of(flame, 1'000'000), {Mode::tiled, 0, specialise}, hardware).hot_cells;
    };
    Flame hot = gasket();
    hot.first_layer().xforms[0].affine = {0, 0, 0.3, 0, 0, 0.3};
    const Flame even = enlarged(gasket(), 1000, 1000);
    EXPECT_EQ(hot_cells_of(even, Specialise::always), cuda::HotCells::absent);
    EXPECT_EQ(hot_cells_of(hot, Specialise::always), cuda::HotCells::surveyed);
    EXPECT_EQ(hot_cells_of(even, Specialise::in_background), cuda::HotCells::surveyed);
}

TEST(KernelSource, IsCachedApartForEachArchitecture) {
    EXPECT_EQ(cuda::compile_identity("one", 90), cuda::compile_identity("one", 90));
    EXPECT_NE(cuda::compile_identity("one", 90), cuda::compile_identity("one", 75));
    EXPECT_NE(cuda::compile_identity("one", 90), cuda::compile_identity("two", 90));
}

class KernelCache : public testing::Test {
protected:
    std::vector<fs::path> files() const { return {fs::directory_iterator(scratch.path()), {}}; }

    ScratchFolder scratch;
    cuda::DiskCache cache{scratch.path(), 3500};
    const std::string cubin{"\177ELF\0\r\n\377 code", 13};
};

TEST_F(KernelCache, FindsWhatAnotherStoredInANewFolder) {
    const cuda::DiskCache writer(scratch / "new/folder"), reader(scratch / "new/folder");
    EXPECT_FALSE(reader.find("key"));
    writer.store("key", cubin);
    EXPECT_EQ(reader.find("key"), cubin);
    EXPECT_FALSE(reader.find("other key"));
}

TEST_F(KernelCache, ADamagedEntryIsAMissAndIsReplaced) {
    cache.store("key", cubin);
    const fs::path path = files().at(0);
    const std::string entry = read_file(path, 1 << 20);
    for (std::size_t byte = 0; byte < entry.size(); ++byte) {
        scratch.write(path.filename(), entry.substr(0, byte));
        EXPECT_FALSE(cache.find("key")) << "cut at " << byte;
        for (int bit = 0; bit < 8; ++bit) {
            std::string flipped = entry;
            flipped[byte] = char(flipped[byte] ^ 1 << bit);
            scratch.write(path.filename(), flipped);
            EXPECT_FALSE(cache.find("key")) << "flipped at " << byte;
        }
    }
    cache.store("key", cubin);
    EXPECT_EQ(cache.find("key"), cubin);
}

TEST_F(KernelCache, AForeignEntryIsAMiss) {
    cache.store("one", cubin);
    const fs::path path = files().at(0);
    fs::remove(path);
    cache.store("two", cubin);
    fs::rename(files().at(0), path);
    EXPECT_FALSE(cache.find("one"));

    fs::remove(path);
    fs::create_directory(path);
    cache.store("one", cubin);
    EXPECT_FALSE(cache.find("one"));
}

TEST_F(KernelCache, DoesNothingWithoutAFolderToWriteIn) {
    // Permissions would not stop root, but a file in the way does.
    for (const fs::path& folder : {scratch.write("file", "") / "kernels", fs::path()}) {
        const cuda::DiskCache unwritable(folder);
        unwritable.store("key", cubin);
        EXPECT_FALSE(unwritable.find("key"));
    }
}

TEST_F(KernelCache, ReadersSeeOnlyWholeEntriesWhileOthersWrite) {
    const cuda::DiskCache shared(scratch.path());
    constexpr std::size_t size = 100'000;
    shared.store("key", std::string(size, 'a'));
    std::vector<std::jthread> writers;
    for (const char letter : {'a', 'b', 'c', 'd'})
        writers.emplace_back([&shared, letter] {
            for (int i = 0; i < 20; ++i) {
                shared.store("key", std::string(size, letter));
                const auto found = shared.find("key");
                ASSERT_TRUE(found && *found == std::string(size, found->front()));
            }
        });
    writers.clear();
    EXPECT_EQ(files().size(), 1);
}

TEST_F(KernelCache, EvictsTheLeastRecentlyUsedAndOnlyItsOwn) {
    const std::string large(1000, 'x');
    const fs::path notes = scratch.write("notes.txt", std::string(5000, 'n'));
    for (const char* key : {"oldest", "unused", "newer"}) {
        cache.store(key, large);
        for (const fs::path& file : files())
            fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    }
    EXPECT_TRUE(cache.find("oldest"));
    cache.store("newest", large);
    EXPECT_FALSE(cache.find("unused"));
    for (const char* key : {"oldest", "newer", "newest"}) EXPECT_TRUE(cache.find(key)) << key;
    EXPECT_TRUE(fs::exists(notes));
}

class Card : public testing::TestWithParam<cuda::Hardware> {
protected:
    static cuda::Strategy strategy(const Flame& flame, u64 samples, const Accumulation& accumulation = {}) {
        return cuda::choose_strategy(plan_of(flame, samples), accumulation, GetParam());
    }
    static Flame full_hd(const Flame& flame) { return enlarged(flame, 1920, 1080); }
    static constexpr u64 many = 4'000'000'000;
};

cuda::Hardware card(int architecture, u32 processors, std::size_t kilobytes) {
    return {.architecture = architecture,
            .processors = processors,
            .shared_per_block = kilobytes << 10,
            .memory_bytes = 8ULL << 30};
}
INSTANTIATE_TEST_SUITE_P(, Card, testing::Values(card(75, 40, 64), card(86, 82, 99), card(90, 132, 227)),
                         [](const auto& test) { return fmt::format("{}KB", test.param.shared_per_block >> 10); });

TEST_P(Card, TilesOfAnyPictureFitItsSharedMemoryAndTheirRecords) {
    for (const int width : {1280, 1920, 3840, 7680, 15'360, 32'768})
        for (const Flame& flame : {gasket(), translucent(gasket())}) {
            SCOPED_TRACE(width);
            const std::size_t strip_rows = cuda::max_tiled_cells(*plan_of(flame, many), GetParam()) / width;
            EXPECT_GT(strip_rows, 8000);
            const Flame large = enlarged(flame, width, int(std::min<std::size_t>(width * 9 / 16, strip_rows)));
            const cuda::Strategy chosen = strategy(large, many, {Mode::tiled});
            const HistogramFormat format = plan_of(large, many)->format;
            EXPECT_EQ(chosen.mode, Mode::tiled);
            EXPECT_LE(chosen.block_shared_bytes, GetParam().shared_per_block);
            EXPECT_LE(cuda::sum_shared_bytes(chosen.tiling.tiles, format), GetParam().shared_per_block);
            EXPECT_GE(u64(chosen.tiling.tiles.tiles) * chosen.tiling.tiles.tile_cells, format.grid.cells());
            EXPECT_LT(chosen.tiling.groups.tile_cells, no_record >> chosen.tiling.index_shift);
        }
}

TEST_P(Card, AutoTilesOnlyWhereItPays) {
    EXPECT_EQ(strategy(full_hd(gasket()), many).mode, Mode::tiled);
    EXPECT_EQ(strategy(full_hd(gasket()), 100'000).mode, Mode::packed) << "fewer samples than cells";
    EXPECT_EQ(strategy(full_hd(flame_of(R"(<xform weight="1" square="20"/>)")), many).mode, Mode::packed)
        << "few samples land";
}

TEST_P(Card, DirectModesAreKeptAndShareTheSchedule) {
    const cuda::Strategy tiled = strategy(full_hd(busy()), many, {Mode::tiled});
    for (const Mode mode : {Mode::atomic, Mode::racy, Mode::packed, Mode::discard}) {
        const cuda::Strategy direct = strategy(full_hd(busy()), many, {mode});
        EXPECT_EQ(direct.mode, mode);
        EXPECT_EQ(direct.walkers(), tiled.walkers());
        EXPECT_EQ(direct.schedule.span, tiled.schedule.span);
    }
}

TEST_P(Card, LaunchesWholeWarpsThatCoverEveryOrbit) {
    for (const u64 samples : {1ULL, 1'000'000ULL, 123'456'789ULL, many})
        for (const u64 walkers : {0, 1, 5000}) {
            const cuda::Strategy chosen = strategy(gasket(), samples, {Mode::packed, walkers});
            EXPECT_EQ(chosen.block_threads % cuda::warp_size, 0);
            EXPECT_LE(chosen.block_threads, cuda::threads_per_processor);
            EXPECT_LE(chosen.schedule.slots, GetParam().processors);
            EXPECT_GE(chosen.schedule.groups * chosen.block_threads, plan_of(gasket(), samples)->orbits.count());
            EXPECT_TRUE(walkers == 0 || chosen.walkers() < walkers + chosen.block_threads);
        }
    EXPECT_EQ(strategy(gasket(), many).walkers(), GetParam().processors * cuda::threads_per_processor);
}

} // namespace
} // namespace kiln::test
