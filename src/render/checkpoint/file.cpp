#include "render/checkpoint/file.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <fstream>

namespace kiln {
namespace {

constexpr std::string_view opening_mark = "\x89KILN\r\n\x1a", closing_mark = "KILN-END";
constexpr u64 format_version = 1;
constexpr u64 version_bytes = 4, length_bytes = 8, checksum_bytes = 4;
constexpr u64 head_bytes = opening_mark.size() + version_bytes;
constexpr u64 tail_bytes = length_bytes + checksum_bytes + closing_mark.size();
constexpr u64 max_block_bytes = u64(1) << 20;

std::string little_endian(u64 number, u64 bytes) {
    std::string text;
    for (u64 byte = 0; byte < bytes; ++byte) text += char(number >> 8 * byte);
    return text;
}

u64 number_in(std::string_view bytes) {
    u64 number = 0;
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) number |= u64(u8(bytes[byte])) << 8 * byte;
    return number;
}

std::pair<u64, u64> start_of(const StoredBlock& block) { return {block.pass, block.first_cell}; }

InputError unreadable(const std::string& name, const std::system_error& error) {
    return InputError({name}, "cannot read the checkpoint: {}", error.code().message());
}

} // namespace

void in_pieces(u64 first_cell, u64 end_cell, int channels, const std::function<void(u64, std::span<u64>)>& work) {
    constexpr u64 piece_cells = 16 * max_block_cells;
    std::vector<u64> totals(std::min(piece_cells, end_cell - first_cell) * channels);
    for (u64 first = first_cell; first < end_cell; first += piece_cells)
        work(first, std::span(totals).first(std::min(piece_cells, end_cell - first) * channels));
}

bool is_checkpoint(const std::filesystem::path& path) {
    std::error_code failure;
    if (!std::filesystem::is_regular_file(path, failure)) return false;
    std::string start(opening_mark.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == opening_mark;
}

Checkpoint::Checkpoint(const std::filesystem::path& path) try : name_(path), file_(path) {
    if (!file_.size()) throw InputError({name_}, "a checkpoint must be an ordinary file");
    const u64 size = file_.size().value_or(0);
    if (size == 0) throw InputError({name_}, "the file is empty");
    if (!opening_mark.starts_with(bytes_at(0, std::min<u64>(size, opening_mark.size()))))
        throw InputError({name_}, "this is not a Kiln checkpoint");
    if (const u64 version = number_in(bytes_at(opening_mark.size(), version_bytes)); version != format_version)
        throw InputError({name_}, "the checkpoint has format version {}, and this Kiln reads version {}", version,
                         format_version);

    if (size < head_bytes + tail_bytes) throw damaged("it has been cut short");
    const std::string tail = bytes_at(size - tail_bytes, tail_bytes);
    if (!tail.ends_with(closing_mark)) throw damaged("its end is missing, so it may have been cut short");
    const u64 length = number_in(tail.substr(0, length_bytes));
    if (length > size - head_bytes - tail_bytes) throw damaged("its length is wrong");
    check_description_bytes(length, name_);
    const u64 blocks_end = size - tail_bytes - length;
    const std::string text = bytes_at(blocks_end, length);
    if (checksum_of(text) != number_in(tail.substr(length_bytes, checksum_bytes)))
        throw damaged("its description fails its checksum");
    contents_ = parse_contents(text, name_);
    place_blocks(blocks_end);
} catch (const std::system_error& error) {
    throw unreadable(path, error);
}

void Checkpoint::place_blocks(u64 end_offset) {
    u64 offset = head_bytes;
    for (StoredBlock& block : contents_.blocks) {
        if (block.cells == 0 || block.cells > max_block_cells || block.bytes > max_block_bytes)
            throw damaged("a block's size is out of range");
        block.offset = std::exchange(offset, offset + block.bytes);
    }
    if (offset != end_offset) throw damaged("its length is wrong");

    std::ranges::sort(contents_.blocks, {}, start_of);
    std::pair<u64, u64> next;
    for (const StoredBlock& block : contents_.blocks) {
        if (start_of(block) != next) throw damaged("cells are missing or repeated");
        next.second += block.cells;
        if (next.second == manifest().format.grid.cells()) next = {next.first + 1, 0};
    }
    if (next != std::pair<u64, u64>(manifest().passes.size(), 0)) throw damaged("cells are missing or repeated");
}

void Checkpoint::read(int pass, u64 first_cell, std::span<u64> totals) const {
    const int channels = manifest().format.channels;
    const u64 end_cell = first_cell + totals.size() / channels;
    const auto& blocks = contents_.blocks;
    const auto first = std::ranges::upper_bound(blocks, std::pair<u64, u64>(pass, first_cell), {}, start_of) - 1;
    const auto end = std::ranges::lower_bound(blocks, std::pair<u64, u64>(pass, end_cell), {}, start_of);
    tbb::parallel_for(std::ptrdiff_t{0}, end - first, [&](std::ptrdiff_t index) {
        const StoredBlock& block = first[index];
        const std::string bytes = bytes_at(block.offset, block.bytes);
        std::vector<u64> unpacked(block.cells * channels);
        if (checksum_of(bytes) != block.checksum || !unpack_block(bytes, unpacked, channels))
            throw damaged(fmt::format("the block at byte {} fails its checksum", block.offset));
        const u64 from = std::max(first_cell, block.first_cell);
        const u64 to = std::min(end_cell, block.first_cell + block.cells);
        std::copy_n(unpacked.data() + (from - block.first_cell) * channels, (to - from) * channels,
                    totals.data() + (from - first_cell) * channels);
    });
}

void Checkpoint::verify() const {
    const HistogramFormat& format = manifest().format;
    for (int pass = 0; pass < std::ssize(manifest().passes); ++pass)
        in_pieces(0, format.grid.cells(), format.channels,
                  [&](u64 first, std::span<u64> totals) { read(pass, first, totals); });
}

std::string Checkpoint::bytes_at(u64 offset, u64 count) const try {
    std::string bytes(count, '\0');
    if (file_.read_at(offset, bytes) < count) throw damaged("it has been cut short");
    return bytes;
} catch (const std::system_error& error) {
    throw unreadable(name_, error);
}

InputError Checkpoint::damaged(std::string_view how) const {
    return InputError({name_}, "the checkpoint is damaged: {}", how);
}

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path) : name_(path), file_(path) {
    file_.append(std::string(opening_mark) + little_endian(format_version, version_bytes));
}

void CheckpointWriter::write(int pass, u64 first_cell, std::span<const u64> totals, int channels) {
    const u64 cells = totals.size() / channels;
    const auto cells_in = [&](std::size_t block) { return std::min(max_block_cells, cells - block * max_block_cells); };
    std::vector<std::string> packed(divide_up(cells, max_block_cells));
    tbb::parallel_for(std::size_t{0}, packed.size(), [&](std::size_t block) {
        packed[block] =
            pack_block(totals.subspan(block * max_block_cells * channels, cells_in(block) * channels), channels);
    });
    for (std::size_t block = 0; block < packed.size(); ++block) {
        file_.append(packed[block]);
        blocks_.push_back({u64(pass), first_cell + block * max_block_cells, cells_in(block), packed[block].size(),
                           checksum_of(packed[block])});
    }
}

void CheckpointWriter::commit(const Manifest& manifest) {
    check_limits(manifest, name_);
    const std::string text = contents_text(manifest, blocks_);
    check_description_bytes(text.size(), name_);
    file_.append(text);
    file_.append(little_endian(text.size(), length_bytes) + little_endian(checksum_of(text), checksum_bytes) +
                 std::string(closing_mark));
    // Otherwise a machine that loses power could keep the new name and lose the bytes.
    file_.sync();
    file_.commit();
}

} // namespace kiln
