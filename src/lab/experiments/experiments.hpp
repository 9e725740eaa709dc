#pragma once

#include "lab/context.hpp"

namespace kiln::lab {

void run_rounds(Context& context);
void run_races(Context& context);
void run_pairs(Context& context);
void run_sectors(Context& context);
void run_l2(Context& context);
void run_padding(Context& context);
void run_merge(Context& context);
void run_compressible(Context& context);

/// How the blocks of a `rounds` launch overlap, worked out from their addresses.
struct Overlap {
    double shared_words; ///< The fraction of the words written that more than one block writes.
    u32 max_writers;
    u32 blocks_in_step; ///< The blocks that have another block's address at the same step.
};
Overlap overlap_of(u32 blocks);

/// The chart for loss against threads. A CPU starts from one thread, whose loss of 0 a logarithmic scale cannot show.
inline Chart chart_by_threads(const Hardware& hardware) {
    return hardware.is_gpu ? Chart::log_log_lines : Chart::lines;
}

/// The part of `races` that runs the renderer. Returns the largest loss, in per cent.
double race_flames(Context& context, const std::vector<u32>& thread_counts);

/// The part of `races` that looks at the values left behind. Returns a clause of the finding.
std::string race_tagged_values(Context& context);

/// A `+=` kernel that is coalesced or not and, independently of that, has conflicts or not.
struct StorePattern {
    std::string name;
    ScatterKernel kernel;
};
std::vector<StorePattern> store_patterns(const Memory& memory, const LaunchConfig& config);

/// Returns how many aligned pieces of `piece_bytes`, such as sectors or lines, the byte offsets fall in.
u32 pieces_touched(std::vector<u32> offsets, u32 piece_bytes);

} // namespace kiln::lab
