#include "image/encode.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "image/compress.hpp"
#include "image/decode.hpp"

#include <libdeflate.h>
#include <zlib.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace {

// stb is C: it takes memory from malloc, and a null pointer for failure.
unsigned char* compress_for_stb(const unsigned char* rows, int size, int* packed_size, int /*level*/) try {
    const std::vector<std::string> pieces = kiln::compress_rows({rows, std::size_t(size)});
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

enum class Format { png, jpeg };

Format format_of(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().native());
    if (extension == ".png" || (extension.empty() && path.native().starts_with("/dev/"))) return Format::png;
    if (extension == ".jpg" || extension == ".jpeg") return Format::jpeg;
    throw Error("cannot write {}: a picture's name must end in .png, .jpg or .jpeg", path.string());
}

void check_size(Format format, int width, int height) {
    constexpr i64 max_pixels = 500'000'000; // stb counts bytes in an int.
    constexpr int max_jpeg_side = 65'500;   // The most that libjpeg opens.
    if (i64(width) * height > max_pixels)
        throw Error("a picture of {}x{} is past the limit of {} million pixels", width, height, max_pixels / 1'000'000);
    if (format == Format::jpeg && std::max(width, height) > max_jpeg_side)
        throw Error("a picture of {}x{} is past JPEG's limit of {} pixels a side", width, height, max_jpeg_side);
}

void check_image(Format format, const Image& image) {
    check_size(format, image.width, image.height);
    if (image.width < 1 || image.height < 1 || image.rgba.size() != std::size_t(4) * image.width * image.height)
        throw Error("{} bytes are not a picture of {}x{}", image.rgba.size(), image.width, image.height);
}

void append_bytes(void* file, void* bytes, int size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

std::string big_endian(u32 value) { return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)}; }

std::string genome_chunk(std::string_view genome) {
    uLongf size = compressBound(genome.size());
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<u8*>(packed.data()), &size, reinterpret_cast<const u8*>(genome.data()),
                 genome.size()) != Z_OK)
        throw std::bad_alloc();
    packed.resize(size);
    const std::string body = "zTXt" + std::string(genome_keyword) + std::string(2, '\0') + packed;
    return big_endian(body.size() - 4) + body + big_endian(libdeflate_crc32(0, body.data(), body.size()));
}

} // namespace

std::string encode_png(const Image& image, std::string_view genome) {
    check_image(Format::png, image);
    // Left to choose, stb tries five filters on every row, on one thread. This one suits noisy pictures.
    constexpr int average_of_neighbours = 3;
    [[maybe_unused]] static const int filter = stbi_write_force_png_filter = average_of_neighbours;
    int size = 0;
    const std::unique_ptr<u8, void (*)(void*)> bytes(
        stbi_write_png_to_mem(image.rgba.data(), 0, image.width, image.height, 4, &size), std::free);
    if (!bytes) throw std::bad_alloc();
    const std::string_view plain(reinterpret_cast<const char*>(bytes.get()), size);
    constexpr std::size_t end_of_header = 33;
    std::string file(plain.substr(0, end_of_header));
    if (!genome.empty()) file += genome_chunk(genome);
    file += plain.substr(end_of_header);
    return file;
}

std::string encode_jpeg(const Image& image) {
    check_image(Format::jpeg, image);
    std::vector<u8> rgb(image.rgba.size() / 4 * 3);
    for (std::size_t pixel = 0; pixel < rgb.size() / 3; ++pixel)
        for (int channel = 0; channel < 3; ++channel)
            rgb[3 * pixel + channel] = (image.rgba[4 * pixel + channel] * image.rgba[4 * pixel + 3] + 127) / 255;
    constexpr int quality = 95; // Above 90 stb keeps colour at full resolution, which thin lines need.
    std::string file;
    stbi_write_jpg_to_func(append_bytes, &file, image.width, image.height, 3, rgb.data(), quality);
    return file;
}

void check_image_path(const std::filesystem::path& path, int width, int height) {
    check_size(format_of(path), width, height);
    check_writable(path);
}

void write_image(const std::filesystem::path& path, const Image& image, std::string_view genome) {
    write_file(path, format_of(path) == Format::png ? encode_png(image, genome) : encode_jpeg(image));
}

} // namespace kiln
