#pragma once
// What a Press has to do, worked out from a flame, the options and what was saved.

#include "render/press.hpp"

namespace kiln {

struct Order {
    Manifest manifest;                       ///< With the samples that there are already.
    std::shared_ptr<const Checkpoint> saved; ///< Holds those, if any.
    bool must_save = false;                  ///< Even if no sample is added.
    Flame sampled;                           ///< The flame at a quality that includes every sample that may be made.
    u64 first_sample = 0;                    ///< New samples are the lowest numbers from here on that are missing,
    u64 goal = 0;                            ///< until each pass holds this many.
    u64 pass_samples = 0;                    ///< What the flame's own quality asks for.
    std::optional<double> seconds; ///< The time to sample for, as asked or as left by a render that was stopped.
    bool by_time_alone = false;    ///< Only that time, or a full histogram, ends the render.

    /// Over all passes.
    u64 missing() const;
    /// Of the samples that there are.
    double quality() const;
};

/// Throws Error if the flame cannot be rendered, if what was saved is another render's, or if the ranks were not all
/// asked for the same.
Order make_order(const Flame& flame, const RenderSettings& settings, const PressOptions& options, const Device& device,
                 const Cluster& cluster);

} // namespace kiln
