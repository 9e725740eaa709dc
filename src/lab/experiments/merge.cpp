#include "lab/experiments/experiments.hpp"

#include <algorithm>
#include <map>

namespace kiln::lab {
namespace {

enum Strategy : std::size_t { direct, warp_aggregated, shared_then_atomic, two_pass, mix };
constexpr std::array strategy_names{"direct", "warp-aggregated", "shared, then atomic", "two-pass", "half of each"};

class MergeTimer {
public:
    MergeTimer(Context& context, u32 max_bins, u32 max_blocks)
        : context_(context), samples_(context.hardware.threads() * 64),
          histogram_(context.allocate(max_bins * sizeof(u32))),
          partials_(context.allocate(sizeof(u32) * max_bins * max_blocks)) {
        context.result.settings.push_back({"samples", double(samples_)});
    }

    Figure microseconds(Strategy strategy, u32 bins, u32 blocks, u32 block_size) {
        using Method = HistogramKernel::Method;
        const Method method = strategy == direct            ? Method::direct
                              : strategy == warp_aggregated ? Method::warp_aggregated
                                                            : Method::shared;
        const u32 storing = strategy == two_pass ? blocks : strategy == mix ? blocks / 2 : 0;
        const Memory histogram = histogram_.first(bins * sizeof(u32));
        std::vector<Launch> launches{
            {HistogramKernel{method, bins, samples_, histogram.as<u32>(), partials_.as<u32>(), storing},
             {blocks, block_size, method == Method::shared ? histogram.bytes : 0}}};
        if (storing != 0)
            launches.push_back(
                {ReduceKernel{bins, storing, partials_.as<u32>(), histogram.as<u32>()},
                 {divide_up(bins, warp_lanes), ReduceKernel::block_size, ReduceKernel::block_size * sizeof(u32)}});
        const Figure seconds = context_.time([&] {
            context_.clear(histogram);
            return context_.runner.run(launches);
        });
        if (context_.read<u32>(histogram) != expected(bins))
            throw make_error("{} gave the wrong histogram of {} bins with {} blocks of {}", strategy_names[strategy],
                             bins, blocks, block_size);
        return scaled(seconds, 1e6);
    }

    std::vector<Figure> every_strategy(u32 bins, u32 blocks, u32 block_size) {
        std::vector<Figure> times;
        for (const Strategy strategy : {direct, warp_aggregated, shared_then_atomic, two_pass, mix})
            times.push_back(microseconds(strategy, bins, blocks, block_size));
        return times;
    }

private:
    const std::vector<u32>& expected(u32 bins) {
        const auto [entry, is_new] = expected_.try_emplace(bins, bins, 0U);
        if (is_new)
            for (u32 sample = 0; sample < samples_; ++sample) ++entry->second[HistogramKernel::bin_of(sample, bins)];
        return entry->second;
    }

    Context& context_;
    u32 samples_;
    Memory histogram_, partials_;
    std::map<u32, std::vector<u32>> expected_;
};

Table& add_timing_table(Context& context, std::string key, std::string title, std::string row_heading) {
    Table& table = context.table({std::move(key), std::move(title), std::move(row_heading), Chart::log_log_lines});
    for (const char* name : strategy_names) table.columns.push_back({name, "µs"});
    return table;
}

/// Whether two passes are faster by more than the runs' spread, and by at least 2%.
bool two_pass_wins(const Figure& relative_time) {
    return relative_time.value + std::max(std::fmax(relative_time.spread, 0), 0.02) < 1;
}

} // namespace

void run_merge(Context& context) {
    constexpr u32 usual_block_size = 256;
    const Hardware& hardware = context.hardware;
    std::vector<u32> bin_counts{16, 64, 256, 1024, 4096, 16384, 32768}, block_counts;
    for (u32 each = 1; each <= 64; each *= 2) block_counts.push_back(each * hardware.processors);
    std::erase_if(bin_counts, [&](u32 bins) {
        return bins * sizeof(u32) > hardware.shared_bytes ||
               bins * sizeof(u32) * block_counts.back() > context.memory_limit();
    });
    const u32 usual_bins = std::min(bin_counts.back(), 4096U), usual_blocks = context.full_launch().blocks;
    MergeTimer timer(context, bin_counts.back(), block_counts.back());

    Table& by_bins = add_timing_table(
        context, "bins",
        fmt::format("By bins, with {} blocks of {} threads", number_text(usual_blocks), usual_block_size), "bins");
    for (const u32 bins : bin_counts) by_bins.add(bins, timer.every_strategy(bins, usual_blocks, usual_block_size));
    context.report_progress(0.3);
    Table& by_blocks = add_timing_table(
        context, "blocks",
        fmt::format("By blocks of {} threads, with {} bins", usual_block_size, number_text(usual_bins)), "blocks");
    for (const u32 blocks : block_counts)
        by_blocks.add(blocks, timer.every_strategy(usual_bins, blocks, usual_block_size));
    context.report_progress(0.55);
    Table& by_size = add_timing_table(context, "block-size",
                                      fmt::format("By block size, with {} threads and {} bins",
                                                  number_text(hardware.threads()), number_text(usual_bins)),
                                      "threads in a block");
    for (u32 size = 64; size <= std::min(hardware.threads_per_processor, 1024U); size *= 2)
        by_size.add(size, timer.every_strategy(usual_bins, hardware.threads() / size, size));
    context.report_progress(0.8);

    Table& grid = context.table(
        {"crossover", "Two-pass time over atomic-merge time: below 1, two passes win", "blocks", Chart::log_x_lines});
    for (const u32 bins : bin_counts)
        grid.columns.push_back({fmt::format("{} bins", number_text(bins)), "two-pass / atomic"});
    std::vector<Figure> first_wins(bin_counts.size());
    double min = INFINITY, max = 0;
    int wins = 0;
    for (const u32 blocks : block_counts) {
        std::vector<Figure> ratios;
        for (const u32 bins : bin_counts) {
            const Figure relative = ratio(timer.microseconds(two_pass, bins, blocks, usual_block_size),
                                          timer.microseconds(shared_then_atomic, bins, blocks, usual_block_size));
            if (two_pass_wins(relative)) {
                ++wins;
                if (Figure& first = first_wins[ratios.size()]; !first.exists()) first = {double(blocks)};
            }
            min = std::min(min, relative.value);
            max = std::max(max, relative.value);
            ratios.push_back(relative);
        }
        grid.add(blocks, ratios);
    }
    Table& crossings = context.table({"crossover-points",
                                      "Where two passes first win by more than 2% and the spread",
                                      "bins",
                                      Chart::none,
                                      {{"blocks", ""}}});
    for (std::size_t i = 0; i < bin_counts.size(); ++i) crossings.add(bin_counts[i], {first_wins[i]});

    const auto first = std::ranges::find_if(crossings.rows, [](const Row& row) { return row.figures[0].exists(); });
    const std::string where = first == crossings.rows.end() ? ""
                                                            : fmt::format(", first at {} bins and {} blocks",
                                                                          first->label, figure_text(first->figures[0]));
    context.result.notes.emplace_back(
        "The samples are uniform and made in the kernel. Every bin is compared with the CPU's count.");
    context.result.finding = fmt::format(
        "Two passes beat the atomic merge in {} of {} shapes{}, and take {} to {} times as long; at {} bins, direct "
        "atomics take {} times as long as the atomic merge.",
        wins, bin_counts.size() * block_counts.size(), where, number_text(min), number_text(max),
        by_bins.rows.back().label, number_text(by_bins.last(direct) / by_bins.last(shared_then_atomic)));
}

} // namespace kiln::lab
