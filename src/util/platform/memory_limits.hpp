#pragma once

#include <cstddef>
#include <filesystem>

namespace kiln {

/// The bytes that this process could still take without swapping, or passing its container's limit or a `ulimit`.
std::size_t available_memory();

/// The bytes that a render's buffers may take: available_memory(), less the address space that its threads will need.
std::size_t plannable_memory();

/// The bytes left under the limits of this process's control groups (version 1 or 2). /proc and /sys are under `root`.
std::size_t room_in_control_groups(const std::filesystem::path& root = "/");

} // namespace kiln
