#pragma once

#include "sampling/plan.hpp"

#include <array>
#include <memory>
#include <string_view>

namespace kiln {

/// How samples reach the histogram. `discard` counts deposits and writes nothing: the ceiling that the others are
/// measured against.
enum class Mode { atomic, racy, packed, tiled, automatic, discard };

constexpr std::string_view name_of(Mode mode) {
    return std::array<std::string_view, 6>{"atomic", "racy", "packed", "tiled", "auto", "discard"}[int(mode)];
}

constexpr bool has_float_bins(Mode mode) { return mode == Mode::atomic || mode == Mode::racy; }

/// When a GPU compiles a kernel for the flame's structure. The general kernel gives the same bits, more slowly.
enum class Specialise {
    when_it_pays,  ///< If it is cached, or the render is long enough to repay compiling it.
    in_background, ///< Never wait: run the general kernel until the compile is done.
    always,
    never,
};

/// How a plan is run. Nothing here changes a sample.
struct Accumulation {
    Mode mode = Mode::automatic;
    u64 walkers = 0; ///< At most about this many in flight; 0 fills the device.
    Specialise specialise = Specialise::when_it_pays;
    std::size_t working_bytes = ~std::size_t(0); ///< Caps the queues, which come on top of the totals and bins.
};

/// Figures since start().
struct Statistics {
    Mode mode = Mode::automatic; ///< The one that ran.
    u64 iterations = 0;          ///< All but warm-up.
    u64 deposits = 0;            ///< Samples that fell in the frame and were sent to a bin.
    u64 held = 0;                ///< The sum of the histogram's counts.
    u64 walkers = 0;             ///< In flight at once.
    double iterate_seconds = 0;  ///< On the device's clock: clearing, warm-up, iteration and flushes, but no pauses.
    double compile_seconds = 0;  ///< Spent waiting for a kernel.
    bool specialised = false;    ///< Whether the last launch ran a kernel compiled for the flame.

    u64 lost() const { return deposits - held; }
};

/// One histogram on one device, filled a slice at a time, so that its caller can show progress or stop. Several can
/// exist at once; each is used by one thread at a time.
class HistogramBuilder {
public:
    virtual ~HistogramBuilder() = default;

    /// Clears the histogram and takes up a plan. Memory is kept from one plan to the next. Throws Error if it does
    /// not fit.
    virtual void start(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation) = 0;

    /// Takes up a plan of the same format in place of the last one, and keeps the totals and the statistics.
    virtual void extend(std::shared_ptr<const SamplePlan> plan) = 0;

    /// Adds a run of totals that were made elsewhere in the same format. The statistics leave them out.
    virtual void add(std::size_t first_total, std::span<const u64> on_host) = 0;

    /// Runs about this many more iterations, or what is left, and may return before the device has finished them.
    /// Warm-up counts among them, so that a call's time depends only on its size.
    /// HistogramBuilders on one device with the same plan, walkers and calls have made the same samples, whatever their
    /// modes.
    virtual void advance(u64 iterations) = 0;

    /// The share of the latest plan that advance() has covered; exactly 1 at the end.
    virtual double progress() const = 0;

    /// Waits for the device and empties the mode's bins into the totals. The render can go on afterwards.
    virtual Statistics flush() = 0;

    /// The totals as of flush(), in the device's memory; good until the next advance() or start().
    virtual HistogramView totals() const = 0;

    /// Copies a run of them.
    virtual void read(std::size_t first_total, std::span<u64> to_host) const = 0;

    /// A copy of them all on the host.
    Histogram histogram() const {
        const HistogramFormat format = totals().format;
        Histogram copy{format, std::vector<u64>(format.total_count())};
        read(0, copy.totals);
        return copy;
    }
};

} // namespace kiln
