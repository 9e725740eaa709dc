#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

struct RaceCounts {
    u64 words = 0, several = 0, garbage = 0;
    std::array<u64, warp_lanes> sole_wins{};

    void add(u32 word, u32 racers) {
        const u32 count = word & 255, numbers = word >> 8 & 4095;
        // These are the bounds on the sum of `count` different racers' numbers.
        const u32 min = count * (count + 1) / 2, max = count * (2 * racers + 1 - count) / 2;
        ++words;
        if (count == 0 || count > racers || numbers != word >> 20 || numbers < min || numbers > max)
            ++garbage;
        else
            ++(count == 1 ? sole_wins[numbers - 1] : several);
    }
};

/// Returns how many words held garbage, and how many there were.
std::pair<u64, u64> race_tags(Context& context) {
    struct Layout {
        std::string name;
        LaunchConfig config;
        u32 racers, spacing, steps;
    };
    const u32 cores = std::min(context.hardware.processors, warp_lanes);
    const LaunchConfig grid{256, 1024};
    std::vector<Layout> layouts{{"32 lanes of a warp", grid, 32, 1, 1},
                                {"32 warps of a block", grid, 32, 32, 1},
                                {"32 blocks", grid, 32, 1024, 1}};
    if (!context.hardware.is_gpu) layouts.assign(1, {fmt::format("{} threads", cores), {cores, 1}, cores, 1, 1 << 16});
    Table& table = context.table({"survivors",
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
        const Memory words = context.allocate(layout.config.all_threads() / layout.racers * layout.steps * sizeof(u32));
        RaceCounts race_counts;
        for (int run = 0; run < 8; ++run) {
            context.clear(words);
            context.runner.run(
                {{TagRaceKernel{words.as<u32>(), layout.racers, layout.spacing, layout.steps}, layout.config}});
            for (const u32 word : context.read<u32>(words)) race_counts.add(word, layout.racers);
        }
        const auto winner = std::ranges::max_element(race_counts.sole_wins);
        const auto all = double(race_counts.words), sole = all - double(race_counts.several + race_counts.garbage);
        table.rows.push_back({layout.name,
                              {{all},
                               {100 * sole / all},
                               {100 * double(race_counts.several) / all},
                               {double(race_counts.garbage)},
                               {sole > 0 ? double(winner - race_counts.sole_wins.begin()) : NAN},
                               {100 * double(*winner) / sole}}});
        garbage_and_words.first += race_counts.garbage;
        garbage_and_words.second += race_counts.words;
    }
    return garbage_and_words;
}

/// Counts torn loads of each width, and returns a clause of the finding.
std::string look_for_tears(Context& context) {
    using Width = TearKernel::Width;
    const bool is_gpu = context.hardware.is_gpu;
    std::vector<std::pair<Width, std::string>> widths{{Width::bits32, "32 bits"}, {Width::bits64, "64 bits"}};
    if (is_gpu) widths.emplace_back(Width::bits128, "128 bits");
    const std::size_t single_accesses = widths.size();
    widths.emplace_back(Width::four_words, "control: 128 bits as four stores");

    const LaunchConfig config = is_gpu ? context.full_launch() : LaunchConfig{context.hardware.processors, 1};
    const u32 slot_count = is_gpu ? 4096 : 1, steps = is_gpu ? 64 : 1 << 19, runs = 4;
    const Memory slots = context.allocate(slot_count * sizeof(Quad));
    Table& table = context.table({"tearing",
                                  "Do racing stores tear?",
                                  "store",
                                  Chart::none,
                                  {{"loads", ""}, {"saw another thread's value", "%"}, {"torn", ""}}});
    const double loads = double(config.all_threads()) * steps * runs;
    double torn = 0;
    for (const auto& [width, name] : widths) {
        context.clear(slots);
        const TearKernel kernel{slots.as<Quad>(), context.counters(), width, slot_count, steps};
        context.runner.run(std::vector<Launch>(runs, {kernel, config}));
        const auto counts = context.take_counts();
        table.rows.push_back(
            {name, {{loads}, {100 * double(counts[TearKernel::foreign]) / loads}, {double(counts[TearKernel::torn])}}});
        if (width != Width::four_words) torn += double(counts[TearKernel::torn]);
    }
    return fmt::format("{} of {} loads of up to {} were torn", number_text(torn),
                       number_text(loads * double(single_accesses)), widths[single_accesses - 1].second);
}

} // namespace

std::string race_tagged_values(Context& context) {
    const auto [garbage, words] = race_tags(context);
    return fmt::format("{} of {} contested words held garbage, and {}", number_text(double(garbage)),
                       number_text(double(words)), look_for_tears(context));
}

} // namespace kiln::lab
