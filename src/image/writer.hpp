#pragma once

#include "image/format.hpp"

#include <memory>

namespace kiln {

class OutputFile;
class RowEncoder;

/// Writes a picture strip by strip, from the top. Except for BMP and TGA, its memory does not grow with the height.
/// The file's bytes do not depend on how the picture is cut into strips. Failures are thrown as Error, and leave an
/// existing file as it was.
class ImageWriter {
public:
    ImageWriter(const std::filesystem::path& path, int width, int height, Depth depth,
                const ImageOptions& options = {});
    ~ImageWriter();

    void append(const Image& strip);

    /// Puts the file in place. Throws if rows are missing.
    void finish();

private:
    int width_, rows_left_;
    Depth depth_;
    std::unique_ptr<OutputFile> file_;
    std::unique_ptr<RowEncoder> encoder_;
};

/// Writes a whole picture with an ImageWriter.
void write_image(const std::filesystem::path& path, const Image& image, const ImageOptions& options = {});

/// Throws Error unless the name gives a format that this build writes, and the path can be written.
void check_image_path(const std::filesystem::path& path);

} // namespace kiln
