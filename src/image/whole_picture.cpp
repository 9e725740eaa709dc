#include "image/whole_picture.hpp"

#include "image/decode.hpp"
#include "image/format.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <ImfRgbaFile.h>

#include <cstdio>

namespace kiln {
namespace {

/// A width and a height, which are 0 for a picture that is not whole.
using Sides = std::pair<int, int>;

Sides sides_of(const Image& image) { return {image.width, image.height}; }

Sides whole_ppm(const std::string& bytes) {
    int width = 0, height = 0, header = 0;
    const bool has_header = std::sscanf(bytes.c_str(), "P6 %9d %9d 255%n", &width, &height, &header) == 2 && header > 0;
    return has_header && bytes.size() == header + 1 + u64(3) * width * height ? Sides(width, height) : Sides();
}

/// Kiln writes both formats with a header of fixed length, and without compression.
Sides whole_bmp_or_tga(std::string_view bytes, bool is_bmp) {
    const auto number_at = [&](std::size_t offset) {
        u32 number = 0;
        bytes.copy(reinterpret_cast<char*>(&number), is_bmp ? 4 : 2, offset);
        return u64(number);
    };
    const u64 width = number_at(is_bmp ? 18 : 12), height = number_at(is_bmp ? 22 : 14);
    const u64 size = is_bmp ? 54 + round_up<u64>(3 * width, 4) * height : 18 + 4 * width * height;
    return bytes.size() == size ? Sides(int(width), int(height)) : Sides();
}

Sides whole_exr(const std::filesystem::path& path) {
    Imf::RgbaInputFile file(path.c_str());
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> row(window.size().x + 1);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    file.readPixels(window.min.y, window.max.y);
    return file.isComplete() ? Sides(window.size().x + 1, window.size().y + 1) : Sides();
}

Sides whole_sides(const std::filesystem::path& path, const std::string& bytes) {
    switch (const ImageFormat format = format_of(path)) {
    case ImageFormat::png: return bytes.ends_with("IEND\xAE\x42\x60\x82") ? sides_of(decode_png(bytes)) : Sides();
    case ImageFormat::jpeg: return bytes.ends_with("\xFF\xD9") ? sides_of(decode_jpeg(bytes)) : Sides();
    case ImageFormat::ppm: return whole_ppm(bytes);
    case ImageFormat::exr: return whole_exr(path);
    default: return whole_bmp_or_tga(bytes, format == ImageFormat::bmp);
    }
}

} // namespace

std::optional<WholePicture> whole_picture(const std::filesystem::path& path) try {
    if (!std::filesystem::is_regular_file(path)) return std::nullopt;
    std::string bytes = read_file(path, ~std::size_t(0));
    const auto [width, height] = whole_sides(path, bytes);
    if (width < 1 || height < 1) return std::nullopt;
    return WholePicture{width, height, std::move(bytes)};
} catch (const std::exception&) {
    return std::nullopt;
}

} // namespace kiln
