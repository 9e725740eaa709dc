#pragma once
// What stands behind ImageWriter for each format.

#include "base/output_file.hpp"
#include "image/format.hpp"

#include <memory>
#include <span>

namespace kiln {

/// What a file says before its pixels.
struct ImageHead {
    int width, height;
    Depth depth;
    std::vector<Comment> comments;
};

class RowEncoder {
public:
    virtual ~RowEncoder() = default;

    /// One whole row or more.
    virtual void append(std::span<const u8> rows) = 0;
    virtual void finish() = 0;
};

/// The file must outlive its encoder.
std::unique_ptr<RowEncoder> make_png_encoder(OutputFile& file, const ImageHead& head);
std::unique_ptr<RowEncoder> make_exr_encoder(OutputFile& file, const ImageHead& head);

/// A PNG up to its pixels.
std::string png_head(const ImageHead& head);

std::vector<Comment> with_genome(std::span<const Comment> comments, std::string_view genome);

/// From 8-bit RGBA to RGB.
std::string over_black(std::span<const u8> rgba);

} // namespace kiln
