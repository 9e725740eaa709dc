#pragma once

#include "util/kernel/portable.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace kiln::cli {

/// The file names of an animation's frames, from a pattern with %d or %05d where the frame's number goes, and %% for a
/// per cent sign.
class FrameNames {
public:
    /// Throws Error for a second number or any other use of %.
    explicit FrameNames(const std::string& pattern);

    bool has_number() const { return has_number_; }
    std::filesystem::path of(i64 frame) const;
    /// Whether `path` names one of the frames, once both are made absolute. Links are not followed.
    bool includes(const std::filesystem::path& path) const;
    /// Returns the folder that holds every frame, or nothing if the number is in a folder's name.
    std::optional<std::filesystem::path> folder() const;

private:
    std::string before_, after_;
    int digits_ = 1;
    bool has_number_ = false;
};

} // namespace kiln::cli
