#pragma once

#include <filesystem>
#include <optional>

namespace kiln::viewer {

/// Notices that a file has been written or replaced.
class FileWatch {
public:
    FileWatch() = default;
    explicit FileWatch(std::filesystem::path path) : path_(std::move(path)), seen_(stamp()), reported_(seen_) {}

    const std::filesystem::path& path() const { return path_; }
    /// Reports each change once, on the second call that finds it, so that a file is not read while it is being
    /// written.
    bool changed();
    /// Makes changed() report the file once even if it stays as it is. Pipes and devices are never reported.
    void expect_change() { reported_.reset(); }

private:
    using Stamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
    Stamp stamp() const;

    std::filesystem::path path_;
    Stamp seen_, reported_;
};

} // namespace kiln::viewer
