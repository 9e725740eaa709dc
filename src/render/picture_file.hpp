#pragma once
// Rendered pictures as files, and what those carry beside their pixels.

#include "image/writer.hpp"
#include "render/press.hpp"

namespace kiln {

/// `flame` stands for the flame with its credit but without private text, and the recipe.
enum class Metadata { flame, none };

/// Suits the depth and the transparency to the file's format; `bits` a channel, if given, must be possible there.
/// Throws Error if the format cannot hold the picture or its flame, so call it before rendering.
void fit_to_file(RenderSettings& settings, const std::filesystem::path& path, const Flame& flame,
                 std::optional<int> bits = {}, Metadata metadata = Metadata::flame);

void write_picture(const std::filesystem::path& path, const Image& image, const Flame& flame,
                   const RenderSettings& settings, Metadata metadata = Metadata::flame);

/// False if the metadata in a picture's bytes says that it was drawn from another flame or with other settings.
bool may_show(std::string_view file_bytes, const Flame& flame, const RenderSettings& settings);

/// Writes the rows that a Press hands out, with the flame at the quality that was reached. The file appears with the
/// last row; until then what was at the path stays as it is.
class PictureFile {
public:
    PictureFile(std::filesystem::path path, Flame flame, const RenderSettings& settings, Metadata metadata)
        : path_(std::move(path)), flame_(std::move(flame)), settings_(settings), metadata_(metadata),
          rows_left_(flame_.camera.height) {}

    void take(const PictureRows& rows);

    /// Spent on encoding and writing.
    double seconds() const { return seconds_; }

private:
    std::filesystem::path path_;
    Flame flame_;
    RenderSettings settings_;
    Metadata metadata_;
    int rows_left_;
    std::optional<ImageWriter> writer_;
    double seconds_ = 0;
};

} // namespace kiln
