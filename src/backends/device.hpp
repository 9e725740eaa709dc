#pragma once

#include "backends/histogram_builder.hpp"
#include "backends/post_processor.hpp"
#include "postprocess/loss_map.hpp"

#include <functional>
#include <string>

namespace kiln {

/// Rough figures for planning work on a device before any has been timed.
struct DeviceTraits {
    bool has_own_memory;         ///< False if histograms are kept in the host's memory.
    bool runs_behind;            ///< Whether HistogramBuilder::advance() returns before its work is done.
    double typical_rate;         ///< Iterations a second.
    u64 orbits_to_fill;          ///< Fewer orbits than this leave part of the device idle.
    u64 cautious_iterations;     ///< Take well under a second, even on a slow flame.
    std::size_t overhead_bytes;  ///< What any render takes beside its picture: code, a context, walkers, buffers.
    std::size_t max_queue_bytes; ///< The most Accumulation::working_bytes that the device can use.
};

/// A GPU, or the CPU's cores. Any thread may call it; it must outlive what it makes.
class Device {
public:
    virtual ~Device() = default;

    virtual Backend backend() const = 0;
    virtual std::string name() const = 0;
    /// The GPU's name, or the CPU's arithmetic. Devices of one kind give the same bits.
    virtual std::string kind() const = 0;
    virtual DeviceTraits traits() const = 0;

    /// How much is free now of the memory where histograms are kept.
    virtual std::size_t free_bytes() const = 0;
    /// How much of that memory a builder and a post-processor take for one strip, without the builder's queues.
    virtual std::size_t bytes_for(const HistogramFormat& strip, Mode mode, Depth depth) const = 0;

    /// The most cells that one strip of the plan may have before its builder slows down by more than a second strip
    /// costs.
    virtual std::size_t max_strip_cells(const SamplePlan&) const { return (std::size_t(1) << 31) - 1; }

    /// Why the device's builders cannot run the plan, as a clause; empty if they can.
    virtual std::string why_unsupported(const SamplePlan&) const { return {}; }
    virtual std::unique_ptr<HistogramBuilder> make_histogram_builder() = 0;
    virtual std::unique_ptr<PostProcessor> make_post_processor() = 0;

    /// Starts compiling what a later HistogramBuilder::start() with these arguments will need, and returns at once.
    virtual void prepare(const PlanPart&, const Accumulation&) {}

    /// Uninitialised memory where histograms are kept. Throws an Error that names `purpose` if it does not fit.
    virtual std::shared_ptr<void> allocate(std::size_t bytes, std::string_view purpose) = 0;
    /// Copies within that memory, or between it and the host's, and returns when that is done.
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
    /// Runs the map for each of its pixels, and returns when that is done.
    virtual void map_loss(const LossMap& map) = 0;

    /// Sets who hears that renders have become slower, for instance because a kernel did not compile. Each cause is
    /// reported once, on any thread. Call it before the first render.
    virtual void on_warning(const std::function<void(const Warning&)>&) {}
};

} // namespace kiln
