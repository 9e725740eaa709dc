#include "image/decode.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <png.h>

#include <csetjmp>
#include <fstream>
#include <new>

namespace kiln {
namespace {

/// Reads a PNG's chunks and passes over its pixels.
class ChunkReader {
public:
    explicit ChunkReader(std::string_view bytes)
        : unread_(bytes), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore_warning)),
          info_(png_create_info_struct(png_)) {
        if (!info_) throw std::bad_alloc();
        png_set_read_fn(png_, this, supply);
        png_set_chunk_cache_max(png_, 100);
    }
    ~ChunkReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
    ChunkReader(const ChunkReader&) = delete;
    ChunkReader& operator=(const ChunkReader&) = delete;

    /// Stops early at a fault.
    void read_up_to(std::string_view keyword) {
        if (setjmp(png_jmpbuf(png_))) return;
        png_read_info(png_, info_);
        if (text(keyword)) return;
        // Programs that shrink PNGs may move text behind the pixels.
        png_start_read_image(png_);
        png_read_end(png_, info_);
    }

    std::optional<std::string> text(std::string_view keyword) const {
        png_textp texts = nullptr;
        const int count = png_get_text(png_, info_, &texts, nullptr);
        for (int i = 0; i < count; ++i)
            if (texts[i].key == keyword) return texts[i].text;
        return std::nullopt;
    }

    const std::string& fault() const { return fault_; }

private:
    static void supply(png_structp png, png_bytep bytes, std::size_t count) {
        std::string_view& unread = static_cast<ChunkReader*>(png_get_io_ptr(png))->unread_;
        if (count > unread.size()) png_error(png, "it ends too early");
        unread.remove_prefix(unread.copy(reinterpret_cast<char*>(bytes), count));
    }
    static void fail(png_structp png, png_const_charp message) {
        static_cast<ChunkReader*>(png_get_error_ptr(png))->fault_ = message;
        png_longjmp(png, 1);
    }
    static void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

    std::string_view unread_;
    std::string fault_;
    png_structp png_;
    png_infop info_;
};

/// Leaves off a chunk that runs past the end, because libpng would first clear as much memory as it claims.
std::string_view whole_chunks(std::string_view png) {
    constexpr std::size_t signature = 8, chunk_frame = 12;
    std::size_t end = signature;
    while (end + chunk_frame <= png.size()) {
        const std::size_t next = end + chunk_frame + png_get_uint_32(reinterpret_cast<png_const_bytep>(&png[end]));
        if (next > png.size()) break;
        end = next;
    }
    return png.substr(0, end);
}

InputError damaged(const std::string& name, std::string_view fault) {
    return InputError({name}, "the PNG is damaged: {}", fault);
}

} // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Image decode_png(std::string_view bytes, const std::string& name) {
    bytes = whole_chunks(bytes);
    png_image png{.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes.data(), bytes.size())) throw damaged(name, png.message);
    constexpr u64 best_compression = 1032 * 8; // Pixels a byte: one bit each, deflated as far as can be.
    const u64 pixels = u64(png.width) * png.height;
    if (pixels > best_compression * bytes.size()) {
        png_image_free(&png);
        throw damaged(name, "it is too short for its size");
    }
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Image image{int(png.width), int(png.height), std::vector<u8>(4 * pixels)};
    if (!png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr)) throw damaged(name, png.message);
    return image;
}

std::optional<std::string> embedded_genome(std::string_view png, const std::string& name) {
    ChunkReader reader(whole_chunks(png));
    reader.read_up_to(genome_keyword);
    std::optional<std::string> genome = reader.text(genome_keyword);
    if (!genome && !reader.fault().empty()) throw damaged(name, reader.fault());
    return genome;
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
