#include "util/platform/output_file.hpp"

#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// What a path leads to: an ordinary file, one of this process's descriptors or, if neither is set, a pipe or a device.
struct Destination {
    std::optional<fs::path> file;
    std::optional<int> own_descriptor;
};

Destination destination_of(const fs::path& path) {
    const fs::file_status status = fs::status(path);
    if (fs::is_directory(status) || !path.has_filename())
        throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    fs::path target = fs::absolute(path);
    while (fs::is_symlink(target)) {
        const fs::path folder = fs::canonical(target.parent_path());
        if (folder.native().starts_with("/proc/")) {
            if (folder != fs::canonical("/proc/self/fd")) return {};
            return {.own_descriptor = std::stoi(target.filename())};
        }
        target = folder / fs::read_symlink(target);
    }
    if (fs::exists(status)) checked_call(::access(path.c_str(), W_OK));
    if (fs::is_other(status)) return {};
    return {.file = fs::weakly_canonical(target)};
}

/// Calls `write`, and turns a std::system_error into an Error that names the path.
auto with_path_in_errors(const fs::path& path, const auto& write) {
    try {
        return write();
    } catch (const std::system_error& error) {
        const bool no_folder = error.code() == std::errc::no_such_file_or_directory;
        throw make_error("cannot write {}: {}", path.string(), no_folder ? "no such folder" : error.code().message());
    }
}

} // namespace

std::optional<fs::path> file_to_replace(const fs::path& path) {
    return with_path_in_errors(path, [&] { return destination_of(path).file; });
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    with_path_in_errors(path_, [&] {
        const auto [file, own_descriptor] = destination_of(path_);
        if (file) {
            target_ = *file;
            temporary_.emplace(target_.parent_path());
            struct stat old {};
            if (::stat(target_.c_str(), &old) == 0) ::fchmod(descriptor(), old.st_mode & 0777);
        } else if (own_descriptor) {
            // Reopening the stream would lose the position that it shares with the shell, and fail for a socket.
            stream_.emplace(OpenFile::duplicate(*own_descriptor));
            if ((::fcntl(descriptor(), F_GETFL) & O_ACCMODE) == O_RDONLY)
                throw std::system_error(std::make_error_code(std::errc::bad_file_descriptor));
        } else {
            stream_.emplace(path_, O_WRONLY | O_APPEND);
        }
    });
}

void OutputFile::append(std::string_view bytes) {
    with_path_in_errors(path_, [&] {
        while (!bytes.empty()) {
            const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor(), bytes.data(), bytes.size()));
            // Another process that shares the stream may have made it non-blocking.
            if (pollfd ready{descriptor(), POLLOUT, 0}; written < 0 && errno == EAGAIN)
                ::poll(&ready, 1, -1);
            else
                bytes.remove_prefix(checked_call(written));
        }
    });
}

void OutputFile::write_at(u64 offset, std::string_view bytes) {
    with_path_in_errors(path_, [&] {
        if (stream_) throw std::system_error(std::make_error_code(std::errc::invalid_seek));
        for (std::size_t done = 0; done < bytes.size();)
            done += checked_call(
                TEMP_FAILURE_RETRY(::pwrite(descriptor(), &bytes[done], bytes.size() - done, offset + done)));
    });
}

void OutputFile::sync() {
    if (stream_) return;
    with_path_in_errors(path_, [&] { checked_call(::fsync(descriptor())); });
    is_synced_ = true;
}

void OutputFile::commit() {
    with_path_in_errors(path_, [&] { temporary_ ? temporary_->rename_to(target_) : stream_->close(); });
    if (!is_synced_) return;
    // The file is in place by now, so a folder that cannot be read or synced is no failure.
    if (const int folder = ::open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0)
        ::fsync(OpenFile(folder).descriptor());
}

void check_writable(const fs::path& path) {
    const Destination destination = with_path_in_errors(path, [&] { return destination_of(path); });
    // Opening a named pipe would wait for its reader, and closing it would end the reader's input.
    if (destination.file || destination.own_descriptor) const OutputFile never_committed(path);
}

} // namespace kiln
