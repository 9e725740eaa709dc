#pragma once
// Unsaved work, kept on disk in case the viewer ends without asking about it.

#include "apps/viewer/document/document.hpp"
#include "util/platform/file_lock.hpp"

namespace kiln::viewer {

/// kiln/recovery in the user's state folder; empty if there is no such folder.
std::filesystem::path recovery_folder();

/// One viewer's file in that folder, which is a flame pack. Its owner holds a lock that the system drops when the
/// process ends, so a file that can be locked is one that was left behind.
class RecoveryFile {
public:
    /// A name of its own, with no work under it yet. Throws Error.
    static std::unique_ptr<RecoveryFile> create(const std::filesystem::path& folder);
    /// The newest that was left behind, now out of other viewers' reach; null if there is none.
    static std::unique_ptr<RecoveryFile> claim(const std::filesystem::path& folder);

    /// These throw Error.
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
