#pragma once

#include "accumulation/host/mode.hpp"
#include "util/kernel/portable.hpp"

#include <cstddef>

namespace kiln {

/// `automatic` asks for the GPU if there is one, and else the CPU. A device that is open is never automatic.
enum class Backend { cuda, cpu, automatic };

constexpr std::string_view name_of(Backend backend) {
    return std::array<std::string_view, 3>{"cuda", "cpu", "auto"}[int(backend)];
}

/// When a GPU compiles a kernel for the flame's structure. The general kernel gives the same bits, more slowly.
enum class Specialise {
    when_it_pays,  ///< If the kernel is cached, or the render is long enough to repay compiling it.
    in_background, ///< Run the general kernel until the compile is done.
    always,
    never,
};

/// How a plan is run. Nothing here changes a sample.
struct Accumulation {
    Mode mode = Mode::automatic;
    u64 walkers = 0; ///< About the most orbits to run at once; 0 fills the device.
    Specialise specialise = Specialise::when_it_pays;
    std::size_t working_bytes = ~std::size_t(0); ///< Caps the queues, which come on top of the totals and bins.
    bool runs_beside_others = false;             ///< Whether other renders fill what this one leaves of a GPU.
};

} // namespace kiln
