#pragma once
// The one rule for which files an output may replace.

#include "util/error.hpp"

#include <filesystem>
#include <map>
#include <vector>

namespace kiln {

enum class FileKind { picture, video, report, flames, checkpoint, other };

/// An output would destroy other work. Each front end adds how its user can insist.
class WouldReplace : public Error {
public:
    using Error::Error;
};

/// A picture, video, report or checkpoint may replace an earlier file of its own kind. Nothing replaces an input, a
/// flame file or another output of the same run. The caller checks that a new checkpoint holds the old one's samples.
class OutputGuard {
public:
    /// With `force`, any file may be replaced.
    explicit OutputGuard(bool force = false) : force_(force) {}

    /// Call this before any output is claimed. An empty path is ignored.
    void add_input(const std::filesystem::path& path);

    /// Throws WouldReplace if the rule forbids writing there. Several threads may call it at once.
    void check(const std::filesystem::path& path, FileKind kind) const;

    /// check(), then throws Error if the place cannot be written, and keeps later outputs off it. An empty path is
    /// ignored.
    void claim(const std::filesystem::path& path, FileKind kind);

    /// Keeps later outputs off a file that other code decides about.
    void reserve(const std::filesystem::path& path);

private:
    bool force_;
    std::vector<std::filesystem::path> inputs_;
    std::map<std::filesystem::path, std::filesystem::path> claimed_; ///< Each output's real place, and its given name.
};

} // namespace kiln
