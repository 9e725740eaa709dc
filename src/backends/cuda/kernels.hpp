#pragma once
// The precompiled kernels, as handles for launch().

#include "backends/cuda/kernel/arguments.hpp"
#include "backends/histogram_builder.hpp"

namespace kiln::cuda {

/// Takes IterateArguments and runs any flame, in any mode.
const void* general_kernel();

/// The value of IterateArguments::general_mode. No function here takes Mode::automatic.
constexpr u8 general_mode(Mode mode, bool weighted) { return u8(2 * int(mode) + int(weighted)); }

/// Whether the precompiled kernels hold machine code that a card of this architecture runs.
bool has_machine_code_for(int architecture);

/// Takes SumArguments; a row of blocks for each task, with a block for each of its chunks.
const void* chunk_sort_kernel(bool weighted);

/// Takes SumArguments; a row of blocks for each task, with a block for each tile of its group.
const void* sum_kernel(bool weighted, bool has_two_levels);

/// The shared memory that the sum kernel needs beside a tile's bins.
std::size_t sum_table_bytes();
/// How the summing kernel keeps a table of this many colour codes.
SharedColours shared_colours_for(u32 codes);

/// Takes AddArguments; one thread for each total.
const void* add_kernel();

/// Takes a LossMap; one thread for each pixel.
const void* loss_map_kernel();

/// Takes DrainArguments.
const void* drain_kernel(Mode mode, bool weighted);

} // namespace kiln::cuda
