// libpng writes the chunks before the pixels. It would filter, compress and checksum those on one thread, so they are
// done here.

#include "image/compress.hpp"
#include "image/decode.hpp"
#include "image/encoders.hpp"
#include "util/error.hpp"

#include <libdeflate.h>
#include <png.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <csetjmp>

namespace kiln {
namespace {

/// tEXt and zTXt, which more programs read, are Latin-1. Only iTXt is UTF-8.
int chunk_kind(const Comment& comment) {
    const bool is_packed = comment.key == genome_keyword;
    if (std::ranges::all_of(comment.text, [](unsigned char c) { return c < 0x80; }))
        return is_packed ? PNG_TEXT_COMPRESSION_zTXt : PNG_TEXT_COMPRESSION_NONE;
    return is_packed ? PNG_ITXT_COMPRESSION_zTXt : PNG_ITXT_COMPRESSION_NONE;
}

class HeadWriter {
public:
    HeadWriter()
        : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, nullptr)),
          info_(png_create_info_struct(png_)) {
        if (!info_) throw std::bad_alloc();
        png_set_write_fn(png_, this, collect, nullptr);
    }
    ~HeadWriter() { png_destroy_write_struct(&png_, &info_); }
    HeadWriter(const HeadWriter&) = delete;
    HeadWriter& operator=(const HeadWriter&) = delete;

    std::string head(const ImageHead& head) {
        std::vector<png_text> texts;
        texts.reserve(head.options.comments.size());
        for (const Comment& comment : head.options.comments)
            texts.push_back({.compression = chunk_kind(comment),
                             .key = const_cast<char*>(comment.key.c_str()),
                             .text = const_cast<char*>(comment.text.c_str())});
        return bytes_of([&] {
            png_set_IHDR(png_, info_, head.width, head.height, head.depth == Depth::eight ? 8 : 16, PNG_COLOR_TYPE_RGBA,
                         PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
            png_set_text(png_, info_, texts.data(), int(texts.size()));
            png_write_info(png_, info_);
        });
    }

private:
    std::string bytes_of(const auto& write) {
        if (setjmp(png_jmpbuf(png_))) throw make_error("cannot make a PNG: {}", fault_);
        write();
        return std::exchange(bytes_, {});
    }

    static void collect(png_structp png, png_bytep bytes, std::size_t count) {
        static_cast<HeadWriter*>(png_get_io_ptr(png))->bytes_.append(reinterpret_cast<const char*>(bytes), count);
    }
    static void fail(png_structp png, png_const_charp message) {
        static_cast<HeadWriter*>(png_get_error_ptr(png))->fault_ = message;
        png_longjmp(png, 1);
    }

    std::string bytes_, fault_;
    png_structp png_;
    png_infop info_;
};

/// PNG's filter 3, which suits noisy pictures: each byte less the mean of those to its left and above.
template <Depth depth> void filter_row(const u8* row, const u8* above, std::size_t size, u8* __restrict out) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::size_t pixel = pixel_bytes(depth);
    *out++ = PNG_FILTER_VALUE_AVG;
    for (std::size_t at = 0; at < pixel; ++at) out[at] = row[at] - above[at] / 2;
    for (std::size_t at = pixel; at < size; ++at) out[at] = row[at] - (row[at - pixel] + above[at]) / 2;
    if (depth == Depth::sixteen)
        for (std::size_t at = 0; at < size; at += 2) std::swap(out[at], out[at + 1]);
}

class PngEncoder final : public RowEncoder {
public:
    PngEncoder(ByteSink sink, const ImageHead& head)
        : sink_(std::move(sink)),
          filter_(head.depth == Depth::eight ? filter_row<Depth::eight> : filter_row<Depth::sixteen>),
          above_(head.width * pixel_bytes(head.depth)) {
        check_comments(ImageFormat::png, head.options.comments);
        sink_(HeadWriter().head(head));
    }

    void append(std::span<const u8> rows) override {
        const std::size_t size = above_.size(), count = rows.size() / size, waiting = filtered_.size();
        filtered_.resize(waiting + count * (size + 1));
        tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
            const u8* row = &rows[index * size];
            filter_(row, index > 0 ? row - size : above_.data(), size, &filtered_[waiting + index * (size + 1)]);
        });
        std::ranges::copy(rows.last(size), above_.begin());
        compress(false);
    }

    void finish() override {
        compress(true);
        write_chunk("IEND", {});
    }

private:
    void write_chunk(std::string_view type, std::string_view body) {
        std::string chunk(12 + body.size(), '\0');
        type.copy(&chunk[4], type.size());
        body.copy(&chunk[8], body.size());
        auto* const bytes = reinterpret_cast<png_bytep>(chunk.data());
        png_save_uint_32(bytes, png_uint_32(body.size()));
        png_save_uint_32(bytes + chunk.size() - 4, libdeflate_crc32(0, bytes + 4, type.size() + body.size()));
        sink_(chunk);
    }

    void compress(bool last) {
        std::span<const u8> rest = filtered_;
        for (const std::string& piece : compressor_.take(rest, last)) write_chunk("IDAT", piece);
        filtered_.erase(filtered_.begin(), filtered_.end() - rest.size());
    }

    ByteSink sink_;
    decltype(&filter_row<Depth::eight>) filter_;
    std::vector<u8> above_, filtered_;
    RowCompressor compressor_;
};

} // namespace

std::unique_ptr<RowEncoder> make_png_encoder(ByteSink sink, const ImageHead& head) {
    return std::make_unique<PngEncoder>(std::move(sink), head);
}

} // namespace kiln
