#include "backends/cuda/tile_queue.hpp"

#include "accumulation/host/tile_planner.hpp"
#include "backends/cuda/kernels.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

/// From this share of the iterations on, threads that queue for one cell cost more than a branch for it does.
constexpr double hot_share = 0.04;

} // namespace

void TileQueue::start(const PlanPart& part, const Strategy& strategy, std::size_t max_bytes) {
    part_ = &part;
    strategy_ = &strategy;
    measured_steps_ = pending_steps_ = 0;

    std::span<const Survey::HotCell> hot_cells = strategy.survey.hot_cells;
    double spread = strategy.survey.in_frame;
    for (const auto& hot : hot_cells) spread -= hot.share;
    hot_cell_ = no_cell;
    if (!hot_cells.empty() && hot_cells[0].share >= hot_share) {
        hot_cell_ = hot_cells[0].cell;
        hot_cells = hot_cells.subspan(1);
    }
    const TileMap& map = strategy.map;
    demand_.assign(map.tiles, std::max(spread, 0.0) * strategy.block_threads / map.tiles);
    for (const auto& hot : hot_cells) demand_[map.tile_of(hot.cell)] += hot.share * strategy.block_threads;

    // Each emptying of the queue rewrites every packed bin, so it should hold many records for each cell.
    const std::size_t bytes_per_cell = 1024;
    const std::size_t one_batch_each = strategy.schedule.slots * strategy.block_shared_bytes;
    const std::size_t wanted =
        std::min({max_queue_bytes, max_bytes, part.format.grid.cells() * bytes_per_cell + 32 * one_batch_each,
                  std::size_t(2 * part.orbits.samples * sizeof(u32))});
    if (bytes() > std::max(max_bytes, one_batch_each)) release();
    queue_.reserve(std::max(wanted, one_batch_each) / sizeof(u32), "the tiled mode's queue");
    device_claims_.reserve(map.tiles, "the tiles' counts");
    claims_.reserve(map.tiles, "the tiles' counts");
    runs_.reserve(map.tiles, "the tiles' runs");
    // Ample, because growing a buffer between launches would wait for the GPU.
    tasks_.reserve(map.tiles + 16 * hardware_.processors, "the tiles' tasks");
    allow_all_shared_memory(function_of(sum_kernel(part.format.weighted())));
}

void TileQueue::collect_demand() {
    if (pending_steps_ == 0) return;
    // A thread that sleeps wakes too late to keep the GPU busy, so only the first measurement is waited for.
    if (measured_steps_ > 0 && cudaEventQuery(demand_arrived_.get()) == cudaErrorNotReady) return;
    check(cudaEventSynchronize(demand_arrived_.get()), "rendering");
    // Older measurements fade, since some flames drift as their orbits go on.
    const double kept = measured_steps_ / 2;
    measured_steps_ = kept + std::exchange(pending_steps_, 0);
    for (std::size_t tile = 0; tile < demand_.size(); ++tile)
        demand_[tile] = (demand_[tile] * kept + claims_.data()[tile]) / measured_steps_;
}

void TileQueue::run(const Kernel& kernel, std::size_t table_bytes, IterateArguments& arguments) {
    collect_demand();
    const Strategy& strategy = *strategy_;
    const u32 tiles = strategy.map.tiles, blocks = strategy.schedule.slots;
    const auto buffer_quads = u32((strategy.block_shared_bytes - table_bytes) / quad_bytes);
    const BatchLayout layout = plan_batch(demand_, buffer_quads - cursor_quads(tiles), max_batch_steps);
    const std::size_t shared_bytes = table_bytes + (cursor_quads(tiles) + layout.quads) * quad_bytes;

    // The warm-up deposits nothing, so it is not measured. Until something is, launches are short.
    const u64 warm_up_left = part_->orbits.warm_up - std::min(u64(part_->orbits.warm_up), arguments.time);
    const u64 warm_up_batches = divide_up(warm_up_left, u64(layout.steps));
    u64 max_batches = bytes() / quad_bytes / layout.quads / blocks;
    if (measured_steps_ == 0) max_batches = std::min(max_batches, warm_up_batches + 1);
    const u64 steps = std::min(arguments.end_time - arguments.time, max_batches * layout.steps);
    const auto batches = u32(divide_up(steps, u64(layout.steps))), full_batches = u32(steps / layout.steps);
    const bool measures = pending_steps_ == 0 && full_batches > warm_up_batches;

    arguments.end_time = arguments.time + steps;
    arguments.sort = {.map = strategy.map,
                      .runs = runs_.upload(layout.runs, stream_, "the tiles' runs"),
                      .queue = queue_.data(),
                      .demand = device_claims_.data(),
                      .batch_steps = layout.steps,
                      .batch_quads = layout.quads,
                      .batches_per_block = batches,
                      .measured_batch = measures ? full_batches - 1 : batches,
                      .hot_cell = hot_cell_};
    if (measures) check(cudaMemsetAsync(device_claims_.data(), 0, tiles * sizeof(u32), stream_), "clearing");
    launch_function(kernel.function, {blocks, strategy.block_threads, shared_bytes}, stream_, &arguments);
    if (measures) {
        check(cudaMemcpyAsync(claims_.data(), device_claims_.data(), tiles * sizeof(u32), cudaMemcpyDefault, stream_),
              "rendering");
        check(cudaEventRecord(demand_arrived_.get(), stream_), "rendering");
        const double busy_blocks = double(std::min(part_->orbits.count(), strategy.walkers())) / strategy.block_threads;
        pending_steps_ = std::max(busy_blocks, 1.0) * layout.steps;
    }

    const std::vector<TileTask> tasks = plan_tasks(layout, strategy.map, batches * blocks, hardware_.processors);
    const bool weighted = part_->format.weighted();
    launch(sum_kernel(weighted),
           {u32(tasks.size()), threads_per_processor, sum_shared_bytes(strategy.map, part_->format)}, stream_,
           SumArguments{strategy.map, tasks_.upload(tasks, stream_, "the tiles' tasks"), queue_.data(), layout.quads,
                        u32(part_->plan->class_weights.size()), arguments.bins});
}

} // namespace kiln::cuda
