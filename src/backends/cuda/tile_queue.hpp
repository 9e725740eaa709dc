#pragma once

#include "accumulation/host/tile_planner.hpp"
#include "backends/cuda/kernel/arguments.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/strategy.hpp"

namespace kiln::cuda {

inline constexpr std::size_t max_queue_bytes = std::size_t(16) << 30;

/// The host's side of the tiled mode: it owns the queues, and sizes each launch's runs by the demand that the
/// launches before it measured. Two queues take turns, and are summed on a stream of their own, so that each kernel
/// gets the processors that the end of the last one leaves idle.
class TileQueue {
public:
    TileQueue(const Hardware& hardware, cudaStream_t stream) : hardware_(hardware), stream_(stream) {}

    /// Makes ready for a part, taking no more than `max_bytes` of memory. Both arguments must outlive its runs.
    void start(const PlanPart& part, const Strategy& strategy, std::size_t max_bytes);
    void release() { memory_.release(); }
    std::size_t bytes() const { return memory_.capacity() * sizeof(u32); }

    /// Iterates from arguments.time and sums the samples. Brings arguments.end_time forward if the queue would fill.
    void run(const Kernel& kernel, std::size_t table_bytes, IterateArguments& arguments);

    /// Makes the stream wait for the sums.
    void join();

    /// The bytes that the launches since the last call have read and written, in the queues and the packed bins.
    double take_traffic_bytes() { return std::exchange(traffic_bytes_, 0); }

private:
    struct Queue {
        u32* records = nullptr;
        OwnedEvent sorted = make_event(), summed = make_event();
    };

    void allocate(std::size_t max_bytes);
    void collect_demand();
    void sum(const Queue& queue, const BatchLayout& layout, u32 batches, const Bins& bins);

    Hardware hardware_;
    cudaStream_t stream_;
    const PlanPart* part_ = nullptr;
    const Strategy* strategy_ = nullptr;
    SharedColours colours_{};

    std::vector<double> demand_; ///< By tile: records per step of a block.
    double measured_steps_ = 0;  ///< The block steps that demand_ averages; 0 while it is the survey's guess.
    double pending_steps_ = 0;   ///< The block steps of a measurement that is on its way to the host.
    OwnedEvent demand_arrived_ = make_event();
    PinnedBuffer<u32> claims_;

    DeviceBuffer<u32> memory_; ///< Holds both queues and, after them, any second level's.
    std::array<Queue, 2> queues_;
    std::size_t launches_ = 0;
    OwnedStream sum_stream_ = make_stream(Priority::low);
    std::size_t queue_quads_ = 0;
    ChunkQueue chunks_{};
    double traffic_bytes_ = 0;
    DeviceBuffer<u32> device_claims_, chunk_runs_;
    DeviceBuffer<TileTask> tasks_;
    DeviceBuffer<RunCursor> runs_;
};

} // namespace kiln::cuda
