// The arithmetic that keeps accumulation exact and the GPU's work complete, checked without a GPU.

#include "accumulation/host/tile_planner.hpp"
#include "accumulation/packed.hpp"
#include "sampling/kernel/schedule.hpp"
#include "sampling/survey.hpp"
#include "support/flames.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <utility>

namespace kiln::test {
namespace {

/// From 1 to `most`, with small numbers as likely as large ones.
u32 any_size(std::mt19937_64& random, u32 most) {
    return u32(std::pow(most + 1.0, std::uniform_real_distribution(0.0, 1.0)(random)));
}

template <class Bin, class Word> void expect_exact_carries() {
    constexpr int fields = fields_in<Bin, Word>, words = words_in<Bin, Word>;
    constexpr u32 full = ~0U >> (32 - Bin::field_bits);
    std::mt19937_64 random(1);
    Word bin[words]{};
    u64 totals[Bin::channels]{}, sums[Bin::channels]{};
    const auto held = [&](int channel) { return u32(field_of<Bin>(bin[channel / fields], channel % fields)); };

    for (int add = 0; add < 50'000; ++add) {
        BinIncrement<Bin> increment{};
        for (int channel = 0; channel < Bin::channels; ++channel) {
            // A field filled to the brim passes its neighbour's carry on.
            const std::array<u32, 6> kinds{0, 1, full, full - held(channel), u32(random()) & 255, u32(random()) & full};
            sums[channel] += increment.of[channel] = kinds[random() % kinds.size()];
        }
        for (int index = 0; index < words; ++index) {
            const Word added = increment.template word<Word>(index);
            settle_carries<Bin>(carries_out<Bin>(bin[index], added), index, [&] { return totals; });
            bin[index] += added;
        }
        for (int channel = 0; channel < Bin::channels; ++channel)
            ASSERT_EQ(totals[channel] + held(channel), sums[channel]) << "channel " << channel << ", add " << add;
    }
}

TEST(PackedCarries, AreExactInPlainBinsOf32BitWords) { expect_exact_carries<PlainBin, u32>(); }
TEST(PackedCarries, AreExactInPlainBinsOf64BitWords) { expect_exact_carries<PlainBin, u64>(); }
TEST(PackedCarries, AreExactInWeightedBinsOf32BitWords) { expect_exact_carries<WeightedBin, u32>(); }
TEST(PackedCarries, AreExactInWeightedBinsOf64BitWords) { expect_exact_carries<WeightedBin, u64>(); }

/// Follows a schedule through its launches. Within one, slots keep no order, so none may touch what another does.
class Rehearsal {
public:
    explicit Rehearsal(const Schedule& schedule) : schedule_(schedule), steps_done_(schedule.groups) {}

    void launch(u64 begin, u64 end) {
        slot_of_group_.clear();
        slot_of_saved_.clear();
        for (u32 slot = 0; slot < schedule_.slots; ++slot)
            for (u64 time = begin; time < end;) {
                const Segment segment = schedule_.segment(slot, time, end);
                if (segment.steps == 0) break;
                time += segment.steps;
                ASSERT_LE(time, end);
                ASSERT_NO_FATAL_FAILURE(run(slot, segment));
            }
    }

    bool finished() const { return steps_done_ == std::vector<u32>(schedule_.groups, schedule_.group_steps); }

private:
    void run(u32 slot, const Segment& segment) {
        ASSERT_LT(segment.group, schedule_.groups);
        ASSERT_EQ(slot_of_group_.emplace(segment.group, slot).first->second, slot) << "both parts in one launch";
        ASSERT_EQ(segment.first_step, steps_done_[segment.group]);
        const bool resumes = segment.first_step > 0;
        const bool pauses = (steps_done_[segment.group] += segment.steps) < schedule_.group_steps;
        if (!resumes && !pauses) return;

        ASSERT_LT(segment.walker_slot, schedule_.walker_slots());
        ASSERT_EQ(slot_of_saved_.emplace(segment.walker_slot, slot).first->second, slot) << "two slots at one shelf";
        if (resumes) {
            const auto waiting = saved_.extract(segment.walker_slot);
            ASSERT_TRUE(waiting && waiting.mapped() == segment.group) << "the group is not on its shelf";
        }
        if (pauses) {
            ASSERT_TRUE(saved_.emplace(segment.walker_slot, segment.group).second) << "the shelf is taken";
        }
    }

    Schedule schedule_;
    std::vector<u32> steps_done_;
    std::map<u32, u64> saved_;
    std::map<u64, u32> slot_of_group_, slot_of_saved_;
};

TEST(Schedule, RunsEveryStepOnceAndInOrderHoweverItIsLaunched) {
    std::mt19937_64 random(2);
    for (int trial = 0; trial < 1000; ++trial) {
        const u32 groups = any_size(random, 500), steps = any_size(random, 20'000), max_slots = any_size(random, 132);
        SCOPED_TRACE(fmt::format("{} groups of {} steps in {} slots", groups, steps, max_slots));
        const Schedule schedule = Schedule::make(groups, steps, max_slots);
        ASSERT_LE(schedule.slots, max_slots);
        ASSERT_LE(schedule.span, std::max(divide_up(u64(groups) * steps, u64(max_slots)), steps + Schedule::min_gap));
        ASSERT_GE(schedule.longest_launch(), std::min(schedule.span, Schedule::min_gap));

        Rehearsal rehearsal(schedule);
        for (u64 time = 0; time < schedule.span;) {
            const u64 longest = schedule.longest_launch();
            const u64 end = std::min(time + (random() % 2 ? longest : any_size(random, u32(longest))), schedule.span);
            ASSERT_NO_FATAL_FAILURE(rehearsal.launch(std::exchange(time, end), end));
        }
        ASSERT_TRUE(rehearsal.finished());
    }
}

TEST(TileMap, DividesExactly) {
    constexpr u32 max_cells = (1U << 31) - 1;
    std::mt19937_64 random(3);
    for (int trial = 0; trial < 1000; ++trial) {
        const u32 cells = trial % 4 == 0 ? max_cells : any_size(random, max_cells);
        const u32 max_tile_cells = 1000 + any_size(random, 30'000);
        const Tiling tiling = make_tiling(cells, max_tile_cells, 100 + any_size(random, 4000), 0);
        const TileMap map = tiling.tiles;
        SCOPED_TRACE(fmt::format("{} cells in {} tiles", cells, map.tiles));
        ASSERT_LE(map.tile_cells, max_tile_cells);
        ASSERT_GE(u64(map.tiles) * map.tile_cells, cells);

        // A multiplier's error shows first just below the largest multiple of the divisor.
        const u32 multiple = (cells - 1) / map.tiles * map.tiles;
        for (const u32 cell : {0U, cells - 1, multiple, std::max(multiple, 1U) - 1, u32(random() % cells)}) {
            ASSERT_EQ(map.index_of(cell), cell / map.tiles);
            ASSERT_EQ(map.tile_of(cell), cell % map.tiles);
            ASSERT_EQ(map.cell_at(map.tile_of(cell), map.index_of(cell)), cell);
            ASSERT_LT(map.slot_of(cell), u64(cells) + map.tiles);
            if (!tiling.has_two_levels()) continue;
            const u32 in_group = tiling.groups.index_of(cell);
            ASSERT_EQ(tiling.within_group.index_of(in_group), map.index_of(cell));
            ASSERT_EQ(tiling.within_group.tile_of(in_group) * tiling.groups.tiles + tiling.groups.tile_of(cell),
                      map.tile_of(cell));
        }
    }
}

/// A picture's tiles and a batch for them: some tiles empty, most alike and a few hot.
struct RandomBatch {
    explicit RandomBatch(std::mt19937_64& random)
        : tiling(make_tiling(any_size(random, 8'000'000), 6000, 600, 0)), map(tiling.groups), demand(map.tiles),
          max_quads(map.tiles + any_size(random, 12'000)), max_steps(any_size(random, 256)) {
        const double usual = double(any_size(random, 1024)) / map.tiles;
        for (double& records : demand) records = random() % 200 == 0 ? 500 : usual * double(random() % 3);
        layout = plan_batch(demand, max_quads, max_steps);
    }

    Tiling tiling;
    TileMap map;
    std::vector<double> demand;
    u32 max_quads, max_steps;
    BatchLayout layout;
};

TEST(TilePlanner, LaysRunsEndToEndWithinTheRoom) {
    std::mt19937_64 random(4);
    for (int trial = 0; trial < 200; ++trial) {
        const auto [tiling, map, demand, max_quads, max_steps, layout] = RandomBatch(random);
        ASSERT_GE(layout.steps, 1);
        ASSERT_LE(layout.steps, max_steps);
        ASSERT_LE(layout.quads, max_quads);
        ASSERT_EQ(layout.runs.size(), map.tiles);
        u32 records = 0;
        for (u32 tile = 0; tile < map.tiles; ++tile) {
            const int places = layout.runs[tile].free_places();
            ASSERT_EQ(layout.runs[tile].byte_offset(), records * sizeof(u32));
            ASSERT_GT(places, 0);
            ASSERT_EQ(places % records_per_quad, 0);
            const double expected = std::min<double>(demand[tile] * layout.steps, RunCursor::longest_run);
            ASSERT_TRUE(layout.steps == 1 || places >= expected) << places << " places for " << expected;
            records += places;
        }
        ASSERT_LE(records, layout.quads * records_per_quad);
    }
}

TEST(TilePlanner, TasksCoverEveryRunOnce) {
    std::mt19937_64 random(5);
    for (int trial = 0; trial < 200; ++trial) {
        const RandomBatch batch(random);
        const u32 batches = any_size(random, 20'000);
        std::vector<TileTask> tasks = plan_tasks(batch.layout, batch.tiling, batches, any_size(random, 200));
        std::ranges::sort(tasks, {}, &TileTask::first_batch);
        std::vector<u32> covered(batch.map.tiles);
        for (const TileTask& task : tasks) {
            ASSERT_EQ(RunCursor::make(task.first_quad, task.quads).bits, batch.layout.runs.at(task.group).bits);
            ASSERT_EQ(task.first_batch, covered[task.group]);
            ASSERT_GT(task.batches, 0);
            covered[task.group] += task.batches;
        }
        ASSERT_EQ(covered, std::vector<u32>(batch.map.tiles, batches));
    }
}

TEST(Survey, FindsAHotPixel) {
    const Survey found = survey(plan_of(hot_pixel(), 1'000'000));
    EXPECT_EQ(found.in_frame, 1);
    ASSERT_FALSE(found.hot_cells.empty());
    EXPECT_EQ(found.hot_cells[0].cell, 20 * 64 + 20);
    EXPECT_NEAR(found.hot_cells[0].share, 0.5, 0.05);
}

TEST(Survey, FindsNoHotPixelInAnEvenSpreadAndCountsWhatMissesTheFrame) {
    const Flame square = flame_of(R"(<xform weight="1" square="2" post="1 0 0 1 0.5 0.5"/>)");
    const Survey found = survey(plan_of(enlarged(square, 1000, 1000), 1'000'000));
    EXPECT_NEAR(found.in_frame, 0.25, 0.04);
    EXPECT_TRUE(found.hot_cells.empty());
}

TEST(HotTile, ShortensTheBatchRatherThanItsRun) {
    std::vector<double> demand(83, 5);
    demand[7] = 400;
    const BatchLayout layout = plan_batch(demand, 14'000, 256);
    EXPECT_GE(layout.runs[7].free_places(), 400 * layout.steps);
    EXPECT_GT(layout.runs[7].free_places(), 0.9 * RunCursor::longest_run);
}

TEST(Plan, WarnsOfWhatThePictureWillNotShow) {
    const auto warnings = [](const Flame& flame, Look look = Look::flam3) {
        std::string all;
        const auto plan = plan_of(flame, 1000, {}, look);
        for (const Warning& warning : plan->warnings) all += warning.text();
        return all;
    };
    Flame flame = gasket();
    EXPECT_EQ(warnings(flame), "");
    flame.camera.scale = 1e8;
    EXPECT_EQ(warnings(flame), "");
    flame.camera.scale = 1e16;
    EXPECT_TRUE(warnings(flame).starts_with("test.flame:1: the zoom is too deep for double"));

    flame = gasket(R"(cam_pitch="0.5")");
    EXPECT_NE(warnings(flame).find("no 3D camera"), std::string::npos);
    EXPECT_EQ(warnings(flame, Look::apophysis), "");

    flame = gasket();
    flame.first_layer().palette[7].g = -0.1;
    EXPECT_NE(warnings(flame).find("negative palette"), std::string::npos);
}

} // namespace
} // namespace kiln::test
