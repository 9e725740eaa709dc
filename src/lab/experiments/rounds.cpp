#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

using Add = RoundsJob::Add;
constexpr std::array round_counts{0U, 1U, 2U, 3U, 5U, 8U, 11U, 14U, 17U, 20U, 23U, 26U, 29U};
/// Before this row, memory and not arithmetic may set the pace.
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

class RoundsRunner {
public:
    explicit RoundsRunner(Trial& trial) : trial_(trial), words_(trial.allocate(RoundsJob::word_count * sizeof(u32))) {}

    Figure milliseconds(Add add, u32 rounds, u32 blocks) {
        const Figure seconds = trial_.repeat([&] { return run(add, rounds, blocks); });
        if (add == Add::atomic || add == Add::atomic_awaited) check_sum("atomicAdd", held(), adds(blocks));
        if (add == Add::none) {
            trial_.take_tally();
            run(add, rounds, blocks);
            check_sum("the arithmetic alone", trial_.take_tally()[0], adds(blocks));
        }
        return scaled(seconds, 1000);
    }

    Figure per_cent_lost(u32 rounds, u32 blocks) {
        return trial_.repeat([&] {
            run(Add::racy, rounds, blocks);
            return 100 * double(adds(blocks) - held()) / double(adds(blocks));
        });
    }

private:
    static u64 adds(u32 blocks) { return u64(blocks) * RoundsJob::block_size * RoundsJob::adds; }
    u64 held() { return trial_.sum(words_, Element::uint32); }

    double run(Add add, u32 rounds, u32 blocks) {
        trial_.clear(words_);
        return trial_.bench.run(
            {{RoundsJob{words_.as<u32>(), trial_.tally(), add, rounds}, {blocks, RoundsJob::block_size}}});
    }

    Trial& trial_;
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
    constexpr u32 rows = RoundsJob::word_count / RoundsJob::block_size;
    std::vector<u32> writers(rows), starters(rows);
    for (u32 block = 0; block < blocks; ++block) {
        ++starters[RoundsJob::word_of(block, 0, 0) / RoundsJob::block_size];
        for (u32 step = 0; step < RoundsJob::adds; ++step)
            ++writers[RoundsJob::word_of(block, 0, step) / RoundsJob::block_size];
    }
    const auto written = double(rows - std::ranges::count(writers, 0));
    return {1 - double(std::ranges::count(writers, 1)) / written, std::ranges::max(writers),
            blocks - u32(std::ranges::count(starters, 1))};
}

void run_rounds(Trial& trial) {
    trial.result.settings.insert(trial.result.settings.end(), {{"block_size", RoundsJob::block_size},
                                                               {"adds_per_thread", RoundsJob::adds},
                                                               {"words", RoundsJob::word_count}});
    const u32 clear_blocks = max_blocks_without_overlap(), full_blocks = trial.full_launch().blocks;
    std::vector<u32> launches{clear_blocks};
    for (u32 blocks = trial.card.processors; blocks < full_blocks; blocks *= 2) launches.push_back(blocks);
    launches.push_back(full_blocks);

    RoundsRunner runner(trial);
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
        Table& table = trial.table({fmt::format("{}-blocks", blocks),
                                    fmt::format("Time with {} blocks, {}% of the threads that the card holds",
                                                number_text(blocks), number_text(occupancy)),
                                    "Box-Muller rounds", Chart::lines, round_columns("ms")});
        for (const u32 rounds : round_counts) {
            std::vector<Figure> times(variants.size());
            for (const Add add : variants) times[std::size_t(add)] = runner.milliseconds(add, rounds, blocks);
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
                               runner.per_cent_lost(0, blocks),
                               runner.per_cent_lost(round_counts.back(), blocks)});
        trial.reach(double(slopes.rows.size()) / double(launches.size()));
    }

    trial.result.finding = fmt::format(
        "On {} blocks, the most that share no word, atomicAdd against += takes {} (slopes {} and {} µs a round); on a "
        "full card, {} (slopes {} and {}), but there {}% of the words are shared and += loses {}% of its adds at 0 "
        "rounds.",
        clear_blocks, comparison(trial.result.tables.front()), number_text(slopes.at(0, atomic)),
        number_text(slopes.at(0, racy)), comparison(trial.result.tables.back()), number_text(slopes.last(atomic)),
        number_text(slopes.last(racy)), number_text(conflicts.last(0)), number_text(conflicts.last(3)));
    trial.table(slopes);
    trial.table(conflicts);
}

} // namespace kiln::lab
