#pragma once

#include "backends/options.hpp"
#include "backends/statistics.hpp"
#include "sampling/plan_part.hpp"

namespace kiln {

/// Fills one histogram on one device, a slice at a time, so that its caller can show progress or stop. Several can
/// exist at once; each is used by one thread at a time.
class HistogramBuilder {
public:
    virtual ~HistogramBuilder() = default;

    /// Clears the histogram and the statistics, and makes ready to draw the part's samples. Memory is kept from one
    /// start to the next. Throws Error if the histogram does not fit.
    virtual void start(const PlanPart& part, const Accumulation& accumulation) = 0;

    /// Turns to another part of the same format, and keeps the totals and the statistics.
    virtual void extend(const PlanPart& part) = 0;

    /// Adds a run of totals that were made elsewhere in the same format. The statistics leave them out.
    virtual void add(std::size_t first_total, std::span<const u64> on_host) = 0;

    /// Runs about this many more iterations, or what is left, and may return before the device has finished them.
    /// Warm-up counts among them, so that a call's time depends only on its size. Builders on one device with the same
    /// part, walkers and calls have drawn the same samples, whatever their modes.
    virtual void advance(u64 iterations) = 0;

    /// The share of the latest part that advance() has covered; exactly 1 at the end.
    virtual double progress() const = 0;

    /// Waits for the device and drains the mode's bins into the totals. The render can go on afterwards.
    virtual Statistics flush() = 0;

    /// The totals as of flush(), in the device's memory. They are valid until the next advance() or start().
    virtual HistogramView totals() const = 0;

    /// Copies a run of the totals to the host.
    virtual void read(std::size_t first_total, std::span<u64> to_host) const = 0;

    /// Copies all the totals to the host.
    Histogram histogram() const {
        const HistogramFormat format = totals().format;
        Histogram copy{format, std::vector<u64>(format.total_count())};
        read(0, copy.totals);
        return copy;
    }
};

} // namespace kiln
