#pragma once

#include "util/platform/open_file.hpp"

#include <optional>

namespace kiln {

/// A new file that vanishes unless it is renamed. It has no name where the file system allows that, so even a killed
/// process leaves nothing. Elsewhere it is a hidden file, which a later process removes. Throws std::system_error.
class TemporaryFile {
public:
    explicit TemporaryFile(std::filesystem::path folder);
    ~TemporaryFile();

    int descriptor() const { return file_->descriptor(); }

    /// Replaces `target`, which must be in the same folder, in one step.
    void rename_to(const std::filesystem::path& target);

private:
    std::filesystem::path folder_;
    std::filesystem::path name_; ///< Empty while the file has no temporary name.
    std::optional<OpenFile> file_;
};

} // namespace kiln
