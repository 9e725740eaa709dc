#include "render/checkpoint/lock.hpp"

#include "render/checkpoint/blocks.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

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

} // namespace

CheckpointLock::CheckpointLock(const fs::path& checkpoint) try {
    check_writable(checkpoint);
    if (fs::is_other(checkpoint)) return;
    // Some cluster file systems have no locks, and a render there goes on without one.
    if (lock_.emplace(lock_path_of(checkpoint)).status() == FileLock::Status::busy)
        throw make_error("another render or merge is saving to {}; wait for it, or save to another name",
                         checkpoint.string());
} catch (const std::system_error& error) {
    throw make_error("cannot lock {}: {}", checkpoint.string(), error.code().message());
}

} // namespace kiln
