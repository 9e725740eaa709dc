#include "image/encode.hpp"

#include "image/encoders.hpp"
#include "image/writer.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"

namespace kiln {
namespace {

std::string encode_in_memory(const Image& image, ImageFormat format, const ImageHead& head) {
    check_pixels(image);
    check_format(format, image.width, image.height, image.depth);
    std::string file;
    const auto make_encoder = format == ImageFormat::png ? make_png_encoder : make_jpeg_encoder;
    const auto encoder = make_encoder([&](std::string_view bytes) { file += bytes; }, head);
    encoder->append(image.rgba);
    encoder->finish();
    return file;
}

} // namespace

std::string encode_png(const Image& image, std::string_view genome, std::span<const Comment> comments) {
    const ImageOptions options{.comments = {comments.begin(), comments.end()}};
    return encode_in_memory(image, ImageFormat::png,
                            make_head(image.width, image.height, image.depth, genome, options));
}

std::string encode_jpeg(const Image& image, const ImageOptions& options) {
    return encode_in_memory(image, ImageFormat::jpeg, make_head(image.width, image.height, image.depth, {}, options));
}

void check_image_path(const std::filesystem::path& path, int width, int height) {
    const ImageFormat format = format_of(path);
    check_format(format, width, height);
    check_writable(path);
    if (format == ImageFormat::exr && !file_to_replace(path))
        throw make_error("cannot write {}: an EXR needs a file, not a pipe or a device", path.string());
}

void write_image(const std::filesystem::path& path, const Image& image, std::string_view genome,
                 const ImageOptions& options) {
    check_pixels(image);
    ImageWriter writer(path, image.width, image.height, image.depth, genome, options);
    writer.append(image);
    writer.finish();
}

} // namespace kiln
