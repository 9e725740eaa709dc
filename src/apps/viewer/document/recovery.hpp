#pragma once
// Keeps unsaved work on disk, in case the viewer crashes or is killed.

#include "apps/viewer/document/document.hpp"
#include "util/platform/file_lock.hpp"

namespace kiln::viewer {

/// The folder kiln/recovery in the user's state folder; empty if the user has none.
std::filesystem::path recovery_folder();

/// One viewer's unsaved work, stored as a flame pack. The owner holds a lock that the system drops when the process
/// ends, so a file that can be locked was left behind by a crash.
class RecoveryFile {
public:
    /// Locks a new name in the folder, and writes no work yet. Throws Error.
    static std::unique_ptr<RecoveryFile> create(const std::filesystem::path& folder);
    /// Locks the newest file that was left behind, so that no other viewer offers it; null if there is none.
    static std::unique_ptr<RecoveryFile> claim(const std::filesystem::path& folder);

    /// store() and load() throw Error.
    void store(const UnsavedWork& work) const;
    UnsavedWork load() const;
    void discard() const;

    const std::filesystem::path& path() const { return path_; }

private:
    explicit RecoveryFile(const std::filesystem::path& path) : path_(path), lock_(path.string() + ".lock") {}
    /// Returns null if the file's lock cannot be taken.
    static std::unique_ptr<RecoveryFile> try_lock(const std::filesystem::path& path);

    std::filesystem::path path_;
    FileLock lock_;
};

} // namespace kiln::viewer
