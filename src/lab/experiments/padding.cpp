#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

constexpr std::array spacings{u32(sizeof(u32)), sector_bytes, line_bytes};

/// Adds a table that compares the spacings, with a row for each count of bins that fits the memory.
const Table& compare_spacings(Context& context, const Memory& memory, Table heading, const std::string& unit,
                              ScatterKernel kernel, const std::vector<u32>& bin_counts) {
    Table& table = context.table(std::move(heading));
    for (const u32 spacing : spacings) table.columns.push_back({fmt::format("{} bytes apart", spacing), unit});
    table.columns.push_back({"128 against 4", "times"});
    for (const u32 bins : bin_counts) {
        if (u64(bins) * line_bytes > memory.bytes) break;
        const LaunchConfig config =
            kernel.pattern == Pattern::by_block ? LaunchConfig{bins, 256} : context.full_launch();
        std::vector<Figure> rates;
        for (const u32 spacing : spacings) {
            kernel.bins = bins;
            kernel.spacing = spacing;
            rates.push_back(scatter_rate(context, memory, kernel, config));
        }
        rates.push_back(ratio(rates.back(), rates.front()));
        table.add(bins, rates);
    }
    return table;
}

double gain_of(const Row& row) { return row.figures.back().value; }

std::string gain_text(const Row& row) { return fmt::format("{} (with {})", number_text(gain_of(row)), row.label); }

} // namespace

void run_padding(Context& context) {
    context.result.settings.push_back({"threads", double(context.hardware.threads())});
    std::vector<u32> counts;
    for (u32 bins = 4; bins <= 1 << 22; bins *= 4) counts.push_back(bins);
    const Memory memory = context.allocate(std::min<std::size_t>(counts.back() * line_bytes, context.memory_limit()));

    const Table& shared_counters = compare_spacings(
        context, memory, {"counters", "Counters that every thread picks at random", "counters", Chart::log_log_lines},
        "G adds/s", {}, counts);
    context.report_progress(0.4);
    const Table& owned = compare_spacings(
        context, memory,
        {"private", "False sharing: a counter for each block, and no other uses it", "blocks", Chart::log_log_lines},
        "G adds/s", {.pattern = Pattern::by_block, .lanes = 1}, {2, 8, 32, 128, 1024});
    context.report_progress(0.6);
    const Table& locks = compare_spacings(
        context, memory, {"locks", "Locks that one lane of every warp tries at random", "locks", Chart::log_log_lines},
        "G locks taken/s", {.operation = Operation::try_lock, .lanes = 1}, counts);

    context.result.finding = fmt::format(
        "Padding from 4 to 128 bytes multiplies the speed of shared counters by at best {} and at worst {}, of blocks' "
        "own counters by at best {}, and of locks by at best {} and at worst {}.",
        gain_text(std::ranges::max(shared_counters.rows, {}, gain_of)),
        gain_text(std::ranges::min(shared_counters.rows, {}, gain_of)),
        gain_text(std::ranges::max(owned.rows, {}, gain_of)), gain_text(std::ranges::max(locks.rows, {}, gain_of)),
        gain_text(std::ranges::min(locks.rows, {}, gain_of)));
}

} // namespace kiln::lab
