#pragma once

#include "util/platform/file_lock.hpp"

#include <optional>

namespace kiln {

/// The sole right to save to a checkpoint's path. Each save replaces the checkpoint itself, so the lock is on a hidden
/// file beside it. The system releases the lock of a process that dies.
class CheckpointLock {
public:
    /// Throws Error if another render or merge has the lock, or if the checkpoint cannot be written.
    explicit CheckpointLock(const std::filesystem::path& checkpoint);

private:
    std::optional<FileLock> lock_; ///< Empty for a device or a pipe, which needs no lock.
};

} // namespace kiln
