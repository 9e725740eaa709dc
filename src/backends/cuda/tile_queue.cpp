#include "backends/cuda/tile_queue.hpp"

#include "accumulation/host/tile_planner.hpp"
#include "backends/cuda/kernels.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

constexpr u32 chunk_threads = 256;

u32 colour_codes_of(const SamplePlan& plan) {
    u32 highest = 0;
    for (const TimeSample& time_sample : plan.time_samples) {
        const StepIntegers& settings = time_sample.settings;
        highest = std::max(highest, settings.last_colour | settings.dither_mask | settings.colour_page);
    }
    return highest + 1;
}

} // namespace

void TileQueue::start(const PlanPart& part, const Strategy& strategy, std::size_t max_bytes) {
    part_ = &part;
    strategy_ = &strategy;
    measured_steps_ = pending_steps_ = 0;
    colours_ = shared_colours_for(colour_codes_of(*part.plan));

    std::span<const Survey::HotCell> hot_cells = strategy.survey.hot_cells;
    double spread = strategy.survey.in_frame;
    for (const auto& hot : hot_cells) spread -= hot.share;
    if (strategy.hot_cell != no_cell) hot_cells = hot_cells.subspan(1);
    const TileMap& map = strategy.tiling.groups;
    demand_.assign(map.tiles, std::max(spread, 0.0) * strategy.block_threads / map.tiles);
    for (const auto& hot : hot_cells) demand_[map.tile_of(hot.cell)] += hot.share * strategy.block_threads;

    allocate(max_bytes);
}

void TileQueue::allocate(std::size_t max_bytes) {
    const Tiling& tiling = strategy_->tiling;
    const bool weighted = part_->format.weighted();
    const std::size_t cells = part_->format.grid.cells();
    // A chunk takes a whole number of 32-byte sectors.
    chunks_ = {.chunk_quads = chunk_threads * chunk_quads_per_thread};
    chunks_.stride = round_up(chunks_.chunk_quads + tiling.within_group.tiles, 2U);
    const double queues = 2 + (tiling.has_two_levels() ? double(chunks_.stride) / chunks_.chunk_quads : 0);

    // A launch costs about as much as a batch, and each emptying of a queue rewrites every packed bin. So a queue
    // should hold many batches for each block, and many records for each cell.
    const std::size_t one_batch_each = strategy_->schedule.slots * strategy_->block_shared_bytes;
    const std::size_t ample = std::max(64 * one_batch_each, 128 * cells);
    const std::size_t needed = 2 * part_->orbits.samples * sizeof(u32);
    const auto allowed = std::size_t(double(std::min(max_bytes, max_queue_bytes)) / queues);
    queue_quads_ = std::max(std::min({ample, needed, allowed}), one_batch_each) / quad_bytes;

    // Each task's last chunk may be part empty. Growing a buffer between launches would wait for the GPU.
    const std::size_t max_tasks = tiling.groups.tiles + (tiling.has_two_levels() ? 2 : 16) * hardware_.processors;
    const std::size_t chunks = tiling.has_two_levels() ? queue_quads_ / chunks_.chunk_quads + max_tasks : 0;
    const std::size_t quads = 2 * queue_quads_ + chunks * chunks_.stride;
    if (bytes() > std::max(max_bytes, quads * quad_bytes)) release();
    memory_.reserve(quads * records_per_quad, "the tiled mode's queue");
    queues_[0].records = memory_.data();
    queues_[1].records = queues_[0].records + queue_quads_ * records_per_quad;
    chunks_.records = queues_[1].records + queue_quads_ * records_per_quad;
    chunks_.runs = chunk_runs_.reserve(chunks * tiling.within_group.tiles, "the tiles' runs");
    device_claims_.reserve(tiling.groups.tiles, "the tiles' counts");
    claims_.reserve(tiling.groups.tiles, "the tiles' counts");
    runs_.reserve(tiling.groups.tiles, "the tiles' runs");
    tasks_.reserve(max_tasks, "the tiles' tasks");
    allow_all_shared_memory(function_of(sum_kernel(weighted, tiling.has_two_levels())));
    if (tiling.has_two_levels()) allow_all_shared_memory(function_of(chunk_sort_kernel(weighted)));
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
    const u32 tiles = strategy.tiling.groups.tiles, blocks = strategy.schedule.slots;
    const auto buffer_quads = u32((strategy.block_shared_bytes - table_bytes) / quad_bytes);
    const BatchLayout layout = plan_batch(demand_, buffer_quads - cursor_quads(tiles), max_batch_steps);
    const std::size_t shared_bytes = table_bytes + (cursor_quads(tiles) + layout.quads) * quad_bytes;

    // The warm-up deposits nothing, so it is not measured. Until something is, launches are short.
    const u64 warm_up_left = part_->orbits.warm_up - std::min(u64(part_->orbits.warm_up), arguments.time);
    const u64 warm_up_batches = divide_up(warm_up_left, u64(layout.steps));
    u64 max_batches = queue_quads_ / layout.quads / blocks;
    if (measured_steps_ == 0) max_batches = std::min(max_batches, warm_up_batches + 1);
    const u64 steps = std::min(arguments.end_time - arguments.time, max_batches * layout.steps);
    const auto batches = u32(divide_up(steps, u64(layout.steps))), full_batches = u32(steps / layout.steps);
    const bool measures = pending_steps_ == 0 && full_batches > warm_up_batches;

    const Queue& queue = queues_[launches_++ % queues_.size()];
    arguments.end_time = arguments.time + steps;
    arguments.sort = {.map = strategy.tiling.groups,
                      .index_shift = strategy.tiling.index_shift,
                      .runs = runs_.upload(layout.runs, stream_, "the tiles' runs"),
                      .queue = queue.records,
                      .demand = device_claims_.data(),
                      .batch_steps = layout.steps,
                      .batch_quads = layout.quads,
                      .batches_per_block = batches,
                      .measured_batch = measures ? full_batches - 1 : batches,
                      .hot_cell = strategy.hot_cell};
    if (measures) check(cudaMemsetAsync(device_claims_.data(), 0, tiles * sizeof(u32), stream_), "clearing");
    check(cudaStreamWaitEvent(stream_, queue.summed.get()), "rendering");
    launch_function(kernel.function, {blocks, strategy.block_threads, hardware_.shared_to_request(shared_bytes)},
                    stream_, &arguments);
    check(cudaEventRecord(queue.sorted.get(), stream_), "rendering");
    if (measures) {
        check(cudaMemcpyAsync(claims_.data(), device_claims_.data(), tiles * sizeof(u32), cudaMemcpyDefault, stream_),
              "rendering");
        check(cudaEventRecord(demand_arrived_.get(), stream_), "rendering");
        const double busy_blocks = double(std::min(part_->orbits.count(), strategy.walkers())) / strategy.block_threads;
        pending_steps_ = std::max(busy_blocks, 1.0) * layout.steps;
    }
    sum(queue, layout, batches * blocks, arguments.bins);
}

void TileQueue::join() {
    for (const Queue& queue : queues_) check(cudaStreamWaitEvent(stream_, queue.summed.get()), "rendering");
}

void TileQueue::sum(const Queue& queue, const BatchLayout& layout, u32 batches, const Bins& bins) {
    const Tiling& tiling = strategy_->tiling;
    const HistogramFormat& format = part_->format;
    cudaStream_t stream = sum_stream_.get();
    std::vector<TileTask> tasks = plan_tasks(layout, tiling, batches, hardware_.processors);
    u32 all_chunks = 0, max_chunks = 0;
    for (TileTask& task : tasks) {
        const u32 count = divide_up(task.batches * task.quads, chunks_.chunk_quads);
        task.first_chunk = std::exchange(all_chunks, all_chunks + count);
        max_chunks = std::max(max_chunks, count);
    }
    const SumArguments arguments{tiling,       tasks_.upload(tasks, stream, "the tiles' tasks"), queue.records, chunks_,
                                 layout.quads, u32(part_->plan->class_weights.size()),           colours_,      bins};
    const u32 tiles = tiling.within_group.tiles, rows = u32(tasks.size());
    check(cudaStreamWaitEvent(stream, queue.sorted.get()), "rendering");
    if (tiling.has_two_levels()) {
        const std::size_t shared_bytes = std::size_t(chunks_.stride) * quad_bytes + (tiles + 1) * sizeof(u32);
        launch(chunk_sort_kernel(format.weighted()),
               {{max_chunks, rows}, chunk_threads, hardware_.shared_to_request(shared_bytes)}, stream, arguments);
    }
    launch(sum_kernel(format.weighted(), tiling.has_two_levels()),
           {{tiles, rows}, threads_per_processor, hardware_.shared_to_request(sum_shared_bytes(tiling.tiles, format))},
           stream, arguments);
    check(cudaEventRecord(queue.summed.get(), stream), "rendering");

    // Everything is written once and read once. This counts the second queue as full, and every bin as touched.
    const double quads = double(layout.quads) * batches * (tiling.has_two_levels() ? 2 : 1);
    const double bins_summed = double(rows) * tiles * tiling.tiles.tile_cells;
    traffic_bytes_ += 2 * (quads * quad_bytes + bins_summed * double(small_bin_bytes(Mode::tiled, format)));
}

} // namespace kiln::cuda
