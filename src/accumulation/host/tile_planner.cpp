#include "accumulation/host/tile_planner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

/// With fewer tiles, the threads of a warp would queue for the same cursors.
constexpr u32 min_tiles = 61;
/// Room in a run beyond its expected length, in standard deviations. A sample that finds none costs little.
constexpr double run_slack = 0.5;
/// A tile's demand beyond the usual falls on hot cells. Its samples come in bursts of about this many, because a
/// walker stays there for many steps, and a group of pairs comes and goes together.
constexpr double burst_length = 400;
constexpr u32 quads_per_line = 128 / quad_bytes;

bool is_prime(u32 number) {
    for (u32 divisor = 2; divisor * divisor <= number; ++divisor)
        if (number % divisor == 0) return false;
    return true;
}

u32 quads_for(double per_step, double usual, u32 steps) {
    const double variance = steps * (per_step + burst_length * std::max(per_step - usual, 0.0));
    return u32((per_step * steps + run_slack * std::sqrt(variance)) / records_per_quad) + 1;
}

u32 prime_from(u32 number) {
    while (!is_prime(number)) ++number;
    return number;
}

/// `tiles` must not be a power of two.
TileMap make_tile_map(u32 cells, u32 tiles) {
    const u32 shift = u32(std::bit_width(tiles)) - 1;
    return {tiles, divide_up(cells, tiles), 0 - tiles, u32(divide_up(1ULL << (32 + shift), u64(tiles))), shift};
}

u32 index_shift_for(u32 classes) { return colour_code_bits + (classes == 0 ? 0 : u32(std::bit_width(classes - 1))); }

u32 quads_of(const BatchLayout& layout, u32 group) { return u32(layout.runs[group].free_places()) / records_per_quad; }

TileTask task_for(const BatchLayout& layout, u32 group, u32 first_batch, u32 batches) {
    return {group, layout.runs[group].byte_offset() / quad_bytes, quads_of(layout, group), first_batch, batches};
}

std::vector<u32> longest_runs_first(const BatchLayout& layout) {
    std::vector<u32> order(layout.runs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](u32 group) { return quads_of(layout, group); });
    return order;
}

/// Tasks shrink towards the end, so that the processors finish together.
std::vector<TileTask> plan_one_level(const BatchLayout& layout, const TileMap& map, u32 batches, u32 processors) {
    // Every task clears and writes out a whole tile, so a much smaller one would be mostly that.
    const double min_task = 3.0 * map.tile_cells;
    // A task takes a little less than one processor's share of what is left.
    constexpr double guide = 1.1;
    double left = double(layout.quads) * batches;
    std::vector<TileTask> tasks;
    for (const u32 tile : longest_runs_first(layout)) {
        const double quads = quads_of(layout, tile);
        for (u32 done = 0; done < batches;) {
            const double wanted = std::max(left / (guide * processors), min_task) / quads;
            const u32 taken = divide_up(batches - done, std::max(u32(std::lround((batches - done) / wanted)), 1U));
            tasks.push_back(task_for(layout, tile, done, taken));
            done += taken;
            left -= quads * taken;
        }
    }
    return tasks;
}

/// What a group has beyond the usual probably falls in one of its tiles, and must not hold up one processor for long.
std::vector<TileTask> plan_two_levels(const BatchLayout& layout, u32 batches, u32 processors) {
    const std::vector<u32> order = longest_runs_first(layout);
    const u32 usual = quads_of(layout, order[order.size() / 2]);
    std::vector<TileTask> tasks;
    for (const u32 group : order) {
        const u32 excess = std::max(quads_of(layout, group), usual) - usual;
        const u32 each = divide_up(batches, 1 + 2 * processors * excess / layout.quads);
        for (u32 done = 0; done < batches; done += each)
            tasks.push_back(task_for(layout, group, done, std::min(each, batches - done)));
    }
    return tasks;
}

} // namespace

u32 max_group_cells(u32 classes) { return (1U << (32 - index_shift_for(classes))) - spare_cells; }

Tiling make_tiling(std::size_t cell_count, u32 max_tile_cells, u32 max_runs, u32 classes) {
    const auto cells = u32(cell_count);
    const u32 index_shift = index_shift_for(classes), max_index = max_group_cells(classes);
    const u32 tile_cells = std::min(max_tile_cells, max_index), tiles = divide_up(cells, tile_cells);
    if (tiles <= std::max(max_runs, min_tiles)) {
        const TileMap map = make_tile_map(cells, prime_from(std::max(tiles, min_tiles)));
        return {map, {.tiles = 1}, map, index_shift};
    }
    // Fewer groups make longer runs in the first sort, and shorter ones in the second.
    const u32 groups = prime_from(std::max({min_tiles, u32(std::sqrt(tiles)), divide_up(cells, max_index)}));
    const TileMap first = make_tile_map(cells, groups);
    const TileMap second =
        make_tile_map(first.tile_cells, prime_from(std::max(divide_up(first.tile_cells, tile_cells), 3U)));
    return {first, second, make_tile_map(cells, groups * second.tiles), index_shift};
}

BatchLayout plan_batch(std::span<const double> demand, u32 max_quads, u32 max_steps) {
    const double busiest = std::ranges::max(demand);
    const double usual = std::accumulate(demand.begin(), demand.end(), 0.0) / double(demand.size());
    const auto fits = [&](u32 steps) {
        u32 quads = 0;
        for (const double per_step : demand) quads += quads_for(per_step, usual, steps);
        // Cutting a run short instead would send its hot cell's samples to one address in global memory.
        return steps <= max_steps && quads <= max_quads &&
               quads_for(busiest, usual, steps) * records_per_quad <= RunCursor::longest_run;
    };
    u32 steps = 0;
    for (u32 stride = std::bit_floor(max_steps); stride > 0; stride /= 2)
        if (fits(steps + stride)) steps += stride;

    // If not even one step fits, every run gets one quad.
    BatchLayout layout{std::max(steps, 1U)};
    for (const double per_step : demand) {
        const u32 quads = quads_for(per_step, usual, steps);
        layout.runs.push_back(RunCursor::make(layout.quads, quads));
        layout.quads += quads;
    }
    layout.quads = std::min(round_up(layout.quads, quads_per_line), max_quads);
    return layout;
}

std::vector<TileTask> plan_tasks(const BatchLayout& layout, const Tiling& tiling, u32 batches, u32 processors) {
    return tiling.has_two_levels() ? plan_two_levels(layout, batches, processors)
                                   : plan_one_level(layout, tiling.tiles, batches, processors);
}

} // namespace kiln
