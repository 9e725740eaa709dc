#pragma once

#include "image/format.hpp"

#include <memory>
#include <string_view>

namespace kiln {

class OutputFile;
class RowEncoder;

/// Writes a picture band by band, from the top. Except for BMP and TGA, its memory does not grow with the height. The
/// file appears when it is finished, and its bytes do not depend on the bands. Failures are thrown as Error.
class ImageWriter {
public:
    /// See write_image() for the formats.
    ImageWriter(const std::filesystem::path& path, int width, int height, Depth depth, std::string_view genome = {},
                const ImageOptions& options = {});
    ~ImageWriter();

    void append(const Image& band) { append(band, 0, band.height); }
    void append(const Image& band, int first_row, int rows);

    /// Throws if rows are missing.
    void finish();

private:
    int width_, rows_left_;
    Depth depth_;
    std::unique_ptr<OutputFile> file_;
    std::unique_ptr<RowEncoder> encoder_;
};

} // namespace kiln
