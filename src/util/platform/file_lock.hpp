#pragma once

#include "util/platform/open_file.hpp"

namespace kiln {

/// An exclusive lock among processes, on an empty file that exists while the lock is held. The system releases the lock
/// of a process that dies.
class FileLock {
public:
    /// `busy` means that someone else holds the lock, and `unsupported` that the file system has no locks.
    enum class Status { held, busy, unsupported };

    /// Tries to take the lock, without waiting. Throws std::system_error if the file cannot be made.
    explicit FileLock(std::filesystem::path path);
    ~FileLock();

    Status status() const { return status_; }

private:
    std::filesystem::path path_;
    std::optional<OpenFile> file_;
    Status status_ = Status::held;
};

} // namespace kiln
