#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

struct Outcomes {
    u64 contests = 0, several = 0, garbage = 0;
    std::array<u64, warp_lanes> sole_wins{};

    void add(u32 word, u32 racers) {
        const u32 count = word & 255, numbers = word >> 8 & 4095;
        // The least and the most that so many different racers' numbers can add up to.
        const u32 least = count * (count + 1) / 2, most = count * (2 * racers + 1 - count) / 2;
        ++contests;
        if (count == 0 || count > racers || numbers != word >> 20 || numbers < least || numbers > most)
            ++garbage;
        else
            ++(count == 1 ? sole_wins[numbers - 1] : several);
    }
};

/// Returns how many words held garbage, and how many there were.
std::pair<u64, u64> hold_contests(Trial& trial) {
    struct Layout {
        std::string name;
        Shape shape;
        u32 racers, spacing, steps;
    };
    const u32 cores = std::min(trial.card.processors, warp_lanes);
    const Shape grid{256, 1024};
    std::vector<Layout> layouts{{"32 lanes of a warp", grid, 32, 1, 1},
                                {"32 warps of a block", grid, 32, 32, 1},
                                {"32 blocks", grid, 32, 1024, 1}};
    if (!trial.card.is_gpu) layouts.assign(1, {fmt::format("{} threads", cores), {cores, 1}, cores, 1, 1 << 16});
    Table& table = trial.table({"survivors",
                                "What is left when racers each += a tag into one word",
                                "racers",
                                Chart::none,
                                {{"words", ""},
                                 {"one racer's tag", "%"},
                                 {"a sum of tags", "%"},
                                 {"garbage", ""},
                                 {"commonest sole survivor", "from 0"},
                                 {"its share of those", "%"}}});
    std::pair<u64, u64> garbage_and_words;
    for (const Layout& layout : layouts) {
        const Memory words = trial.allocate(layout.shape.all_threads() / layout.racers * layout.steps * sizeof(u32));
        Outcomes outcomes;
        for (int run = 0; run < 8; ++run) {
            trial.clear(words);
            trial.bench.run({{ContestJob{words.as<u32>(), layout.racers, layout.spacing, layout.steps}, layout.shape}});
            for (const u32 word : trial.read<u32>(words)) outcomes.add(word, layout.racers);
        }
        const auto winner = std::ranges::max_element(outcomes.sole_wins);
        const auto all = double(outcomes.contests), sole = all - double(outcomes.several + outcomes.garbage);
        table.rows.push_back({layout.name,
                              {{all},
                               {100 * sole / all},
                               {100 * double(outcomes.several) / all},
                               {double(outcomes.garbage)},
                               {sole > 0 ? double(winner - outcomes.sole_wins.begin()) : NAN},
                               {100 * double(*winner) / sole}}});
        garbage_and_words.first += outcomes.garbage;
        garbage_and_words.second += outcomes.contests;
    }
    return garbage_and_words;
}

/// Returns the clause of the finding.
std::string look_for_tears(Trial& trial) {
    using Width = TearJob::Width;
    const bool is_gpu = trial.card.is_gpu;
    std::vector<std::pair<Width, std::string>> widths{{Width::bits32, "32 bits"}, {Width::bits64, "64 bits"}};
    if (is_gpu) widths.emplace_back(Width::bits128, "128 bits");
    const std::size_t single_accesses = widths.size();
    widths.emplace_back(Width::four_words, "control: 128 bits as four stores");

    const Shape shape = is_gpu ? trial.full_launch() : Shape{trial.card.processors, 1};
    const u32 slot_count = is_gpu ? 4096 : 1, steps = is_gpu ? 64 : 1 << 19, runs = 4;
    const Memory slots = trial.allocate(slot_count * sizeof(Quad));
    Table& table = trial.table({"tearing",
                                "Do racing stores tear?",
                                "store",
                                Chart::none,
                                {{"loads", ""}, {"saw another thread's value", "%"}, {"torn", ""}}});
    const double loads = double(shape.all_threads()) * steps * runs;
    double torn = 0;
    for (const auto& [width, name] : widths) {
        trial.clear(slots);
        const TearJob job{slots.as<Quad>(), trial.tally(), width, slot_count, steps};
        trial.bench.run(std::vector<Launch>(runs, {job, shape}));
        const auto counts = trial.take_tally();
        table.rows.push_back(
            {name, {{loads}, {100 * double(counts[TearJob::foreign]) / loads}, {double(counts[TearJob::torn])}}});
        if (width != Width::four_words) torn += double(counts[TearJob::torn]);
    }
    return fmt::format("{} of {} loads of up to {} were torn", number_text(torn),
                       number_text(loads * double(single_accesses)), widths[single_accesses - 1].second);
}

} // namespace

std::string race_tagged_values(Trial& trial) {
    const auto [garbage, words] = hold_contests(trial);
    return fmt::format("{} of {} contested words held garbage, and {}", number_text(double(garbage)),
                       number_text(double(words)), look_for_tears(trial));
}

} // namespace kiln::lab
