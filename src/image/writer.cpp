#include "image/writer.hpp"

#include "image/decode.hpp"
#include "image/encoders.hpp"
#include "util/error.hpp"
#include "util/platform/output_file.hpp"

namespace kiln {
namespace {

class PpmEncoder final : public RowEncoder {
public:
    PpmEncoder(ByteSink sink, const ImageHead& head) : sink_(std::move(sink)), background_(head.options.background) {
        sink_(fmt::format("P6\n{} {}\n255\n", head.width, head.height));
    }

    void append(std::span<const u8> rows) override { sink_(over_background(rows, background_)); }
    void finish() override {}

private:
    ByteSink sink_;
    std::array<u8, 3> background_;
};

} // namespace

ImageHead make_head(int width, int height, Depth depth, std::string_view genome, ImageOptions options) {
    if (!genome.empty()) options.comments.push_back({std::string(genome_keyword), std::string(genome)});
    return {width, height, depth, std::move(options)};
}

std::string over_background(std::span<const u8> rgba, const std::array<u8, 3>& background) {
    std::string rgb(rgba.size() / 4 * 3, '\0');
    for (std::size_t pixel = 0; pixel < rgba.size() / 4; ++pixel) {
        const int alpha = rgba[4 * pixel + 3];
        for (int channel = 0; channel < 3; ++channel)
            rgb[3 * pixel + channel] =
                char((rgba[4 * pixel + channel] * alpha + background[channel] * (255 - alpha) + 127) / 255);
    }
    return rgb;
}

ImageWriter::ImageWriter(const std::filesystem::path& path, int width, int height, Depth depth, std::string_view genome,
                         const ImageOptions& options)
    : width_(width), rows_left_(height), depth_(depth) {
    const ImageFormat format = options.format ? *options.format : format_of(path);
    check_format(format, width, height, depth);
    file_ = std::make_unique<OutputFile>(path);
    const ImageHead head = make_head(width, height, depth, holds_genome(format) ? genome : "", options);
    const ByteSink sink = [file = file_.get()](std::string_view bytes) { file->append(bytes); };
    switch (format) {
    case ImageFormat::png: encoder_ = make_png_encoder(sink, head); break;
    case ImageFormat::jpeg: encoder_ = make_jpeg_encoder(sink, head); break;
    case ImageFormat::ppm: encoder_ = std::make_unique<PpmEncoder>(sink, head); break;
    case ImageFormat::bmp:
    case ImageFormat::tga: encoder_ = make_stb_encoder(sink, head, format); break;
    case ImageFormat::exr: encoder_ = make_exr_encoder(*file_, head); break;
    }
}

ImageWriter::~ImageWriter() = default;

void ImageWriter::append(const Image& band, int first_row, int rows) {
    check_pixels(band);
    if (band.width != width_ || band.depth != depth_)
        throw make_error("a band differs from its picture in width or depth");
    if (first_row < 0 || rows < 0 || rows > band.height - first_row || rows > rows_left_)
        throw make_error("{} rows from row {} of a band of {} do not fit the picture's last {}", rows, first_row,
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
    if (rows_left_ > 0) throw make_error("the picture lacks its last {} rows", rows_left_);
    encoder_->finish();
    file_->commit();
}

} // namespace kiln
