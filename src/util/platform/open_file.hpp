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

/// Owns a file descriptor. Its number is never that of a closed standard stream, whose text would land in the file.
class OpenFile {
public:
    OpenFile(const std::filesystem::path& path, int flags) : OpenFile(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}

    /// Takes over the result of a system call that opens something.
    explicit OpenFile(int descriptor) : descriptor_(checked_call(descriptor)) {
        if (descriptor > STDERR_FILENO) return;
        descriptor_ = duplicate(descriptor);
        ::close(descriptor);
        checked_call(descriptor_);
    }
    ~OpenFile() {
        if (descriptor_ >= 0) ::close(descriptor_);
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    /// A second descriptor for the same open file, or -1.
    static int duplicate(int descriptor) { return ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

    int descriptor() const { return descriptor_; }

    /// Some file systems report a failed write only now.
    void close() { checked_call(::close(std::exchange(descriptor_, -1))); }

private:
    int descriptor_;
};

} // namespace kiln
