#include "render/checkpoint/blocks.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

namespace kiln {
namespace {

template <class Codec> auto owned(Codec* codec, void (*release)(Codec*)) {
    if (!codec) throw std::bad_alloc();
    return std::unique_ptr<Codec, void (*)(Codec*)>(codec, release);
}

} // namespace

std::string pack_block(std::span<const u64> totals, int channels) {
    const std::size_t cells = totals.size() / channels;
    std::vector<u8> planes;
    for (int channel = 0; channel < channels; ++channel) {
        const u64* values = totals.data() + channel;
        u64 all_bits = 0;
        for (std::size_t cell = 0; cell < cells; ++cell) all_bits |= values[cell * channels];
        const int width = divide_up(int(std::bit_width(all_bits)), 8);
        planes.push_back(u8(width));
        for (int byte = 0; byte < width; ++byte) {
            planes.resize(planes.size() + cells);
            u8* plane = planes.data() + planes.size() - cells;
            for (std::size_t cell = 0; cell < cells; ++cell) plane[cell] = u8(values[cell * channels] >> 8 * byte);
        }
    }
    const auto compressor = owned(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    std::string bytes(libdeflate_deflate_compress_bound(compressor.get(), planes.size()), '\0');
    bytes.resize(
        libdeflate_deflate_compress(compressor.get(), planes.data(), planes.size(), bytes.data(), bytes.size()));
    return bytes;
}

bool unpack_block(std::string_view bytes, std::span<u64> totals, int channels) {
    const std::size_t cells = totals.size() / channels, room = totals.size_bytes() + channels;
    const auto planes = std::make_unique_for_overwrite<u8[]>(room);
    const auto decompressor = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::size_t size = 0, at = 0;
    if (libdeflate_deflate_decompress(decompressor.get(), bytes.data(), bytes.size(), planes.get(), room, &size) !=
        LIBDEFLATE_SUCCESS)
        return false;
    std::ranges::fill(totals, 0);
    for (int channel = 0; channel < channels; ++channel) {
        if (at == size) return false;
        const std::size_t width = planes[at++];
        if (width > sizeof(u64) || width * cells > size - at) return false;
        u64* values = totals.data() + channel;
        for (std::size_t byte = 0; byte < width; ++byte, at += cells) {
            const u8* plane = planes.get() + at;
            for (std::size_t cell = 0; cell < cells; ++cell) values[cell * channels] |= u64(plane[cell]) << 8 * byte;
        }
    }
    return at == size;
}

u32 checksum_of(std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

} // namespace kiln
