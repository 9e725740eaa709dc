#include "image/writer.hpp"

#include "base/error.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "image/encoders.hpp"

namespace kiln {
namespace {

class PpmEncoder final : public RowEncoder {
public:
    PpmEncoder(OutputFile& file, const ImageHead& head) : file_(file) {
        file_.append(fmt::format("P6\n{} {}\n255\n", head.width, head.height));
    }

    void append(std::span<const u8> rows) override { file_.append(over_black(rows)); }
    void finish() override {}

private:
    OutputFile& file_;
};

/// stb_image_write takes only whole pictures.
class JpegEncoder final : public RowEncoder {
public:
    JpegEncoder(OutputFile& file, const ImageHead& head, ImageOptions options)
        : file_(file), image_{head.width, head.height}, options_(std::move(options)) {
        image_.rgba.reserve(image_.row_bytes() * image_.height);
    }

    void append(std::span<const u8> rows) override { image_.rgba.insert(image_.rgba.end(), rows.begin(), rows.end()); }
    void finish() override { file_.append(encode_jpeg(image_, options_)); }

private:
    OutputFile& file_;
    Image image_;
    ImageOptions options_;
};

} // namespace

std::vector<Comment> with_genome(std::span<const Comment> comments, std::string_view genome) {
    std::vector<Comment> all(comments.begin(), comments.end());
    if (!genome.empty()) all.push_back({std::string(genome_keyword), std::string(genome)});
    return all;
}

std::string over_black(std::span<const u8> rgba) {
    std::string rgb(rgba.size() / 4 * 3, '\0');
    for (std::size_t pixel = 0; pixel < rgba.size() / 4; ++pixel)
        for (int channel = 0; channel < 3; ++channel)
            rgb[3 * pixel + channel] = char((rgba[4 * pixel + channel] * rgba[4 * pixel + 3] + 127) / 255);
    return rgb;
}

ImageWriter::ImageWriter(const std::filesystem::path& path, int width, int height, Depth depth, std::string_view genome,
                         const ImageOptions& options)
    : width_(width), rows_left_(height), depth_(depth) {
    const ImageFormat format = options.format ? *options.format : format_of(path);
    check_format(format, width, height, depth);
    file_ = std::make_unique<OutputFile>(path);
    const ImageHead head{width, height, depth, with_genome(options.comments, genome)};
    switch (format) {
    case ImageFormat::png: encoder_ = make_png_encoder(*file_, head); break;
    case ImageFormat::jpeg: encoder_ = std::make_unique<JpegEncoder>(*file_, head, options); break;
    case ImageFormat::ppm: encoder_ = std::make_unique<PpmEncoder>(*file_, head); break;
    case ImageFormat::exr: encoder_ = make_exr_encoder(*file_, head); break;
    }
}

ImageWriter::~ImageWriter() = default;

void ImageWriter::append(const Image& band, int first_row, int rows) {
    check_pixels(band);
    if (band.width != width_ || band.depth != depth_) throw Error("a band differs from its picture in width or depth");
    if (first_row < 0 || rows < 0 || rows > band.height - first_row || rows > rows_left_)
        throw Error("{} rows from row {} of a band of {} do not fit the picture's last {}", rows, first_row,
                    band.height, rows_left_);
    // Enough to keep many cores busy, and no more, since an encoder may copy it.
    constexpr std::size_t bytes_at_once = 16 << 20;
    const std::size_t row_bytes = band.row_bytes(), step = round_up(bytes_at_once, row_bytes);
    const auto bytes = std::span(band.rgba).subspan(first_row * row_bytes, rows * row_bytes);
    for (std::size_t at = 0; at < bytes.size(); at += step)
        encoder_->append(bytes.subspan(at, std::min(step, bytes.size() - at)));
    rows_left_ -= rows;
}

void ImageWriter::finish() {
    if (rows_left_ > 0) throw Error("the picture lacks its last {} rows", rows_left_);
    encoder_->finish();
    file_->commit();
}

} // namespace kiln
