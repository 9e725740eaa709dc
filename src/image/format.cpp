#include "image/format.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <array>

namespace kiln {
namespace {

std::optional<ImageFormat> format_by_ending(const std::filesystem::path& path) {
    const std::string ending = lower_case(path.extension().native());
    if (ending == ".png") return ImageFormat::png;
    if (ending == ".jpg" || ending == ".jpeg") return ImageFormat::jpeg;
    if (ending == ".ppm") return ImageFormat::ppm;
    if (ending == ".exr") return ImageFormat::exr;
    return std::nullopt;
}

std::string_view name_of(ImageFormat format) { return std::array{"PNG", "JPEG", "PPM", "EXR"}[int(format)]; }

bool holds(ImageFormat format, Depth depth) {
    if (format == ImageFormat::exr) return depth == Depth::half;
    return depth == Depth::eight || (depth == Depth::sixteen && format == ImageFormat::png);
}

} // namespace

bool names_picture(const std::filesystem::path& path) { return format_by_ending(path).has_value(); }

ImageFormat format_of(const std::filesystem::path& path) {
    if (const auto format = format_by_ending(path)) return *format;
    if (!path.has_extension() && path.native().starts_with("/dev/")) return ImageFormat::png;
    throw Error("cannot write {}: a picture's name must end in .png, .jpg, .jpeg, .ppm or .exr", path.string());
}

Depth depth_for(const std::filesystem::path& path, std::optional<int> bits) {
    const ImageFormat format = format_of(path);
    const bool is_exr = format == ImageFormat::exr;
    if (!bits) return is_exr ? Depth::half : Depth::eight;
    const int count = *bits;
    const Depth depth = count == 8 ? Depth::eight : is_exr ? Depth::half : Depth::sixteen;
    if ((count != 8 && count != 16) || !holds(format, depth))
        throw Error("cannot write {}: {} does not take {} bits a channel", path.string(), name_of(format), count);
    return depth;
}

void check_format(ImageFormat format, int width, int height, std::optional<Depth> depth) {
    constexpr int max_jpeg_side = 65'500; // The most that libjpeg opens.
    if (width < 1 || height < 1) throw Error("a picture of {}x{} has no pixels", width, height);
    if (depth && !holds(format, *depth))
        throw Error("{} does not take {} channels", name_of(format),
                    std::array{"8-bit", "16-bit", "half-float"}[int(*depth)]);
    if (format != ImageFormat::jpeg) return;
    if (i64(width) * height > most_pixels_at_once)
        throw Error("a picture of {}x{} is past the limit of {} million pixels for JPEG", width, height,
                    most_pixels_at_once / 1'000'000);
    if (std::max(width, height) > max_jpeg_side)
        throw Error("a picture of {}x{} is past JPEG's limit of {} pixels a side", width, height, max_jpeg_side);
}

void check_pixels(const Image& image) {
    if (image.width < 1 || image.height < 1 || image.rgba.size() != image.row_bytes() * image.height)
        throw Error("{} bytes are not a picture of {}x{}", image.rgba.size(), image.width, image.height);
}

} // namespace kiln
