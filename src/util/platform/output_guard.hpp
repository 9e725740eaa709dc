#pragma once

#include "util/error.hpp"

#include <cstdint>
#include <filesystem>
#include <map>

namespace kiln {

enum class FileKind { picture, video, report, flames, checkpoint, other };

/// Decides which files an output may replace. A picture, video, report or checkpoint may replace an earlier file of its
/// own kind. Nothing may replace an input, a flame file or another output of the same run. The caller must check that a
/// new checkpoint holds the old one's samples.
class OutputGuard {
public:
    /// With `force`, any file may be replaced.
    explicit OutputGuard(bool force = false) : force_(force) {}

    /// Protects an input file. Call it before any output is claimed. An empty path is ignored.
    void add_input(const std::filesystem::path& path);

    /// Throws WouldReplace if an output of this kind may not be written there. Several threads may call it at once.
    void check(const std::filesystem::path& path, FileKind kind) const;

    /// Calls check(), check_writable() and reserve(). An empty path is ignored.
    void claim(const std::filesystem::path& path, FileKind kind);

    /// Refuses the path to later outputs, without checking what is there now.
    void reserve(const std::filesystem::path& path);

private:
    bool force_;
    /// From each input's device and inode, which all paths to it share, to its given name.
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::filesystem::path> inputs_;
    std::map<std::filesystem::path, std::filesystem::path> claimed_; ///< From each output's identity to its given name.
};

} // namespace kiln
