#pragma once
// A block is a run of cells, compressed as a checkpoint stores it.

#include "util/kernel/portable.hpp"

#include <span>
#include <string>
#include <string_view>

namespace kiln {

inline constexpr u64 max_block_cells = 16'384;

/// Sorts the totals' bytes by channel and significance, drops those that are 0 in every cell, and deflates the rest.
std::string pack_block(std::span<const u64> totals, int channels);

/// Returns false unless the bytes hold exactly that many totals.
bool unpack_block(std::string_view bytes, std::span<u64> totals, int channels);

u32 checksum_of(std::string_view bytes);

} // namespace kiln
