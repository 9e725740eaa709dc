#pragma once

#include "render/checkpoint/manifest.hpp"

#include <filesystem>
#include <functional>
#include <span>

namespace kiln {

struct MergeOptions {
    bool force = false;                       ///< Replaces the output whatever it holds.
    std::function<void(const Warning&)> warn; ///< Hears of shards that are missing or unfinished, and of mixed makers.
    std::function<bool()> stopped;            ///< Is asked often, and true ends the merge with an Error.
};

/// Writes the sum of one checkpoint or more, and returns its manifest: the first one's tone and seed, and the highest
/// quality. The output may be one of the inputs. Throws Error, before it writes, if the inputs are of different renders
/// or share a sample, if a render is saving to the output, or if the output holds anything that the sum lacks.
Manifest merge_checkpoints(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
                           const MergeOptions& options = {});

} // namespace kiln
