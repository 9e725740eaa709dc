#include "util/platform/file_lock.hpp"

#include <sys/file.h>
#include <unistd.h>

namespace kiln {

FileLock::FileLock(std::filesystem::path path) : path_(std::move(path)) {
    // The last holder removes the file, and may do so between our opening it and locking it.
    do {
        file_.emplace(path_, O_RDWR | O_CREAT | O_NOFOLLOW);
        if (::flock(file_->descriptor(), LOCK_EX | LOCK_NB) != 0)
            status_ = errno == EWOULDBLOCK ? Status::busy : Status::unsupported;
    } while (status_ == Status::held && !is_same_file(file_->descriptor(), path_));
}

FileLock::~FileLock() {
    if (status_ != Status::busy) ::unlink(path_.c_str());
}

} // namespace kiln
