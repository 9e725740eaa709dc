#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace kiln {

/// Throws std::system_error for a system call that has failed.
template <class Result> Result checked_call(Result result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

class OpenFile {
public:
    OpenFile(const std::filesystem::path& path, int flags)
        : descriptor_(checked_call(::open(path.c_str(), flags | O_CLOEXEC, 0666))) {}
    ~OpenFile() {
        if (descriptor_ >= 0) ::close(descriptor_);
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    int descriptor() const { return descriptor_; }

    /// Some file systems report a failed write only now.
    void close() { checked_call(::close(std::exchange(descriptor_, -1))); }

private:
    int descriptor_;
};

} // namespace kiln
