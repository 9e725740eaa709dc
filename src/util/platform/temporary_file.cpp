#include "util/platform/temporary_file.hpp"

#include "util/error.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <ctime>
#include <mutex>
#include <random>
#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view hidden_prefix = ".kiln-";

std::string prefix_of_this_host() {
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    return fmt::format("{}{:x}-", hidden_prefix, std::hash<std::string_view>()(host.data()));
}

fs::path fresh_name(const fs::path& folder) {
    return folder / fmt::format("{}{}{:08x}", prefix_of_this_host(), ::getpid(), std::random_device()());
}

/// Whether a temporary file's writer has died. A writer holds a lock on its file, but some cluster file systems show a
/// lock only on the host that took it, so another host's file must also have been idle for a long time.
bool is_abandoned(const fs::path& path) try {
    constexpr std::time_t own_idle_seconds = 2, foreign_idle_seconds = 7 * 24 * 3600;
    const OpenFile file(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    struct stat status {};
    checked_call(::fstat(file.descriptor(), &status));
    // The short wait covers the instant between the creation of a file and its lock.
    const bool is_own = path.filename().native().starts_with(prefix_of_this_host());
    return S_ISREG(status.st_mode) &&
           std::time(nullptr) - status.st_mtime >= (is_own ? own_idle_seconds : foreign_idle_seconds) &&
           ::flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0;
} catch (const std::system_error&) {
    return false;
}

bool is_temporary_name(std::string_view name) {
    return name.starts_with(hidden_prefix) &&
           name.find_first_not_of("0123456789abcdef-", hidden_prefix.size()) == std::string_view::npos;
}

/// Removes what killed processes left behind. It lists each folder only once, since one may hold a million frames.
void remove_abandoned_files(const fs::path& folder) {
    static std::mutex mutex;
    static std::set<fs::path> listed;
    if (const std::scoped_lock lock(mutex); !listed.insert(folder).second) return;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored))
        if (is_temporary_name(entry->path().filename().native()) && is_abandoned(entry->path()))
            ::unlink(entry->path().c_str());
}

} // namespace

TemporaryFile::TemporaryFile(fs::path folder) : folder_(std::move(folder)) {
    remove_abandoned_files(folder_);
    // Giving a name to a nameless file needs /proc.
    const int nameless =
        ::access("/proc/self/fd", X_OK) == 0 ? ::open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    if (nameless >= 0) {
        file_.emplace(nameless);
    } else {
        name_ = fresh_name(folder_);
        file_.emplace(name_, O_WRONLY | O_CREAT | O_EXCL);
    }
    ::flock(file_->descriptor(), LOCK_EX | LOCK_NB);
}

TemporaryFile::~TemporaryFile() {
    if (!name_.empty()) ::unlink(name_.c_str());
}

void TemporaryFile::rename_to(const fs::path& target) {
    // Closing a copy of the descriptor reports delayed write errors, and keeps the lock.
    OpenFile(OpenFile::duplicate(file_->descriptor())).close();
    if (name_.empty()) {
        const fs::path name = fresh_name(folder_), link = fmt::format("/proc/self/fd/{}", file_->descriptor());
        checked_call(::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW));
        name_ = name;
    }
    fs::rename(name_, target);
    name_.clear();
    file_.reset();
}

TemporaryFolder::TemporaryFolder() {
    if (!::mkdtemp(path_.data())) throw make_error("cannot make the folder {}: {}", path_, std::strerror(errno));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

} // namespace kiln
