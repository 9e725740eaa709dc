#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

using Add = RoundsKernel::Add;
constexpr std::array round_counts{0U, 1U, 2U, 3U, 5U, 8U, 11U, 14U, 17U, 20U, 23U, 26U, 29U};
/// The first row that slopes are fitted to. With fewer rounds, memory and not arithmetic may limit the speed.
constexpr std::size_t first_fitted = 4;
constexpr std::array variants{Add::racy, Add::atomic, Add::atomic_awaited, Add::racy_loaded_late, Add::none};
constexpr std::size_t racy = std::size_t(Add::racy), atomic = std::size_t(Add::atomic);

std::vector<Column> round_columns(const std::string& unit) {
    return {{"+=", unit},
            {"atomicAdd", unit},
            {"atomicAdd, result awaited", unit},
            {"+=, loaded late", unit},
            {"arithmetic alone", unit}};
}

class RoundsTimer {
public:
    explicit RoundsTimer(Context& context)
        : context_(context), words_(context.allocate(RoundsKernel::word_count * sizeof(u32))) {}

    Figure milliseconds(Add add, u32 rounds, u32 blocks) {
        const Figure seconds = context_.repeat([&] { return run(add, rounds, blocks); });
        if (add == Add::atomic || add == Add::atomic_awaited) check_sum("atomicAdd", held(), adds(blocks));
        if (add == Add::none) {
            context_.take_counts();
            run(add, rounds, blocks);
            check_sum("the arithmetic alone", context_.take_counts()[0], adds(blocks));
        }
        return scaled(seconds, 1000);
    }

    Figure per_cent_lost(u32 rounds, u32 blocks) {
        return context_.repeat([&] {
            run(Add::racy, rounds, blocks);
            return 100 * double(adds(blocks) - held()) / double(adds(blocks));
        });
    }

private:
    static u64 adds(u32 blocks) { return u64(blocks) * RoundsKernel::block_size * RoundsKernel::adds; }
    u64 held() { return context_.sum(words_, Element::uint32); }

    double run(Add add, u32 rounds, u32 blocks) {
        context_.clear(words_);
        return context_.runner.run(
            {{RoundsKernel{words_.as<u32>(), context_.counters(), add, rounds}, {blocks, RoundsKernel::block_size}}});
    }

    Context& context_;
    Memory words_;
};

u32 max_blocks_without_overlap() {
    u32 blocks = 1;
    while (overlap_of(blocks + 1).max_writers == 1) ++blocks;
    return blocks;
}

std::string comparison(const Table& table) {
    return fmt::format("{} against {} ms at 0 rounds and {} against {} ms at {}", number_text(table.at(0, atomic)),
                       number_text(table.at(0, racy)), number_text(table.last(atomic)), number_text(table.last(racy)),
                       round_counts.back());
}

} // namespace

Overlap overlap_of(u32 blocks) {
    // A block writes whole rows of 256 words, so one thread stands for all.
    constexpr u32 rows = RoundsKernel::word_count / RoundsKernel::block_size;
    std::vector<u32> writers(rows), starters(rows);
    for (u32 block = 0; block < blocks; ++block) {
        ++starters[RoundsKernel::word_of(block, 0, 0) / RoundsKernel::block_size];
        for (u32 step = 0; step < RoundsKernel::adds; ++step)
            ++writers[RoundsKernel::word_of(block, 0, step) / RoundsKernel::block_size];
    }
    const auto written = double(rows - std::ranges::count(writers, 0));
    return {1 - double(std::ranges::count(writers, 1)) / written, std::ranges::max(writers),
            blocks - u32(std::ranges::count(starters, 1))};
}

void run_rounds(Context& context) {
    context.result.settings.insert(context.result.settings.end(), {{"block_size", RoundsKernel::block_size},
                                                                   {"adds_per_thread", RoundsKernel::adds},
                                                                   {"words", RoundsKernel::word_count}});
    const u32 clear_blocks = max_blocks_without_overlap(), full_blocks = context.full_launch().blocks;
    std::vector<u32> launches{clear_blocks};
    for (u32 blocks = context.hardware.processors; blocks < full_blocks; blocks *= 2) launches.push_back(blocks);
    launches.push_back(full_blocks);

    RoundsTimer timer(context);
    Table slopes{
        "slopes",
        fmt::format("Cost of a round, fitted from {} rounds up, with its standard error", round_counts[first_fitted]),
        "blocks", Chart::bars, round_columns("µs")};
    Table conflicts{"conflicts",
                    "Is the pattern free of conflicts?",
                    "blocks",
                    Chart::none,
                    {{"words shared", "%"},
                     {"most blocks on a word", ""},
                     {"blocks in step", ""},
                     {"+= lost at 0 rounds", "%"},
                     {"+= lost at 29", "%"}}};
    for (const u32 blocks : launches) {
        const double occupancy = 100.0 * blocks / full_blocks;
        Table& table = context.table({fmt::format("{}-blocks", blocks),
                                      fmt::format("Time with {} blocks, {}% of the threads that the card holds",
                                                  number_text(blocks), number_text(occupancy)),
                                      "Box-Muller rounds", Chart::lines, round_columns("ms")});
        for (const u32 rounds : round_counts) {
            std::vector<Figure> times(variants.size());
            for (const Add add : variants) times[std::size_t(add)] = timer.milliseconds(add, rounds, blocks);
            table.add(rounds, times);
        }
        std::vector<Figure> fits(variants.size());
        for (std::size_t column = 0; column < fits.size(); ++column)
            fits[column] = scaled(fit_slope(std::span(table.rows).subspan(first_fitted), column), 1000);
        slopes.add(blocks, fits);

        const Overlap overlap = overlap_of(blocks);
        conflicts.add(blocks, {{100 * overlap.shared_words},
                               {double(overlap.max_writers)},
                               {double(overlap.blocks_in_step)},
                               timer.per_cent_lost(0, blocks),
                               timer.per_cent_lost(round_counts.back(), blocks)});
        context.report_progress(double(slopes.rows.size()) / double(launches.size()));
    }

    context.result.finding = fmt::format(
        "On {} blocks, the most that share no word, atomicAdd against += takes {} (slopes {} and {} µs a round); on a "
        "full card, {} (slopes {} and {}), but there {}% of the words are shared and += loses {}% of its adds at 0 "
        "rounds.",
        clear_blocks, comparison(context.result.tables.front()), number_text(slopes.at(0, atomic)),
        number_text(slopes.at(0, racy)), comparison(context.result.tables.back()), number_text(slopes.last(atomic)),
        number_text(slopes.last(racy)), number_text(conflicts.last(0)), number_text(conflicts.last(3)));
    context.table(slopes);
    context.table(conflicts);
}

} // namespace kiln::lab
