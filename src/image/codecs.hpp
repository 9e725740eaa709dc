#pragma once
// The functions that each format provides to ImageWriter and picture_comment().

#include "image/format.hpp"
#include "util/platform/output_file.hpp"

#include <memory>

namespace kiln {

/// What an encoder must know before it gets the pixels.
struct ImageHeader {
    int width, height;
    Depth depth;
    ImageOptions options;
};

/// Encodes a picture into an OutputFile, which must outlive the encoder.
class RowEncoder {
public:
    virtual ~RowEncoder() = default;

    /// Encodes the next whole rows.
    virtual void append(std::span<const u8> rows) = 0;
    virtual void finish() {}
};

std::unique_ptr<RowEncoder> make_png_encoder(OutputFile& file, const ImageHeader& header);
std::unique_ptr<RowEncoder> make_jpeg_encoder(OutputFile& file, const ImageHeader& header);
std::unique_ptr<RowEncoder> make_exr_encoder(OutputFile& file, const ImageHeader& header);
/// Encodes BMP or TGA. It is defined only in a build with stb_image_write.
std::unique_ptr<RowEncoder> make_stb_encoder(OutputFile& file, const ImageHeader& header, ImageFormat format);

/// Blends 8-bit RGBA pixels over a background, and returns them as RGB.
std::string over_background(std::span<const u8> rgba, const std::array<u8, 3>& background);

std::optional<std::string> jpeg_comment(std::string_view jpeg, std::string_view key, const std::string& name);
std::optional<std::string> exr_comment(std::string_view exr, std::string_view key, const std::string& name);

/// Throws InputError if a picture of this size is too large to decode.
void check_decoded_size(u64 width, u64 height, const std::string& name);

} // namespace kiln
