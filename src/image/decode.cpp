#include "image/decode.hpp"

#include "image/codecs.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <libdeflate.h>
#include <png.h>

#include <fstream>
#include <memory>
#include <new>

namespace kiln {
namespace {

constexpr std::size_t signature_bytes = 8;

/// A chunk of a PNG. Text chunks are read here and hidden from libpng, which would inflate them all and first clear as
/// much memory as each claims, so that a small file could take gigabytes.
struct Chunk {
    static constexpr std::size_t frame_bytes = 12;

    std::string_view bytes; ///< The whole chunk, with the length, the type and the checksum.

    static u32 number_at(const char* at) { return png_get_uint_32(reinterpret_cast<png_const_bytep>(at)); }

    /// Removes the first chunk from `rest` and returns it, unless it is cut short.
    static std::optional<Chunk> take(std::string_view& rest) {
        if (rest.size() < frame_bytes || number_at(rest.data()) > rest.size() - frame_bytes) return std::nullopt;
        const Chunk chunk{rest.substr(0, frame_bytes + number_at(rest.data()))};
        rest.remove_prefix(chunk.bytes.size());
        return chunk;
    }

    std::string_view type() const { return bytes.substr(4, 4); }
    std::string_view body() const { return bytes.substr(8, bytes.size() - frame_bytes); }
    bool is_text() const { return type() == "tEXt" || type() == "zTXt" || type() == "iTXt"; }
    bool is_intact() const { return libdeflate_crc32(0, &bytes[4], bytes.size() - 8) == number_at(&bytes.back() - 3); }
};

std::string_view after_signature(std::string_view png) { return png.substr(std::min(signature_bytes, png.size())); }

InputError damaged(const std::string& name, std::string_view fault) {
    return InputError({name}, "the PNG is damaged: {}", fault);
}

std::string inflate_text(std::string_view packed, const std::string& name) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    for (std::size_t room = max_png_text_bytes >> 10; room <= max_png_text_bytes; room *= 4) {
        std::string text(room, '\0');
        std::size_t size = 0;
        const libdeflate_result result =
            libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), text.data(), room, &size);
        if (result == LIBDEFLATE_INSUFFICIENT_SPACE) continue;
        if (result != LIBDEFLATE_SUCCESS) throw damaged(name, "its text cannot be inflated");
        text.resize(size);
        return text;
    }
    throw InputError({name}, "the PNG's text is larger than the limit of {} MiB", max_png_text_bytes >> 20);
}

std::string text_of(const Chunk& chunk, const std::string& name) {
    if (!chunk.is_intact()) throw damaged(name, "its text fails its checksum");
    std::string_view rest = chunk.body();
    const auto skip_past = [&](std::size_t last) {
        if (last >= rest.size()) throw damaged(name, "its text is cut short");
        rest.remove_prefix(last + 1);
    };
    skip_past(rest.find('\0'));
    bool is_packed = chunk.type() == "zTXt";
    if (is_packed) skip_past(0);
    if (chunk.type() == "iTXt") {
        // A flag and a method come before the language and the translated keyword.
        is_packed = rest.starts_with('\1');
        skip_past(1);
        for (int field = 0; field < 2; ++field) skip_past(rest.find('\0'));
    }
    return is_packed ? inflate_text(rest, name) : std::string(rest);
}

std::string without_text(std::string_view png) {
    std::string plain(png.substr(0, signature_bytes));
    plain.reserve(png.size());
    for (std::string_view rest = after_signature(png); const auto chunk = Chunk::take(rest);)
        if (!chunk->is_text()) plain += chunk->bytes;
    return plain;
}

std::optional<std::string> png_comment(std::string_view png, std::string_view key, const std::string& name) {
    // Programs that shrink PNGs may move text behind the pixels.
    for (std::string_view rest = after_signature(png); const auto chunk = Chunk::take(rest);) {
        if (chunk->type() == "IEND") return std::nullopt;
        if (chunk->is_text() && chunk->body().substr(0, chunk->body().find('\0')) == key) return text_of(*chunk, name);
    }
    throw damaged(name, "it ends too early");
}

} // namespace

void check_decoded_size(u64 width, u64 height, const std::string& name) {
    constexpr u64 max_decoded_pixels = 1 << 28;
    if (width * height > max_decoded_pixels)
        throw InputError({name}, "a picture of {}x{} is past the limit of {} million pixels for reading", width, height,
                         max_decoded_pixels / 1'000'000);
}

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Image decode_png(std::string_view bytes, const std::string& name) {
    const std::string plain = without_text(bytes);
    png_image png{.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, plain.data(), plain.size())) throw damaged(name, png.message);
    constexpr u64 best_compression = 1032 * 8; // Pixels a byte: one bit each, deflated as far as can be.
    const u64 pixels = u64(png.width) * png.height;
    const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
    if (pixels > best_compression * plain.size()) throw damaged(name, "it is too short for its size");
    check_decoded_size(png.width, png.height, name);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Image image{int(png.width), int(png.height), std::vector<u8>(4 * pixels)};
    if (!png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr)) throw damaged(name, png.message);
    return image;
}

std::optional<std::string> picture_comment(std::string_view file, std::string_view key, const std::string& name) {
    if (is_png(file)) return png_comment(file, key, name);
    if (is_jpeg(file)) return jpeg_comment(file, key, name);
    return is_exr(file) ? exr_comment(file, key, name) : std::nullopt;
}

std::optional<std::string> start_of_large_picture(const std::filesystem::path& path, std::size_t limit) {
    std::error_code error;
    if (std::filesystem::file_size(path, error) <= limit || error) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    std::string start(4, '\0');
    if (!file.read(start.data(), 4) || !(is_png(start) || is_exr(start))) return std::nullopt;
    start.resize(std::min<std::size_t>(limit, 64 << 20));
    if (!file.seekg(0).read(start.data(), start.size())) return std::nullopt;
    return start;
}

Image read_png(const std::filesystem::path& path) { return decode_png(read_file(path, std::size_t(2) << 30), path); }

} // namespace kiln
