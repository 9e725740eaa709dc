#include "lab/experiments/experiments.hpp"

#include <algorithm>
#include <map>

namespace kiln::lab {
namespace {

struct WarpPattern {
    const char* name;
    u32 (*word_of)(u32 lane);
};

constexpr std::size_t four_groups = 6;
constexpr std::array<WarpPattern, 9> patterns{{
    {"aligned: x", [](u32 x) { return x; }},
    {"off by a word: x + 1", [](u32 x) { return x + 1; }},
    {"off by a sector: x + 8", [](u32 x) { return x + 8; }},
    {"every other word: 2x", [](u32 x) { return 2 * x; }},
    {"a sector each: 8x", [](u32 x) { return 8 * x; }},
    {"a line each: 32x", [](u32 x) { return 32 * x; }},
    {"(x/8)²·32 + x%8", [](u32 x) { return (x / 8) * (x / 8) * 32 + x % 8; }},
    {"two lanes a word: x/2", [](u32 x) { return x / 2; }},
    {"one address", [](u32) { return 0U; }},
}};

/// The metrics to read from CUPTI. The first six are the columns of the measured tables.
const std::vector<const char*> sector_metrics{"l1tex__t_requests_pipe_lsu_mem_global_op_red.sum",
                                              "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum",
                                              "lts__t_requests_srcunit_tex_op_red.sum",
                                              "lts__t_sectors_srcunit_tex_op_red.sum",
                                              "lts__t_requests_op_red.sum",
                                              "lts__t_sectors_op_red.sum",
                                              "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
                                              "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
                                              "lts__cycles_elapsed.sum",
                                              "lts__cycles_elapsed.avg",
                                              "lts__cycles_elapsed.avg.per_second"};
enum Metric : std::size_t {
    all_l2_requests = 4,
    all_l2_sectors,
    stores,
    store_sectors,
    l2_clocks,
    slice_clocks,
    l2_hertz
};
constexpr std::size_t predicted_metrics = 4;
constexpr LaunchConfig one_warp{1, warp_lanes}, many_warps{128, 256};
constexpr u32 warp_count = many_warps.blocks * many_warps.threads / warp_lanes;

std::vector<Column> counter_columns() {
    return {{"L1", "requests"}, {"L1", "sectors"}, {"L2, from L1", "requests"}, {"L2, from L1", "sectors"}};
}

const Table& predict(Context& context) {
    Table& table = context.table({"predicted", "Predicted from the addresses: an L2 request for each 128-byte line",
                                  "lane x adds at word", Chart::none, counter_columns()});
    for (Column& column : table.columns) column.is_prediction = true;
    for (const WarpPattern& pattern : patterns) {
        // Lanes that share a word are not merged: they take turns, and each turn is counted anew.
        std::array<std::vector<u32>, warp_lanes> turns;
        std::map<u32, u32> lanes_on_word;
        for (u32 lane = 0; lane < warp_lanes; ++lane) {
            const u32 word = pattern.word_of(lane);
            turns.at(lanes_on_word[word]++).push_back(word * sizeof(u32));
        }
        double sectors = 0, lines = 0;
        for (const std::vector<u32>& offsets : turns) {
            sectors += pieces_touched(offsets, sector_bytes);
            lines += pieces_touched(offsets, line_bytes);
        }
        table.rows.push_back({pattern.name, {{1}, {sectors}, {lines}, {sectors}}});
    }
    return table;
}

const Table& tabulate(Context& context, Table heading, std::span<const std::vector<double>> counts, u32 warps) {
    Table& table = context.table(std::move(heading));
    table.row_heading = "lane x adds at word";
    table.columns = counter_columns();
    table.columns.insert(table.columns.end(), {{"L2, in all", "requests"}, {"L2, in all", "sectors"}});
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        Row& row = table.rows.emplace_back(Row{patterns[i].name});
        for (std::size_t metric = 0; metric < table.columns.size(); ++metric)
            row.figures.push_back({counts[i][metric] / warps});
    }
    return table;
}

std::string counts_text(const Table& table) {
    const auto count = [&](std::size_t column) { return number_text(table.at(four_groups, column)); };
    return fmt::format("{} L1 request of {} sectors and {} L2 requests of {} sectors in all", count(0), count(1),
                       count(2), count(3));
}

} // namespace

u32 pieces_touched(std::vector<u32> offsets, u32 piece_bytes) {
    for (u32& offset : offsets) offset /= piece_bytes;
    std::ranges::sort(offsets);
    return u32(std::unique(offsets.begin(), offsets.end()) - offsets.begin());
}

void run_sectors(Context& context) {
    const Table& predicted = predict(context);
    const Memory words = context.allocate(sizeof(u32) * warp_count * WarpKernel::region_words);
    const Memory stored = context.allocate(many_warps.all_threads() * line_bytes);
    std::vector<Launch> launches;
    for (const LaunchConfig& config : {one_warp, many_warps})
        for (const WarpPattern& pattern : patterns) {
            WarpKernel kernel{words.as<u32>(), {}};
            for (u32 lane = 0; lane < warp_lanes; ++lane) kernel.word_of_lane[lane] = pattern.word_of(lane);
            launches.push_back({kernel, config});
        }
    const std::vector<StorePattern> store_kinds = store_patterns(stored, many_warps);
    for (const StorePattern& pattern : store_kinds) launches.push_back({pattern.kernel, many_warps});

    // This first run also loads the kernels, which must not happen under the profiler.
    context.clear(words);
    context.clear(stored);
    context.runner.run(launches);
    check_sum("the warps' adds", context.sum(words, Element::uint32), patterns.size() * (warp_count + 1) * warp_lanes);
    context.report_progress(0.1);

    std::vector<std::vector<double>> counts;
    try {
        counts = context.runner.profile(launches, sector_metrics);
    } catch (const Error& error) {
        context.result.notes.push_back(fmt::format("The hardware counters could not be read: {}.", error.what()));
        context.result.finding = fmt::format("Nothing was measured; the prediction for {} is {}.",
                                             patterns[four_groups].name, counts_text(predicted));
        return;
    }
    const Table& alone = tabulate(context, {"one-warp", "Measured: one warp"}, counts, 1);
    const Table& mean =
        tabulate(context,
                 {"many-warps",
                  fmt::format("Measured: the mean of {} warps, each in a region of its own", number_text(warp_count))},
                 std::span(counts).subspan(patterns.size()), warp_count);
    Table& store_table = context.table({"stores",
                                        "Measured: the stores of the += patterns in `races`",
                                        "+= pattern",
                                        Chart::none,
                                        {{"sectors a store", ""}}});
    for (std::size_t i = 0; i < store_kinds.size(); ++i) {
        const std::vector<double>& count = counts[2 * patterns.size() + i];
        store_table.rows.push_back({store_kinds[i].name, {{count[store_sectors] / count[stores]}}});
    }
    context.result.notes.push_back(fmt::format("The counters come from {:.0f} L2 slices, clocked at {:.2f} GHz.",
                                               counts.back()[l2_clocks] / counts.back()[slice_clocks],
                                               counts.back()[l2_hertz] / 1e9));

    std::size_t matches = 0;
    for (std::size_t row = 0; row < patterns.size(); ++row) {
        bool is_equal = true;
        for (std::size_t column = 0; column < predicted_metrics; ++column)
            is_equal &= alone.at(row, column) == predicted.at(row, column);
        matches += is_equal;
    }
    context.result.finding =
        fmt::format("One warp adding at {} makes {}; {} of {} patterns count as predicted, and over "
                    "many warps L2 counts an aligned "
                    "add's sectors {} times.",
                    patterns[four_groups].name, counts_text(alone), matches, patterns.size(),
                    number_text(mean.at(0, all_l2_sectors) / mean.at(0, 1)));
}

} // namespace kiln::lab
