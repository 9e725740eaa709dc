#pragma once
// The files that frames are written to.

#include "base/portable.hpp"

#include <filesystem>
#include <string>

namespace kiln {

/// A name with %d or %05d where the frame's number goes, and %% for a per cent sign.
class FrameNames {
public:
    /// Throws Error for a second number or any other use of %.
    explicit FrameNames(const std::string& pattern);

    bool has_number() const { return has_number_; }
    std::filesystem::path of(i64 frame) const;

private:
    std::string before_, after_;
    int digits_ = 1;
    bool has_number_ = false;
};

/// False for a picture that is missing, cut short or unreadable, as one may be after a crash or a full disk.
bool is_whole_picture(const std::filesystem::path& path);

} // namespace kiln
