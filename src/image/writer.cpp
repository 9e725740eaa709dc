#include "image/writer.hpp"

#include "image/codecs.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

namespace kiln {
namespace {

class PpmEncoder final : public RowEncoder {
public:
    PpmEncoder(OutputFile& file, const ImageHeader& header) : file_(file), background_(header.options.background) {
        file_.append(fmt::format("P6\n{} {}\n255\n", header.width, header.height));
    }

    void append(std::span<const u8> rows) override { file_.append(over_background(rows, background_)); }

private:
    OutputFile& file_;
    std::array<u8, 3> background_;
};

std::unique_ptr<RowEncoder> make_encoder(ImageFormat format, OutputFile& file, const ImageHeader& header) {
    if (format == ImageFormat::png) return make_png_encoder(file, header);
    if (format == ImageFormat::jpeg) return make_jpeg_encoder(file, header);
    if (format == ImageFormat::exr) return make_exr_encoder(file, header);
#ifdef KILN_HAS_STB
    if (format != ImageFormat::ppm) return make_stb_encoder(file, header, format);
#endif
    return std::make_unique<PpmEncoder>(file, header);
}

} // namespace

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

ImageWriter::ImageWriter(const std::filesystem::path& path, int width, int height, Depth depth,
                         const ImageOptions& options)
    : width_(width), rows_left_(height), depth_(depth) {
    const ImageFormat format = options.format ? *options.format : format_of(path);
    check_format(format, width, height, depth);
    check_comments(format, options.comments);
    file_ = std::make_unique<OutputFile>(path);
    encoder_ = make_encoder(format, *file_, {width, height, depth, options});
}

ImageWriter::~ImageWriter() = default;

void ImageWriter::append(const Image& strip) {
    check_pixels(strip);
    if (strip.width != width_ || strip.depth != depth_)
        throw make_error("a strip differs from its picture in width or depth");
    if (strip.height > rows_left_)
        throw make_error("{} rows do not fit the picture's last {}", strip.height, rows_left_);
    // An encoder may copy the rows that it is given, so it gets only enough at a time to keep many cores busy.
    constexpr std::size_t bytes_at_once = 16 << 20;
    const std::size_t step = round_up(bytes_at_once, strip.row_bytes());
    const std::span bytes(strip.rgba);
    for (std::size_t at = 0; at < bytes.size(); at += step)
        encoder_->append(bytes.subspan(at, std::min(step, bytes.size() - at)));
    rows_left_ -= strip.height;
}

void ImageWriter::finish() {
    if (rows_left_ > 0) throw make_error("the picture lacks its last {} rows", rows_left_);
    encoder_->finish();
    file_->commit();
}

void write_image(const std::filesystem::path& path, const Image& image, const ImageOptions& options) {
    ImageWriter writer(path, image.width, image.height, image.depth, options);
    writer.append(image);
    writer.finish();
}

void check_image_path(const std::filesystem::path& path) {
    const ImageFormat format = format_of(path);
    check_format(format, 1, 1);
    check_writable(path);
    if (format == ImageFormat::exr && !file_to_replace(path))
        throw make_error("cannot write {}: an EXR needs a file, not a pipe or a device", path.string());
}

} // namespace kiln
