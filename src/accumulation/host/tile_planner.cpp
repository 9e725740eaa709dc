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
constexpr double run_slack = 0.6;
/// A tile's demand beyond the usual falls on hot cells, where a walker stays for about this many steps.
constexpr double burst_length = 16;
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

} // namespace

TileMap make_tile_map(std::size_t cells, u32 max_tile_cells) {
    u32 tiles = std::max(divide_up(u32(cells), max_tile_cells), min_tiles);
    while (!is_prime(tiles)) ++tiles;
    const u32 shift = u32(std::bit_width(tiles)) - 1;
    return {tiles, divide_up(u32(cells), tiles), 0 - tiles, u32(divide_up(1ULL << (32 + shift), u64(tiles))), shift};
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

std::vector<TileTask> plan_tasks(const BatchLayout& layout, const TileMap& map, u32 batches, u32 processors) {
    const auto quads_of = [&](u32 tile) { return u32(layout.runs[tile].free_places()) / records_per_quad; };
    std::vector<u32> order(map.tiles);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, quads_of);

    const auto cost_of = [&](u32 tile) { return double(quads_of(tile)); };
    double left = 0;
    for (const u32 tile : order) left += cost_of(tile) * batches;

    // Every task clears and writes out a whole tile, so a much smaller one would be mostly that.
    const double min_task = 3.0 * map.tile_cells;
    // A task takes a little less than one processor's share of what is left.
    constexpr double guide = 1.1;
    std::vector<TileTask> tasks;
    for (const u32 tile : order) {
        for (u32 done = 0; done < batches;) {
            const double wanted = std::max(left / (guide * processors), min_task) / cost_of(tile);
            const u32 taken = divide_up(batches - done, std::max(u32(std::lround((batches - done) / wanted)), 1U));
            tasks.push_back({tile, layout.runs[tile].byte_offset() / quad_bytes, quads_of(tile), done, taken});
            done += taken;
            left -= cost_of(tile) * taken;
        }
    }
    return tasks;
}

} // namespace kiln
