#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

struct Workload {
    const char* name;
    bool outgrows_l2;
    Pattern pattern;
    double adds_per_word;
    u32 spacing = sizeof(u32);
};
constexpr std::array<Workload, 6> workloads{{{"sparse, random", false, Pattern::random, 8, 64 * sizeof(u32)},
                                             {"dense, random", false, Pattern::random, 8},
                                             {"dense, coalesced", false, Pattern::coalesced, 32},
                                             {"sparse, random", true, Pattern::random, 1.0 / 64},
                                             {"dense, random", true, Pattern::random, 1},
                                             {"dense, coalesced", true, Pattern::coalesced, 1}}};

Figure add_rate(Context& context, const Memory& memory, const Workload& workload) {
    const auto words = u32(memory.bytes / sizeof(u32));
    const double wanted = words * workload.adds_per_word;
    const LaunchConfig config{std::clamp(u32(wanted / 256), 1U, context.full_launch().blocks), 256};
    const ScatterKernel kernel{.pattern = workload.pattern,
                               .bins = u32(memory.bytes / workload.spacing),
                               .spacing = workload.spacing,
                               .steps = u32(std::ceil(wanted / double(config.all_threads()))),
                               .memory = memory.as<char>()};
    const Figure seconds = context.time([&] {
        context.clear(memory);
        return context.runner.run({{kernel, config}});
    });
    const u64 adds = config.all_threads() * kernel.steps;
    check_sum(workload.name, context.sum(memory, Element::uint32), adds);
    return giga_rate(double(adds), seconds);
}

Figure read_rate(Context& context, const Memory& memory) {
    return giga_rate(double(memory.bytes),
                     context.time([&] { return context.runner.run({context.summing(memory, Element::uint32)}); }));
}

std::vector<Column> columns_in(const std::string& unit) {
    return {{"plain", unit}, {"compressible", unit}, {"compressible / plain", "times"}};
}

double relative_speed(const Row& row) { return row.figures.back().value; }

} // namespace

void run_compressible(Context& context) {
    const std::size_t large = std::min(6 * context.hardware.l2_bytes, context.memory_limit()) / 1024 * 1024;
    const Memory plain = context.allocate(large), compressible{context.runner.allocate_compressible(large), large};
    if (!compressible.owner) {
        context.result.status = Status::skipped;
        context.result.finding = "This device grants no compressible memory.";
        return;
    }
    Table& adds =
        context.table({"adds", "32-bit adds to cleared memory", "adds, bins", Chart::bars, columns_in("G adds/s")});
    Table& reads = context.table({"reads", fmt::format("Is it compressed? Reading all {}", bytes_text(double(large))),
                                  "contents", Chart::bars, columns_in("GB/s")});
    const auto compare = [&](Table& table, std::string label, std::size_t bytes, const auto& measure) {
        const Figure usual = measure(plain.first(bytes)), compressed = measure(compressible.first(bytes));
        table.rows.push_back({std::move(label), {usual, compressed, ratio(compressed, usual)}});
    };
    const auto read = [&](const Memory& memory) { return read_rate(context, memory); };

    context.clear(plain);
    context.clear(compressible);
    compare(reads, "zeros", large, read);
    for (const Workload& workload : workloads) {
        const std::size_t bytes = workload.outgrows_l2 ? large : large / 16;
        compare(adds, fmt::format("{}, {}", workload.name, bytes_text(double(bytes))), bytes,
                [&](const Memory& memory) { return add_rate(context, memory, workload); });
        if (workload.outgrows_l2) compare(reads, fmt::format("after {} adds", workload.name), large, read);
        context.report_progress(double(adds.rows.size()) / workloads.size());
    }

    const auto [worst, best] = std::ranges::minmax(adds.rows, {}, relative_speed);
    context.result.notes.emplace_back("Sparse adds reach at most one word in 64, and dense ones can reach all.");
    context.result.finding = fmt::format(
        "On compressible memory atomics run at between {} times their plain speed ({}) and {} times ({}), while zeros "
        "are read {} times as fast.",
        number_text(relative_speed(worst)), worst.label, number_text(relative_speed(best)), best.label,
        number_text(relative_speed(reads.rows[0])));
}

} // namespace kiln::lab
