#pragma once

#include <cerrno>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>

namespace kiln {

/// Returns a system call's result, or throws std::system_error if the call failed.
template <class Result> Result checked_call(Result result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

/// Owns a file descriptor. The descriptor never has the number of a closed standard stream, because text written to
/// that stream would land in the file. Failures are thrown as std::system_error.
class OpenFile {
public:
    /// Opens the file for reading.
    explicit OpenFile(const std::filesystem::path& path);
    OpenFile(const std::filesystem::path& path, int open_flags);
    /// Takes ownership of the result of a system call that opens something.
    explicit OpenFile(int descriptor);
    ~OpenFile();
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    /// Returns a second descriptor for the same open file, or -1.
    static int duplicate(int descriptor);

    int descriptor() const { return descriptor_; }

    /// The size of an ordinary file; nothing for a folder, a pipe or a device.
    std::optional<std::size_t> size() const;

    /// Fills `bytes` from `offset` on, and returns the count read, which is short only at the end of the file.
    std::size_t read_at(std::size_t offset, std::span<char> bytes) const;

    /// Closes the file and checks the result, since some file systems report a failed write only then.
    void close();

private:
    int descriptor_;
};

/// Whether `path` leads to the file, pipe or device that is open as `descriptor`.
bool is_same_file(int descriptor, const std::filesystem::path& path);

} // namespace kiln
