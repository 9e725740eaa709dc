#pragma once

#include "util/kernel/portable.hpp"

#include <cstddef>

namespace kiln::cuda {

/// What a GPU offers, after its Limits.
struct Hardware {
    int architecture = 0; ///< 90 for sm_90.
    u32 processors = 0;
    std::size_t shared_per_block = 0;
    std::size_t memory_bytes = 0;
    bool vector_atomics = false;
    bool has_machine_code = true; ///< False if the driver must compile the precompiled kernels from their PTX.
};

} // namespace kiln::cuda
