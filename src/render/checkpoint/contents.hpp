#pragma once
// The JSON text at a checkpoint's end.

#include "render/checkpoint/manifest.hpp"

#include <span>

namespace kiln {

/// A checkpoint past these limits is refused, in reading and in writing. docs/large.md states them.
namespace checkpoint_limits {
inline constexpr u64 ranges = u64(2) * Shard::max_count; ///< Ranges of samples, over all passes.
inline constexpr u64 cells = u64(1) << 35;               ///< Cells, over all passes.
inline constexpr u64 description_bytes = u64(256) << 20;
} // namespace checkpoint_limits

/// These two throw InputError, naming the file, for what is past a limit.
void check_limits(const Manifest& manifest, const std::string& file);
void check_description_bytes(u64 bytes, const std::string& file);

/// Where a run of one pass's cells is kept.
struct StoredBlock {
    u64 pass = 0, first_cell = 0, cells = 0;
    u64 bytes = 0, checksum = 0;
    u64 offset = 0; ///< The offset is not stored, because blocks follow one another.
};

struct Contents {
    Manifest manifest;
    std::vector<StoredBlock> blocks;
};

std::string contents_text(const Manifest& manifest, std::span<const StoredBlock> blocks);

/// Throws InputError, naming the file, unless the text describes a render. The blocks are not checked.
Contents parse_contents(std::string_view text, const std::string& file);

} // namespace kiln
