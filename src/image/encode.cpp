#include "image/encode.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "image/compress.hpp"
#include "image/encoders.hpp"
#include "image/writer.hpp"

#include <libdeflate.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace {

// stb is C: it takes memory from malloc, and a null pointer for failure.
unsigned char* compress_for_stb(const unsigned char* rows, int size, int* packed_size, int /*level*/) try {
    std::span<const unsigned char> all(rows, size);
    const std::vector<std::string> pieces = kiln::RowCompressor().take(all, true);
    *packed_size = 0;
    for (const std::string& piece : pieces) *packed_size += int(piece.size());
    auto* const stream = static_cast<unsigned char*>(std::malloc(*packed_size));
    if (unsigned char* end = stream)
        for (const std::string& piece : pieces) end += piece.copy(reinterpret_cast<char*>(end), piece.size());
    return stream;
} catch (const std::bad_alloc&) {
    return nullptr;
}

} // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_for_stb
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image_write.h>
#pragma GCC diagnostic pop

namespace kiln {
namespace {

void check_image(ImageFormat format, const Image& image) {
    check_pixels(image);
    check_format(format, image.width, image.height, image.depth);
}

bool suits_stb(const Image& image) {
    return image.depth == Depth::eight && i64(image.width) * image.height <= most_pixels_at_once;
}

void append_bytes(void* file, void* bytes, int size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

/// A long text runs on through several segments.
std::string jpeg_comment(std::string_view text) {
    constexpr std::size_t longest = 65'533;
    std::string segments;
    for (; !text.empty(); text.remove_prefix(std::min(longest, text.size()))) {
        const std::string_view part = text.substr(0, longest);
        segments += {'\xFF', '\xFE', char((part.size() + 2) >> 8), char(part.size() + 2)};
        segments += part;
    }
    return segments;
}

} // namespace

std::string encode_png(const Image& image, std::string_view genome, std::span<const Comment> comments) {
    check_image(ImageFormat::png, image);
    if (!suits_stb(image)) throw Error("a picture this deep or large is written only to a file");
    // Left to choose, stb tries five filters on every row, on one thread. This one suits noisy pictures.
    constexpr int average_of_neighbours = 3;
    [[maybe_unused]] static const int filter = stbi_write_force_png_filter = average_of_neighbours;
    int size = 0;
    const std::unique_ptr<u8, void (*)(void*)> bytes(
        stbi_write_png_to_mem(image.rgba.data(), 0, image.width, image.height, 4, &size), std::free);
    if (!bytes) throw std::bad_alloc();
    const std::string_view plain(reinterpret_cast<const char*>(bytes.get()), size);
    constexpr std::size_t end_of_header = 33;
    std::string file = png_head({image.width, image.height, image.depth, with_genome(comments, genome)});
    file += plain.substr(end_of_header);
    return file;
}

std::string encode_jpeg(const Image& image, const ImageOptions& options) {
    check_image(ImageFormat::jpeg, image);
    std::string file;
    stbi_write_jpg_to_func(append_bytes, &file, image.width, image.height, 3, over_black(image.rgba).data(),
                           options.jpeg_quality);
    std::string comments;
    for (const Comment& comment : options.comments) comments += jpeg_comment(comment.key + ": " + comment.text);
    constexpr std::size_t end_of_jfif_header = 20;
    file.insert(end_of_jfif_header, comments);
    return file;
}

void check_image_path(const std::filesystem::path& path, int width, int height) {
    check_format(format_of(path), width, height);
    check_writable(path);
}

void write_image(const std::filesystem::path& path, const Image& image, std::string_view genome,
                 const ImageOptions& options) {
    const ImageFormat format = options.format ? *options.format : format_of(path);
    check_image(format, image);
    if (format == ImageFormat::png && suits_stb(image)) {
        write_file(path, encode_png(image, genome, options.comments));
    } else if (format == ImageFormat::jpeg) {
        write_file(path, encode_jpeg(image, options));
    } else {
        ImageWriter writer(path, image.width, image.height, image.depth, genome, options);
        writer.append(image);
        writer.finish();
    }
}

} // namespace kiln
