// The experiments' kernels are shared with the CPU, so here they run on a small imaginary GPU.

#include "backends/cuda/gpu.hpp"
#include "lab/experiments/experiments.hpp"
#include "lab/lab.hpp"
#include "render/devices.hpp"

#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>

namespace kiln::lab {
namespace {

/// Runs kernels on one core, and gives them the times that a test chooses.
class SmallGpu : public KernelRunner {
public:
    std::function<double(const Launch&)> seconds_of = [](const Launch&) { return 1.0; };
    std::function<void(Launch&)> tamper = [](Launch&) {};
    bool grants_compression = true;
    std::vector<std::vector<double>> counts;

    SmallGpu() {
        hardware = {.is_gpu = true,
                    .architecture = 90,
                    .processors = 1,
                    .threads_per_processor = 512,
                    .shared_bytes = 4096,
                    .l2_bytes = 1 << 16,
                    .memory_bytes = 1 << 22,
                    .clock_hertz = 1e9};
    }

    std::shared_ptr<void> allocate_compressible(std::size_t bytes) override {
        return grants_compression ? std::make_shared<Quad[]>(bytes / sizeof(Quad)) : nullptr;
    }

    double run(const std::vector<Launch>& launches) override {
        double seconds = 0;
        for (Launch launch : launches) {
            seconds += seconds_of(launch);
            // The arithmetic changes no sum, and would take a CPU too long.
            if (auto* kernel = std::get_if<RoundsKernel>(&launch.kernel)) kernel->rounds = 0;
            tamper(launch);
            core_->run({launch});
        }
        return seconds;
    }

    std::vector<std::vector<double>> profile(const std::vector<Launch>& launches,
                                             const std::vector<const char*>& metrics) override {
        if (counts.empty()) throw make_error("ask for permission");
        counts.resize(launches.size(), std::vector<double>(metrics.size(), 1));
        return counts;
    }

private:
    std::unique_ptr<KernelRunner> core_ = make_cpu_runner("", 1);
};

const Table& table_of(const Result& result, std::string_view key) {
    const auto table = std::ranges::find(result.tables, key, &Table::key);
    if (table == result.tables.end()) throw make_error("there is no table {}", key);
    return *table;
}

const Experiment& experiment_named(std::string_view name) {
    return *std::ranges::find(experiments(), name, &Experiment::name);
}

testing::AssertionResult says(const std::string& text, const std::string& part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << text;
}

class OnSmallGpu : public testing::Test {
protected:
    Result run(void (*experiment)(Context&)) {
        Result result;
        Context context(gpu, *cpu_, result, {.min_runs = 1, .max_runs = 1});
        experiment(context);
        EXPECT_FALSE(result.finding.empty());
        for (const Table& table : result.tables)
            for (const Row& row : table.rows) EXPECT_EQ(row.figures.size(), table.columns.size()) << table.key;
        return result;
    }

    /// The experiment must notice when a kernel does less than it was asked to.
    template <class Faulty> void expect_caught(void (*experiment)(Context&), void (*break_kernel)(Faulty&)) {
        gpu.tamper = [=](Launch& launch) {
            if (auto* kernel = std::get_if<Faulty>(&launch.kernel)) break_kernel(*kernel);
        };
        EXPECT_THROW(run(experiment), Error);
    }

    SmallGpu gpu;

private:
    std::unique_ptr<Device> cpu_ = open_device({Backend::cpu}).device;
};

TEST_F(OnSmallGpu, RoundsFitsTheSlopesThatItMeets) {
    gpu.seconds_of = [](const Launch& launch) {
        const auto* kernel = std::get_if<RoundsKernel>(&launch.kernel);
        return !kernel                                  ? 1
               : kernel->add == RoundsKernel::Add::racy ? 1e-3 + 5e-3 * kernel->rounds
                                                        : 4e-3 + 3e-3 * kernel->rounds;
    };
    const Result result = run(run_rounds);
    EXPECT_NEAR(table_of(result, "slopes").at(0, 0), 5000, 1e-6);
    EXPECT_NEAR(table_of(result, "slopes").at(0, 1), 3000, 1e-6);
    EXPECT_TRUE(says(result.finding, "4 against 1 ms at 0 rounds"));
    expect_caught<RoundsKernel>(run_rounds, [](RoundsKernel& kernel) { kernel.add = RoundsKernel::Add::none; });
}

TEST(Rounds, BlocksOverlapFromTheFifthAndMeetInStepAfter1024) {
    EXPECT_EQ(overlap_of(4).max_writers, 1U);
    EXPECT_EQ(overlap_of(4).shared_words, 0);
    // The fifth starts at row 3792 of 4096, and wraps 208 rows into the first's 512.
    EXPECT_DOUBLE_EQ(overlap_of(5).shared_words, 208.0 / (5 * 512 - 208));
    EXPECT_EQ(overlap_of(1024).blocks_in_step, 0U);
    EXPECT_EQ(overlap_of(1056).blocks_in_step, 64U);
}

TEST_F(OnSmallGpu, PairsFindsWhereFixedPointOverflows) {
    const Result result = run(run_pairs);
    // Fractions average a half, and the fields hold sums below 256 and 65,536.
    EXPECT_TRUE(says(result.finding, "16-bit fields overflow by 1,024 adds and 32-bit fields by 262,144 adds"));
    EXPECT_LT(table_of(result, "error").last(3), 1e-4) << "the packed bin keeps its carries";
    for (const Row& row : table_of(result, "returned").rows)
        EXPECT_EQ(row.figures[0].value + row.figures[1].value, 0) << "one core cannot mix " << row.label;
    expect_caught<PairsKernel>(
        run_pairs, [](PairsKernel& kernel) { kernel.steps -= kernel.method == PairsKernel::Method::fixed32; });
}

TEST_F(OnSmallGpu, L2DividesThePlateauByTheRateOfOneAddress) {
    gpu.seconds_of = [](const Launch& launch) {
        const auto* kernel = std::get_if<ScatterKernel>(&launch.kernel);
        if (!kernel) return 1.0;
        const double adds = double(launch.config.all_threads()) / warp_lanes * kernel->lanes * kernel->steps;
        return adds / 1000 / std::min(kernel->bins, 48U);
    };
    EXPECT_NEAR(table_of(run(run_l2), "types").at(0, 4), 48, 1e-9);
    expect_caught<ScatterKernel>(
        run_l2, [](ScatterKernel& kernel) { kernel.steps -= kernel.operation == Operation::add_double; });
}

TEST_F(OnSmallGpu, PaddingReportsTheGainThatItMeets) {
    gpu.seconds_of = [](const Launch& launch) {
        const auto* kernel = std::get_if<ScatterKernel>(&launch.kernel);
        return kernel && kernel->spacing == 128 && kernel->bins == 16 ? 0.25 : 1;
    };
    EXPECT_TRUE(says(run(run_padding).finding, "shared counters by at best 4 (with 16) and at worst 1"));
    expect_caught<LockKernel>(run_padding, [](LockKernel& kernel) { kernel.counters.words[0] += 1; });
}

TEST_F(OnSmallGpu, MergeFindsTheCrossoverThatItMeets) {
    gpu.seconds_of = [](const Launch& launch) {
        const auto* kernel = std::get_if<HistogramKernel>(&launch.kernel);
        return !kernel ? 1 : kernel->storing_blocks == 0 ? double(kernel->bins) * launch.config.blocks / 1000 : 2;
    };
    const Result result = run(run_merge);
    const Table& points = table_of(result, "crossover-points");
    EXPECT_TRUE(std::isnan(points.at(0, 0)));
    EXPECT_EQ(points.at(2, 0), 16);
    EXPECT_EQ(points.at(3, 0), 4);
    expect_caught<ReduceKernel>(run_merge, [](ReduceKernel& kernel) { --kernel.partial_count; });
}

TEST_F(OnSmallGpu, CompressibleSaysSoWhenNoneIsGranted) {
    EXPECT_EQ(table_of(run(run_compressible), "adds").rows.size(), 6U);
    expect_caught<ScatterKernel>(run_compressible, [](ScatterKernel& kernel) { --kernel.steps; });
    gpu.grants_compression = false;
    const Result result = run(run_compressible);
    EXPECT_EQ(result.status, Status::skipped);
    EXPECT_TRUE(result.tables.empty());
}

TEST_F(OnSmallGpu, SectorsGivesOnlyThePredictionWithoutCounters) {
    const Result result = run(run_sectors);
    ASSERT_EQ(result.tables.size(), 1U);
    const std::vector<std::pair<double, double>> sectors_and_lines{{4, 1},   {5, 2}, {4, 2}, {8, 2},  {32, 8},
                                                                   {32, 32}, {4, 4}, {4, 2}, {32, 32}};
    for (std::size_t row = 0; row < sectors_and_lines.size(); ++row)
        EXPECT_EQ(std::pair(result.tables[0].at(row, 1), result.tables[0].at(row, 2)), sectors_and_lines[row]);
    EXPECT_TRUE(says(result.finding, "Nothing was measured"));
    EXPECT_TRUE(says(result.notes.at(0), "ask for permission"));
}

TEST_F(OnSmallGpu, SectorsCountsThePatternsThatMatch) {
    // The aligned pattern; every other launch counts 1 of everything, which is right for none.
    gpu.counts = {{1, 4, 1, 4, 1, 4, 0, 0, 0, 0, 0}};
    EXPECT_TRUE(says(run(run_sectors).finding, "1 of 9 patterns"));
}

TEST_F(OnSmallGpu, RacersThatTakeTurnsLeaveASumAndNoTear) {
    const Result result = run([](Context& context) { context.result.finding = race_tagged_values(context); });
    for (const Row& row : table_of(result, "survivors").rows) EXPECT_EQ(row.figures[2].value, 100) << row.label;
    EXPECT_TRUE(result.finding.starts_with("0 of 196,608 contested words held garbage, and 0 of")) << result.finding;
}

TEST_F(OnSmallGpu, GarbageAndTearsAreSeen) {
    gpu.tamper = [](Launch& launch) {
        if (auto* kernel = std::get_if<TagRaceKernel>(&launch.kernel)) kernel->words[0] = 1 << 8;
        if (auto* kernel = std::get_if<TearKernel>(&launch.kernel))
            std::fill_n(kernel->slots, kernel->slot_count, Quad{{0x01010102, 0x01010101, 0x01010101, 0x01010101}});
    };
    const Result result = run([](Context& context) { context.result.finding = race_tagged_values(context); });
    for (const Row& row : table_of(result, "survivors").rows) EXPECT_EQ(row.figures[3].value, 8) << row.label;
    for (const Row& row : table_of(result, "tearing").rows) EXPECT_GT(row.figures[2].value, 0) << row.label;
}

TEST(CollisionModel, MatchesASimulatedCell) {
    // Updates arrive at random, and each stores one window after it loads.
    for (const double rivals : {0.1, 1.0, 5.0}) {
        Random<double> random{make_stream(scramble(1))};
        std::deque<std::pair<double, int>> stores;
        constexpr int updates = 200'000;
        int cell = 0;
        double now = 0;
        for (int update = 0; update < updates; ++update) {
            now -= std::log(1 - random.uniform()) / rivals;
            for (; !stores.empty() && stores.front().first <= now; stores.pop_front()) cell = stores.front().second;
            stores.emplace_back(now + 1, cell + 1);
        }
        EXPECT_NEAR(1 - double(cell) / updates, predicted_loss(rivals), 0.005);
    }
}

TEST(Lab, OnACpuRunsRacesAndInventsNothingElse) {
    const auto device = open_device({Backend::cpu}).device;
    Lab lab(*device);
    for (const Experiment& experiment : experiments()) {
        const Result result = lab.run(experiment);
        if (experiment.name != "races") {
            EXPECT_EQ(result.status, Status::skipped);
            EXPECT_TRUE(says(result.finding, "needs a GPU"));
            EXPECT_TRUE(result.tables.empty());
            continue;
        }
        ASSERT_EQ(result.status, Status::done) << result.finding;
        for (const char* key : {"walk-threads", "flame-threads"})
            for (const Figure& lost : table_of(result, key).rows.at(0).figures)
                EXPECT_EQ(lost.value, 0) << "one thread has nobody to race";
        EXPECT_EQ(table_of(result, "survivors").at(0, 3), 0);
        EXPECT_EQ(table_of(result, "tearing").at(1, 2), 0);
    }
}

TEST(Lab, ReportsAStopAndAFailureInTheResult) {
    const auto device = open_device({Backend::cpu}).device;
    Lab lab(*device);
    std::stop_source stop;
    const Result stopped = lab.run(experiment_named("races"), stop.get_token(), [&](double) { stop.request_stop(); });
    EXPECT_EQ(stopped.status, Status::cancelled);

    const Result failed = lab.run({"broken", "", false, [](Context& context) {
                                       context.table({.columns = {{"a"}, {"b"}}}).add(1, {{2}});
                                       check_sum("it", 3, 4);
                                   }});
    EXPECT_EQ(failed.status, Status::failed);
    EXPECT_EQ(failed.finding, "it should have summed to 4, but holds 3");
    EXPECT_EQ(failed.tables.at(0).rows.at(0).figures.size(), 2U);
}

TEST(Lab, OnAGpuEveryExperimentPassesItsChecks) {
    if (const std::string reason = cuda::why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
    // Freed memory is overwritten, so that the profiler cannot get away with reading any.
    mallopt(M_PERTURB, 0xa5);
    const auto device = open_device({Backend::cuda}).device;
    Lab lab(*device);
    for (const Experiment& experiment : experiments()) {
        const Result result = lab.run(experiment);
        EXPECT_NE(result.status, Status::failed) << result.name << ": " << result.finding;
    }
}

} // namespace
} // namespace kiln::lab
