#include "image/compress.hpp"

#define ZLIB_CONST
#include <libdeflate.h>
#include <tbb/parallel_for.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>

namespace kiln {
namespace {

constexpr std::size_t piece_size = 128 << 10;

// libdeflate always marks its last block as final, so its pieces cannot be joined. zlib's flush leaves a piece open.
std::string deflate_piece(std::span<const u8> piece, bool last) {
    constexpr std::size_t flush_size = 16;
    std::string packed(compressBound(piece.size()) + flush_size, '\0');
    z_stream stream{};
    // SampleOptions noise leaves few repeats but runs, so searching for others gains little.
    if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK) throw std::bad_alloc();
    stream.next_in = piece.data();
    stream.avail_in = piece.size();
    stream.next_out = reinterpret_cast<u8*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&stream);
    return packed.substr(0, stream.total_out);
}

} // namespace

std::vector<std::string> RowCompressor::take(std::span<const u8>& rows, bool last) {
    std::vector<std::string> pieces(rows.size() / piece_size + last);
    if (pieces.empty()) return pieces;
    tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t i) {
        const auto rest = rows.subspan(i * piece_size);
        pieces[i] = deflate_piece(rest.first(std::min(piece_size, rest.size())), last && i + 1 == pieces.size());
    });
    const std::size_t taken = std::min(pieces.size() * piece_size, rows.size());
    if (taken > 0) checksum_ = libdeflate_adler32(checksum_, rows.data(), taken);
    rows = rows.subspan(taken);
    if (!std::exchange(has_begun_, true)) pieces.front().insert(0, "\x78\x01");
    if (last)
        for (const int shift : {24, 16, 8, 0}) pieces.back() += char(checksum_ >> shift);
    return pieces;
}

} // namespace kiln
