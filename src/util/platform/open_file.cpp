#include "util/platform/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace kiln {

OpenFile::OpenFile(const std::filesystem::path& path) : OpenFile(path, O_RDONLY) {}

OpenFile::OpenFile(const std::filesystem::path& path, int open_flags)
    : OpenFile(::open(path.c_str(), open_flags | O_CLOEXEC, 0666)) {}

OpenFile::OpenFile(int descriptor) : descriptor_(checked_call(descriptor)) {
    if (descriptor > STDERR_FILENO) return;
    descriptor_ = duplicate(descriptor);
    ::close(descriptor);
    checked_call(descriptor_);
}

OpenFile::~OpenFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

int OpenFile::duplicate(int descriptor) { return ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

std::optional<std::size_t> OpenFile::size() const {
    struct stat status {};
    checked_call(::fstat(descriptor_, &status));
    return S_ISREG(status.st_mode) ? std::optional(std::size_t(status.st_size)) : std::nullopt;
}

std::size_t OpenFile::read_at(std::size_t offset, std::span<char> bytes) const {
    std::size_t done = 0;
    for (ssize_t count = 1; count > 0 && done < bytes.size(); done += count)
        count =
            checked_call(TEMP_FAILURE_RETRY(::pread(descriptor_, &bytes[done], bytes.size() - done, offset + done)));
    return done;
}

void OpenFile::close() { checked_call(::close(std::exchange(descriptor_, -1))); }

bool is_same_file(int descriptor, const std::filesystem::path& path) {
    struct stat opened {};
    struct stat named {};
    return ::fstat(descriptor, &opened) == 0 && ::stat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

} // namespace kiln
