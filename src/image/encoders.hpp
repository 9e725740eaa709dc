#pragma once
// What stands behind ImageWriter for each format.

#include "image/format.hpp"

#include <functional>
#include <memory>
#include <span>

namespace kiln {

class OutputFile;

/// What an encoder must know before the pixels. The genome is one of the comments.
struct ImageHead {
    int width, height;
    Depth depth;
    ImageOptions options;
};

class RowEncoder {
public:
    virtual ~RowEncoder() = default;

    /// One whole row or more.
    virtual void append(std::span<const u8> rows) = 0;
    virtual void finish() = 0;
};

/// Takes a file's bytes in order.
using ByteSink = std::function<void(std::string_view)>;

std::unique_ptr<RowEncoder> make_png_encoder(ByteSink sink, const ImageHead& head);
std::unique_ptr<RowEncoder> make_jpeg_encoder(ByteSink sink, const ImageHead& head);
/// For BMP and TGA.
std::unique_ptr<RowEncoder> make_stb_encoder(const ByteSink& sink, const ImageHead& head, ImageFormat format);
/// OpenEXR seeks, so it needs the file itself, which must outlive the encoder.
std::unique_ptr<RowEncoder> make_exr_encoder(OutputFile& file, const ImageHead& head);

ImageHead make_head(int width, int height, Depth depth, std::string_view genome, ImageOptions options);

/// From 8-bit RGBA to RGB.
std::string over_background(std::span<const u8> rgba, const std::array<u8, 3>& background);

} // namespace kiln
