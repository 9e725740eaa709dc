#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

constexpr std::array sides{16U, 64U, 256U};

/// On a CPU each thread is a block of its own, since only blocks run in parallel there.
LaunchConfig config_for(const Hardware& hardware, u32 threads) {
    return hardware.is_gpu ? LaunchConfig{threads / 256, 256} : LaunchConfig{threads, 1};
}

std::vector<u32> thread_counts(const Hardware& hardware) {
    std::vector<u32> counts;
    for (u32 count = hardware.is_gpu ? 1024 : 1; 3 * count < 2 * hardware.threads(); count *= 4)
        counts.push_back(count);
    counts.push_back(hardware.threads());
    return counts;
}

struct WalkLoss {
    Figure lost, predicted, window; ///< All three are in per cent.
};

WalkLoss walk(Context& context, const Memory& memory, u32 threads, u32 side, u32 rounds) {
    const u32 cell_count = side * side * side, steps = context.hardware.is_gpu ? 256 : (1 << 18) / (1 + rounds);
    const Memory cells = memory.first(cell_count * sizeof(u32));
    const u64 updates = u64(threads) * steps;
    double window = NAN;
    const auto held = [&](bool is_atomic) {
        context.clear(cells);
        context.runner.run({{WalkKernel{cells.as<u32>(), context.counters(), side, steps, rounds, is_atomic},
                             config_for(context.hardware, threads)}});
        const auto clocks = context.take_counts();
        window = double(clocks[WalkKernel::window_clocks]) / double(clocks[WalkKernel::all_clocks]);
        return context.sum(cells, Element::uint32);
    };
    check_sum("the walk with atomicAdd", held(true), updates);
    const Figure lost = context.repeat([&] { return 100 * double(updates - held(false)) / double(updates); });
    const double rivals = (threads - 1) * (std::isnan(window) ? 1 : window) / cell_count;
    return {lost, {100 * predicted_loss(rivals)}, {100 * window}};
}

/// Measures what random walks lose, and returns a clause of the finding.
std::string race_walks(Context& context, const std::vector<u32>& counts) {
    const Memory memory = context.allocate(sizeof(u32) * sides.back() * sides.back() * sides.back());
    Table& by_threads = context.table({"walk-threads", "Updates that a 3D random walk loses, by grid size", "threads",
                                       chart_by_threads(context.hardware)});
    for (const u32 side : sides) {
        by_threads.columns.push_back({fmt::format("{}³ cells", side), "% lost"});
        by_threads.columns.push_back({fmt::format("{}³, model", side), "% lost", true});
    }
    for (const u32 threads : counts) {
        std::vector<Figure> figures;
        for (const u32 side : sides) {
            const WalkLoss loss = walk(context, memory, threads, side, 0);
            figures.insert(figures.end(), {loss.lost, loss.predicted});
        }
        by_threads.add(threads, figures);
    }
    context.report_progress(0.2);

    Table& by_rounds = context.table(
        {"walk-rounds",
         fmt::format("Updates that {} threads lose on {}³ cells, by arithmetic per step", number_text(counts.back()),
                     sides[1]),
         "Box-Muller rounds",
         Chart::lines,
         {{"measured", "% lost"}, {"model", "% lost", true}, {"between load and store", "% of the time"}}});
    for (const u32 rounds : {0U, 2U, 4U, 8U, 16U, 29U, 36U, 44U, 52U, 64U}) {
        const WalkLoss loss = walk(context, memory, counts.back(), sides[1], rounds);
        by_rounds.add(rounds, {loss.lost, loss.predicted, loss.window});
    }
    context.result.notes.push_back(fmt::format(
        "The model loses r/(1+r) of a cell's updates, where r = (threads - 1) × the cell's share of the visits × w, "
        "and w is the share of its time that a thread spends between load and store. {}",
        context.hardware.is_gpu
            ? "The walk measures w with the clock."
            : "On a CPU w is taken as 1, and the model is rough: a core keeps many updates in flight."));
    return fmt::format("On {}³ cells a walk loses {}% of its += updates with {} thread{} and {}% with {} (model: {}%)",
                       sides[1], number_text(by_threads.at(0, 2)), number_text(counts[0]), counts[0] == 1 ? "" : "s",
                       number_text(by_threads.last(2)), number_text(counts.back()), number_text(by_threads.last(3)));
}

void race_store_patterns(Context& context) {
    const LaunchConfig config = context.full_launch();
    const Memory memory = context.allocate(config.all_threads() * line_bytes);
    Table& table = context.table({"stores",
                                  "Uncoalesced stores are not conflicts",
                                  "+= pattern",
                                  Chart::none,
                                  {{"sectors a store, from its addresses", ""}, {"lost", "%"}}});
    for (const StorePattern& pattern : store_patterns(memory, config)) {
        std::vector<u32> offsets;
        for (u32 lane = 0; lane < warp_lanes; ++lane) {
            BinSequence sequence({0, lane, lane, u32(config.all_threads())}, pattern.kernel.pattern,
                                 pattern.kernel.bins);
            offsets.push_back(sequence.next() * pattern.kernel.spacing);
        }
        const u64 updates = config.all_threads() * pattern.kernel.steps;
        const Figure lost = context.repeat([&] {
            context.clear(memory);
            context.runner.run({{pattern.kernel, config}});
            return 100 * double(updates - context.sum(memory, Element::uint32)) / double(updates);
        });
        table.rows.push_back({pattern.name, {{double(pieces_touched(offsets, sector_bytes))}, lost}});
    }
}

} // namespace

std::vector<StorePattern> store_patterns(const Memory& memory, const LaunchConfig& config) {
    std::vector<StorePattern> patterns;
    for (const u32 spacing : {u32(sizeof(u32)), line_bytes})
        for (const bool is_shared : {false, true})
            patterns.push_back({fmt::format("{}, {}", spacing == line_bytes ? "scattered" : "coalesced",
                                            is_shared ? "every block on the same words" : "a word for each thread"),
                                {.operation = Operation::racy_u32,
                                 .pattern = Pattern::by_thread,
                                 .bins = is_shared ? config.threads : u32(config.all_threads()),
                                 .spacing = spacing,
                                 .steps = 8,
                                 .memory = memory.as<char>()}});
    return patterns;
}

void run_races(Context& context) {
    const std::vector<u32> counts = thread_counts(context.hardware);
    const std::string walks = race_walks(context, counts);
    context.report_progress(0.3);
    const std::string values = race_tagged_values(context);
    if (context.hardware.is_gpu) race_store_patterns(context);
    context.report_progress(0.4);
    const double flames = race_flames(context, counts);
    context.result.finding = fmt::format("{}, and flames lose up to {}%; {}.", walks, number_text(flames), values);
}

} // namespace kiln::lab
