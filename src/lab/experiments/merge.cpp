#include "lab/experiments/experiments.hpp"

#include <algorithm>
#include <map>

namespace kiln::lab {
namespace {

enum Way : std::size_t { direct, warp_aggregated, shared_then_atomic, two_pass, mix };
constexpr std::array way_names{"direct", "warp-aggregated", "shared, then atomic", "two-pass", "half of each"};

class MergeRunner {
public:
    MergeRunner(Trial& trial, u32 max_bins, u32 max_blocks)
        : trial_(trial), samples_(trial.card.threads() * 64), histogram_(trial.allocate(max_bins * sizeof(u32))),
          partials_(trial.allocate(sizeof(u32) * max_bins * max_blocks)) {
        trial.result.settings.push_back({"samples", double(samples_)});
    }

    Figure microseconds(Way way, u32 bins, u32 blocks, u32 block_size) {
        using Method = HistogramJob::Method;
        const Method method = way == direct            ? Method::direct
                              : way == warp_aggregated ? Method::warp_aggregated
                                                       : Method::shared;
        const u32 storing = way == two_pass ? blocks : way == mix ? blocks / 2 : 0;
        const Memory histogram = histogram_.first(bins * sizeof(u32));
        std::vector<Launch> launches{
            {HistogramJob{method, bins, samples_, histogram.as<u32>(), partials_.as<u32>(), storing},
             {blocks, block_size, method == Method::shared ? histogram.bytes : 0}}};
        if (storing != 0)
            launches.push_back(
                {ReduceJob{bins, storing, partials_.as<u32>(), histogram.as<u32>()},
                 {divide_up(bins, warp_lanes), ReduceJob::block_size, ReduceJob::block_size * sizeof(u32)}});
        const Figure seconds = trial_.time([&] {
            trial_.clear(histogram);
            return trial_.bench.run(launches);
        });
        if (trial_.read<u32>(histogram) != expected(bins))
            throw make_error("{} gave the wrong histogram of {} bins with {} blocks of {}", way_names[way], bins,
                             blocks, block_size);
        return scaled(seconds, 1e6);
    }

    std::vector<Figure> every_way(u32 bins, u32 blocks, u32 block_size) {
        std::vector<Figure> times;
        for (const Way way : {direct, warp_aggregated, shared_then_atomic, two_pass, mix})
            times.push_back(microseconds(way, bins, blocks, block_size));
        return times;
    }

private:
    const std::vector<u32>& expected(u32 bins) {
        const auto [entry, is_new] = expected_.try_emplace(bins, bins, 0U);
        if (is_new)
            for (u32 sample = 0; sample < samples_; ++sample) ++entry->second[HistogramJob::bin_of(sample, bins)];
        return entry->second;
    }

    Trial& trial_;
    u32 samples_;
    Memory histogram_, partials_;
    std::map<u32, std::vector<u32>> expected_;
};

Table& add_timing_table(Trial& trial, std::string key, std::string title, std::string row_heading) {
    Table& table = trial.table({std::move(key), std::move(title), std::move(row_heading), Chart::log_log_lines});
    for (const char* name : way_names) table.columns.push_back({name, "µs"});
    return table;
}

/// By more than the runs' spread, and by enough to matter.
bool two_pass_wins(const Figure& relative_time) {
    return relative_time.value + std::max(std::fmax(relative_time.spread, 0), 0.02) < 1;
}

} // namespace

void run_merge(Trial& trial) {
    constexpr u32 usual_block_size = 256;
    const Card& card = trial.card;
    std::vector<u32> bin_counts{16, 64, 256, 1024, 4096, 16384, 32768}, block_counts;
    for (u32 each = 1; each <= 64; each *= 2) block_counts.push_back(each * card.processors);
    std::erase_if(bin_counts, [&](u32 bins) {
        return bins * sizeof(u32) > card.shared_bytes ||
               bins * sizeof(u32) * block_counts.back() > trial.memory_limit();
    });
    const u32 usual_bins = std::min(bin_counts.back(), 4096U), usual_blocks = trial.full_launch().blocks;
    MergeRunner runner(trial, bin_counts.back(), block_counts.back());

    Table& by_bins = add_timing_table(
        trial, "bins",
        fmt::format("By bins, with {} blocks of {} threads", number_text(usual_blocks), usual_block_size), "bins");
    for (const u32 bins : bin_counts) by_bins.add(bins, runner.every_way(bins, usual_blocks, usual_block_size));
    trial.reach(0.3);
    Table& by_blocks = add_timing_table(
        trial, "blocks",
        fmt::format("By blocks of {} threads, with {} bins", usual_block_size, number_text(usual_bins)), "blocks");
    for (const u32 blocks : block_counts) by_blocks.add(blocks, runner.every_way(usual_bins, blocks, usual_block_size));
    trial.reach(0.55);
    Table& by_size = add_timing_table(
        trial, "block-size",
        fmt::format("By block size, with {} threads and {} bins", number_text(card.threads()), number_text(usual_bins)),
        "threads in a block");
    for (u32 size = 64; size <= std::min(card.threads_per_processor, 1024U); size *= 2)
        by_size.add(size, runner.every_way(usual_bins, card.threads() / size, size));
    trial.reach(0.8);

    Table& grid = trial.table(
        {"crossover", "Two-pass time over atomic-merge time: below 1, two passes win", "blocks", Chart::log_x_lines});
    for (const u32 bins : bin_counts)
        grid.columns.push_back({fmt::format("{} bins", number_text(bins)), "two-pass / atomic"});
    std::vector<Figure> first_wins(bin_counts.size());
    double least = INFINITY, most = 0;
    int wins = 0;
    for (const u32 blocks : block_counts) {
        std::vector<Figure> ratios;
        for (const u32 bins : bin_counts) {
            const Figure relative = ratio(runner.microseconds(two_pass, bins, blocks, usual_block_size),
                                          runner.microseconds(shared_then_atomic, bins, blocks, usual_block_size));
            if (two_pass_wins(relative)) {
                ++wins;
                if (Figure& first = first_wins[ratios.size()]; !first.exists()) first = {double(blocks)};
            }
            least = std::min(least, relative.value);
            most = std::max(most, relative.value);
            ratios.push_back(relative);
        }
        grid.add(blocks, ratios);
    }
    Table& crossings = trial.table({"crossover-points",
                                    "Where two passes first win by more than 2% and the spread",
                                    "bins",
                                    Chart::none,
                                    {{"blocks", ""}}});
    for (std::size_t i = 0; i < bin_counts.size(); ++i) crossings.add(bin_counts[i], {first_wins[i]});

    const auto first = std::ranges::find_if(crossings.rows, [](const Row& row) { return row.figures[0].exists(); });
    const std::string where = first == crossings.rows.end() ? ""
                                                            : fmt::format(", first at {} bins and {} blocks",
                                                                          first->label, figure_text(first->figures[0]));
    trial.result.notes.emplace_back(
        "The samples are uniform and made in the kernel. Every bin is compared with the CPU's count.");
    trial.result.finding = fmt::format(
        "Two passes beat the atomic merge in {} of {} shapes{}, and take {} to {} times as long; at {} bins, direct "
        "atomics take {} times as long as the atomic merge.",
        wins, bin_counts.size() * block_counts.size(), where, number_text(least), number_text(most),
        by_bins.rows.back().label, number_text(by_bins.last(direct) / by_bins.last(shared_then_atomic)));
}

} // namespace kiln::lab
