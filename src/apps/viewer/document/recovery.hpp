#pragma once
// Unsaved work, kept on disk in case the viewer ends without asking about it.

#include "apps/viewer/document/document.hpp"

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

    /// Leaves the work on disk.
    ~RecoveryFile();
    RecoveryFile(const RecoveryFile&) = delete;
    RecoveryFile& operator=(const RecoveryFile&) = delete;

    /// These throw Error.
    void store(const UnsavedWork& work) const;
    UnsavedWork load() const;
    void discard() const;

    const std::filesystem::path& path() const { return path_; }

private:
    RecoveryFile(const std::filesystem::path& path, bool is_new);
    std::filesystem::path lock_path() const { return path_.string() + ".lock"; }

    std::filesystem::path path_;
    int lock_ = -1;
};

} // namespace kiln::viewer
