#pragma once
// A render can be saved, or ended by the clock, only when its histogram holds whole ranges of samples. So such a render
// runs one range after another, each a step.

#include "backends/device.hpp"
#include "render/step_sizer.hpp"

#include <span>

namespace kiln {

/// Sizes the steps. They last a fraction of a second, unless the orbits are so long that such a step would leave the
/// devices nearly idle.
class RangeSteps {
public:
    /// `devices` has each rank's device.
    RangeSteps(std::span<const DeviceTraits> devices, u64 orbit_length);

    /// The samples of the next step; 0 if none fits in the time that is left. The first step always fits.
    u64 next(double seconds_left) const;

    /// Whether a step of this size is too long to finish after a stop.
    bool is_long(u64 samples) const;

    void record(u64 samples, double seconds);

private:
    u64 orbit_length_;
    u64 filling_size_; ///< The samples of a step that has enough orbits to fill the devices.
    StepSizer sizer_;
    /// The least time that a step can take: that of the quickest step with a whole orbit or, until one has run, the
    /// last.
    double orbit_seconds_ = 0;
    bool has_run_an_orbit_ = false;
};

/// One rank's part of a range, in proportion to its speed; equal parts if `speeds` is empty. Parts are cut between
/// orbits, since one that starts inside an orbit has to run it from its beginning.
SampleRange part_of(const SampleRange& range, int rank, int ranks, std::span<const double> speeds, u64 orbit_length);

} // namespace kiln
