#pragma once
// The JSON text at a checkpoint's end.

#include "checkpoint/manifest.hpp"

#include <span>

namespace kiln {

/// Where a run of one pass's cells is kept.
struct StoredBlock {
    u64 pass = 0, first_cell = 0, cells = 0;
    u64 bytes = 0, checksum = 0;
    u64 offset = 0; ///< Not stored: blocks follow one another.
};

struct Contents {
    Manifest manifest;
    std::vector<StoredBlock> blocks;
};

std::string contents_text(const Manifest& manifest, std::span<const StoredBlock> blocks);

/// Throws InputError, naming the file, unless the text describes a render. The blocks are not checked.
Contents parse_contents(std::string_view text, const std::string& file);

} // namespace kiln
