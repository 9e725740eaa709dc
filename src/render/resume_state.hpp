#pragma once

#include "backends/device.hpp"
#include "render/checkpoint/file.hpp"
#include "render/interface/report.hpp"
#include "render/job.hpp"
#include "render/mpi/ranks.hpp"

namespace kiln {

/// Which samples a render has already and which it has yet to make. A render without a checkpoint starts with none.
struct ResumeState {
    /// Throws Error if what was saved belongs to another render, or if the ranks were not all given the same job.
    ResumeState(const RenderJob& asked, const Device& device, const Ranks& ranks, const RenderControl& control);

    /// The job in the agreed precision, and at a quality that includes every sample that may be made.
    RenderJob job;
    Manifest manifest;                       ///< Lists the samples that the render has.
    std::shared_ptr<const Checkpoint> saved; ///< The checkpoint that holds those samples, if there is one.
    bool must_save = false;                  ///< Whether a checkpoint must be written even if no sample is added.
    u64 first_sample = 0;                    ///< New samples take the lowest missing numbers from this one on.
    u64 goal = 0;                            ///< The number of samples that each pass should end with.
    u64 asked_samples = 0;                   ///< The samples of one pass at the quality that was asked for.
    double seconds = HUGE_VAL;               ///< The time to sample for, as asked or as a stopped render left it.
    bool by_time_alone = false;              ///< Whether only that time, or a full histogram, ends the render.

    /// The samples that all passes together lack.
    u64 missing() const;
    /// The quality of the samples that the render has.
    double quality() const;
};

} // namespace kiln
