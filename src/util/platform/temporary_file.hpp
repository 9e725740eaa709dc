#pragma once

#include "util/platform/open_file.hpp"

namespace kiln {

/// A new file that vanishes unless it is renamed. It has no name where the file system allows that, so even a killed
/// process leaves nothing. Elsewhere it is a hidden file, which a later process removes. Throws std::system_error.
class TemporaryFile {
public:
    explicit TemporaryFile(std::filesystem::path folder);
    ~TemporaryFile();

    const OpenFile& file() const { return *file_; }

    /// Replaces `target`, which must be in the same folder, in one step.
    void rename_to(const std::filesystem::path& target);

private:
    std::filesystem::path folder_;
    std::filesystem::path name_; ///< Empty while the file has no temporary name.
    std::optional<OpenFile> file_;
};

/// A new folder in the system's temporary folder. The destructor removes it with its contents.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::string file(const std::string& name) const { return path_ + '/' + name; }

private:
    std::string path_ = std::filesystem::temp_directory_path() / "kiln-XXXXXX";
};

} // namespace kiln
