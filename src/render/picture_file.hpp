#pragma once

#include "image/writer.hpp"
#include "render/press.hpp"

namespace kiln {

/// Writes the rows that a Press hands out, with the flame at the quality that was reached. The file appears with the
/// last row; until then what was at the path stays as it is.
class PictureFile {
public:
    PictureFile(std::filesystem::path path, Flame flame, ImageOptions options = {})
        : path_(std::move(path)), flame_(std::move(flame)), options_(std::move(options)), rows_left_(flame_.height) {}

    void take(const PictureRows& rows);

    /// Spent on encoding and writing.
    double seconds() const { return seconds_; }

private:
    std::filesystem::path path_;
    Flame flame_;
    ImageOptions options_;
    int rows_left_;
    std::optional<ImageWriter> writer_;
    double seconds_ = 0;
};

} // namespace kiln
