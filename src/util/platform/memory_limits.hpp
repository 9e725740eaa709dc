#pragma once
// How much memory this process may still take.

#include <cstddef>
#include <filesystem>

namespace kiln {

/// What this process could still take without swapping, or meeting its container's limit or a `ulimit`.
std::size_t available_memory();

/// The same, less the address space that a render's threads will take. A render's buffers are sized by this.
std::size_t plannable_memory();

/// What the limits of this process's control groups, of version 1 or 2, still leave. /proc and /sys are under `root`.
std::size_t room_in_control_groups(const std::filesystem::path& root = "/");

} // namespace kiln
