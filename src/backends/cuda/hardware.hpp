#pragma once

#include "util/kernel/portable.hpp"

#include <cstddef>

namespace kiln::cuda {

/// What a GPU offers, after its Limits.
struct Hardware {
    int architecture = 0; ///< 90 for sm_90.
    u32 processors = 0;
    std::size_t shared_per_block = 0;
    std::size_t reserved_shared = 0; ///< What each block takes of a processor's shared memory beside its own.
    double shared_scale = 1;         ///< The shared memory that the card really has, over what its Limits allow.
    std::size_t memory_bytes = 0;
    bool vector_atomics = false;
    bool has_machine_code = true; ///< False if the driver must compile the precompiled kernels from their PTX.

    /// What a launch asks for in place of `bytes`, so that no more blocks share a processor than the Limits allow.
    std::size_t shared_to_request(std::size_t bytes) const {
        return std::size_t(double(bytes + reserved_shared) * shared_scale) - reserved_shared;
    }
};

} // namespace kiln::cuda
