#pragma once
// What a checkpoint says about its totals.

#include "render/checkpoint/coverage.hpp"
#include "render/interface/options.hpp"
#include "sampling/plan.hpp"

#include <set>

namespace kiln {

/// A shard's part of a pass that has this many samples.
SampleRange range_of(const Shard& shard, u64 samples);

struct Manifest {
    Flame flame; ///< The flame as it was rendered, at the quality that was asked for.
    /// A checkpoint keeps only the look, the seed to go on with, the frame, the jitter, the precision, the shard, the
    /// depth and the transparency. None of them is automatic.
    RenderOptions options;
    HistogramFormat format;
    std::set<std::string> makers; ///< The maker_of() text of every device that has added samples.
    std::vector<Coverage> passes; ///< The samples that each pass holds.
    double seconds_left = 0;      ///< The time that a render by time alone still had when it was saved.
};

/// The quality of the samples that the manifest lists.
double quality_held(const Manifest& manifest);

/// Whether the first manifest lists every sample that the second does.
bool includes(const Manifest& more, const Manifest& less);

/// Names a release of Kiln and a kind of device. One maker always gives the same bits, unless it has float bins.
std::string maker_of(const std::string& kind_of_device, bool float_bins);

/// A warning if the samples come from more than one maker.
std::optional<Warning> mixed_makers(const Manifest& manifest);

/// Why the totals of the two cannot be added, as a clause such as "the flames differ"; empty if they can.
/// Tone, filters, names, qualities and seeds may differ.
std::string mismatch(const Manifest& a, const Manifest& b);

} // namespace kiln
