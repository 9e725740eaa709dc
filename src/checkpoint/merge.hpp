#pragma once

#include "checkpoint/manifest.hpp"

#include <filesystem>
#include <span>

namespace kiln {

/// Writes the sum of one checkpoint or more, and returns its manifest: the first one's tone and seed, and the highest
/// quality. The output may be one of the inputs. Throws Error if they are of different renders or share a sample.
Manifest merge_checkpoints(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output);

} // namespace kiln
