#include "image/format.hpp"

#include "util/error.hpp"
#include "util/text.hpp"

#include <array>

namespace kiln {
namespace {

std::optional<ImageFormat> format_by_ending(const std::filesystem::path& path) {
    const std::string ending = lower_case(path.extension().native());
    if (ending == ".png") return ImageFormat::png;
    if (ending == ".jpg" || ending == ".jpeg") return ImageFormat::jpeg;
    if (ending == ".ppm") return ImageFormat::ppm;
    if (ending == ".exr") return ImageFormat::exr;
    if (ending == ".bmp") return ImageFormat::bmp;
    if (ending == ".tga") return ImageFormat::tga;
    return std::nullopt;
}

std::string_view name_of(ImageFormat format) {
    return std::array{"PNG", "JPEG", "PPM", "EXR", "BMP", "TGA"}[int(format)];
}

bool holds(ImageFormat format, Depth depth) {
    if (format == ImageFormat::exr) return depth == Depth::half;
    return depth == Depth::eight || (depth == Depth::sixteen && format == ImageFormat::png);
}

} // namespace

bool writes_bmp_and_tga() {
#ifdef KILN_HAS_STB
    return true;
#else
    return false;
#endif
}

bool names_picture(const std::filesystem::path& path) { return format_by_ending(path).has_value(); }

ImageFormat format_of(const std::filesystem::path& path) {
    if (const auto format = format_by_ending(path)) return *format;
    if (!path.has_extension() && path.native().starts_with("/dev/")) return ImageFormat::png;
    throw make_error("cannot write {}: a picture's name must end in .png, .jpg, .jpeg, .ppm, .exr, .bmp or .tga",
                     path.string());
}

Depth depth_for(const std::filesystem::path& path, std::optional<int> bits) {
    const ImageFormat format = format_of(path);
    const bool is_exr = format == ImageFormat::exr;
    if (!bits) return is_exr ? Depth::half : Depth::eight;
    const int count = *bits;
    const Depth depth = count == 8 ? Depth::eight : is_exr ? Depth::half : Depth::sixteen;
    if ((count != 8 && count != 16) || !holds(format, depth))
        throw make_error("cannot write {}: {} does not take {} bits a channel", path.string(), name_of(format), count);
    return depth;
}

void check_format(ImageFormat format, int width, int height, std::optional<Depth> depth) {
    if (width < 1 || height < 1) throw make_error("a picture of {}x{} has no pixels", width, height);
    if (depth && !holds(format, *depth))
        throw make_error("{} does not take {} channels", name_of(format),
                         std::array{"8-bit", "16-bit", "half-float"}[int(*depth)]);
    if (needs_whole_picture(format)) {
        if (!writes_bmp_and_tga())
            throw make_error("this Kiln cannot write {}, since it was built without stb_image_write; write a PNG",
                             name_of(format));
        constexpr i64 max_pixels = 500'000'000; // stb_image_write counts bytes in an int.
        if (i64(width) * height > max_pixels)
            throw make_error("a picture of {}x{} is past the limit of {} million pixels for {}", width, height,
                             max_pixels / 1'000'000, name_of(format));
    }
    const int max_side = format == ImageFormat::jpeg ? 65'500 : 65'535;
    if ((format == ImageFormat::jpeg || format == ImageFormat::tga) && std::max(width, height) > max_side)
        throw make_error("a picture of {}x{} is past {}'s limit of {} pixels a side", width, height, name_of(format),
                         max_side);
}

void check_comments(ImageFormat format, std::span<const Comment> comments) {
    for (const Comment& comment : comments)
        if (format == ImageFormat::png && comment.text.size() > max_png_text_bytes)
            throw make_error("the flame is larger than the limit of {} MiB for a PNG's text", max_png_text_bytes >> 20);
}

void check_pixels(const Image& image) {
    if (image.width < 1 || image.height < 1 || image.rgba.size() != image.row_bytes() * image.height)
        throw make_error("{} bytes are not a picture of {}x{}", image.rgba.size(), image.width, image.height);
}

} // namespace kiln
