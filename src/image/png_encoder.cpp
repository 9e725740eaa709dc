// libpng writes the chunks. It would filter and deflate the rows on one thread, so that is done here on all cores.

#include "image/codecs.hpp"
#include "util/error.hpp"
#include "util/platform/pages.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <png.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <utility>

namespace kiln {
namespace {

/// The rows are deflated in pieces of a fixed size, so the file depends neither on the strips nor on the threads.
constexpr std::size_t piece_size = 128 << 10;

/// This uses ISA-L, whose flush leaves a piece open for the next. libdeflate ends every piece, so its pieces cannot be
/// joined, and zlib takes four times as long to reach the same size on a noisy picture.
std::string deflate_piece(std::span<u8> piece, bool is_last) {
    // No piece comes out larger than it would as stored blocks.
    constexpr std::size_t header_bytes = 64;
    std::string packed(piece.size() + header_bytes, '\0');
    std::vector<u8> tables(ISAL_DEF_LVL1_DEFAULT);
    isal_zstream stream{};
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = tables.data();
    stream.level_buf_size = tables.size();
    stream.flush = is_last ? NO_FLUSH : FULL_FLUSH;
    stream.end_of_stream = is_last;
    stream.next_in = piece.data();
    stream.avail_in = piece.size();
    stream.next_out = reinterpret_cast<u8*>(packed.data());
    stream.avail_out = packed.size();
    if (const int status = isal_deflate_stateless(&stream); status != COMP_OK)
        throw make_error("cannot make a PNG: ISA-L failed with status {}", status);
    packed.resize(stream.total_out);
    return packed;
}

/// ASCII text goes into tEXt or zTXt chunks, which more programs read. Other text needs iTXt, the only one in UTF-8.
int chunk_kind(const Comment& comment) {
    const bool is_packed = comment.key == genome_keyword;
    if (std::ranges::all_of(comment.text, [](unsigned char c) { return c < 0x80; }))
        return is_packed ? PNG_TEXT_COMPRESSION_zTXt : PNG_TEXT_COMPRESSION_NONE;
    return is_packed ? PNG_ITXT_COMPRESSION_zTXt : PNG_ITXT_COMPRESSION_NONE;
}

/// Applies PNG's average filter, which suits noisy pictures: each byte minus the mean of those to its left and above.
template <Depth depth> void filter_row(const u8* row, const u8* above, std::size_t size, u8* __restrict out) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::size_t pixel = pixel_bytes(depth);
    *out++ = PNG_FILTER_VALUE_AVG;
    for (std::size_t at = 0; at < pixel; ++at) out[at] = row[at] - above[at] / 2;
    for (std::size_t at = pixel; at < size; ++at) out[at] = row[at] - (row[at - pixel] + above[at]) / 2;
    if (depth == Depth::sixteen)
        for (std::size_t at = 0; at < size; at += 2) std::swap(out[at], out[at + 1]);
}

/// Owns libpng's state, and receives its output and its error message.
struct Libpng {
    std::string output, error;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, nullptr);
    png_infop info = png_create_info_struct(png);

    ~Libpng() { png_destroy_write_struct(&png, &info); }

    static void collect(png_structp writer, png_bytep bytes, std::size_t count) {
        static_cast<Libpng*>(png_get_io_ptr(writer))->output.append(reinterpret_cast<const char*>(bytes), count);
    }
    static void fail(png_structp writer, png_const_charp message) {
        static_cast<Libpng*>(png_get_error_ptr(writer))->error = message;
        png_longjmp(writer, 1);
    }
};

class PngEncoder final : public RowEncoder {
public:
    PngEncoder(OutputFile& file, const ImageHeader& header)
        : file_(file), filter_(header.depth == Depth::eight ? filter_row<Depth::eight> : filter_row<Depth::sixteen>),
          above_(header.width * pixel_bytes(header.depth)) {
        if (!libpng_.info) throw std::bad_alloc();
        std::vector<png_text> texts;
        texts.reserve(header.options.comments.size());
        for (const Comment& comment : header.options.comments)
            texts.push_back({.compression = chunk_kind(comment),
                             .key = const_cast<char*>(comment.key.c_str()),
                             .text = const_cast<char*>(comment.text.c_str())});
        call_libpng([&](png_structp png) {
            png_set_write_fn(png, &libpng_, Libpng::collect, nullptr);
            png_set_IHDR(png, libpng_.info, header.width, header.height, header.depth == Depth::eight ? 8 : 16,
                         PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                         PNG_FILTER_TYPE_DEFAULT);
            png_set_sRGB(png, libpng_.info, PNG_sRGB_INTENT_PERCEPTUAL);
            png_set_text(png, libpng_.info, texts.data(), int(texts.size()));
            png_write_info(png, libpng_.info);
        });
    }

    void append(std::span<const u8> rows) override {
        const std::size_t size = above_.size(), count = rows.size() / size, waiting = filtered_.size();
        resize_in_huge_pages(filtered_, waiting + count * (size + 1));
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
    /// The file may throw, so it gets the bytes only after libpng has returned.
    void call_libpng(const auto& call) {
        if (setjmp(png_jmpbuf(libpng_.png))) throw make_error("cannot make a PNG: {}", libpng_.error);
        call(libpng_.png);
        file_.append(libpng_.output);
        libpng_.output.clear();
    }

    void write_chunk(const char* type, std::string_view body) {
        call_libpng([&](png_structp png) {
            png_write_chunk(png, reinterpret_cast<png_const_bytep>(type),
                            reinterpret_cast<png_const_bytep>(body.data()), body.size());
        });
    }

    /// Deflates and writes the whole pieces in `filtered_`, or all of it at the end. Together they are one zlib stream.
    void compress(bool is_end) {
        std::vector<std::string> pieces(filtered_.size() / piece_size + is_end);
        if (pieces.empty()) return;
        tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t i) {
            const auto rest = std::span(filtered_).subspan(i * piece_size);
            pieces[i] = deflate_piece(rest.first(std::min(piece_size, rest.size())), is_end && i + 1 == pieces.size());
        });
        const std::size_t taken = std::min(pieces.size() * piece_size, filtered_.size());
        if (taken > 0) checksum_ = libdeflate_adler32(checksum_, filtered_.data(), taken);
        filtered_.erase(filtered_.begin(), filtered_.begin() + std::ptrdiff_t(taken));
        pieces.front().insert(0, std::exchange(zlib_header_, ""));
        if (is_end)
            for (const int shift : {24, 16, 8, 0}) pieces.back() += char(checksum_ >> shift);
        for (const std::string& piece : pieces) write_chunk("IDAT", piece);
    }

    OutputFile& file_;
    Libpng libpng_;
    decltype(&filter_row<Depth::eight>) filter_;
    std::vector<u8> above_, filtered_;
    const char* zlib_header_ = "\x78\x01"; ///< Empty once it has been written.
    u32 checksum_ = 1;
};

} // namespace

std::unique_ptr<RowEncoder> make_png_encoder(OutputFile& file, const ImageHeader& header) {
    return std::make_unique<PngEncoder>(file, header);
}

} // namespace kiln
