#include "render/checkpoint/lock.hpp"

#include "render/checkpoint/blocks.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <sys/file.h>
#include <sys/stat.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// All links to a checkpoint lead to one lock, even before the checkpoint exists.
fs::path lock_path_of(const fs::path& checkpoint) {
    fs::path target = fs::absolute(checkpoint);
    while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);
    // The checkpoint's own name may already be as long as a name can be.
    return target.parent_path() / fmt::format(".kiln.{:08x}.lock", checksum_of(target.filename().native()));
}

bool is_at(const OpenFile& file, const fs::path& path) {
    struct stat opened {};
    struct stat named {};
    checked_call(::fstat(file.descriptor(), &opened));
    return ::stat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

} // namespace

CheckpointLock::CheckpointLock(const fs::path& checkpoint) try {
    check_writable(checkpoint);
    if (fs::is_other(checkpoint)) return;
    path_ = lock_path_of(checkpoint);
    // The last holder removes the file, and may do so between our opening and locking it.
    do {
        file_.emplace(path_, O_RDWR | O_CREAT | O_NOFOLLOW);
        // Some cluster file systems have no locks, and a render there goes on without one.
        if (::flock(file_->descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            throw make_error("another render or merge is saving to {}; wait for it, or save to another name",
                             checkpoint.string());
    } while (!is_at(*file_, path_));
} catch (const std::system_error& error) {
    throw make_error("cannot lock {}: {}", checkpoint.string(), error.code().message());
}

CheckpointLock::~CheckpointLock() {
    if (file_) ::unlink(path_.c_str());
}

} // namespace kiln
