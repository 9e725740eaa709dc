#pragma once
// What the module kiln-mpi.so offers. It alone links MPI, so that the programs start where MPI is not installed.

#include "util/kernel/portable.hpp"

namespace kiln {

/// MPI ends the job if one of these fails.
struct MpiCalls {
    void (*start)(int& rank, int& size, int& node_rank, int& node_size);
    void (*add_up)(u64* values, int count, bool leads);
    void (*gather)(const void* own, int bytes, void* all);
    void (*abort)(int status);
    void (*finish)();
};

} // namespace kiln

extern "C" const kiln::MpiCalls kiln_mpi_calls_1;
