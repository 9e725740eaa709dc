#pragma once
// The `tiled` mode: samples are sorted by tile into a queue, and each tile is then summed in fast memory, so that
// no sample needs an atomic on the histogram itself. docs/accumulation.md describes it. This file has the layouts that
// the GPU's kernels and their host share; each back end has a tiled_accumulator of its own.

#include "accumulation/bins.hpp"

namespace kiln {

/// Cell n belongs to tile n % tiles, so a tile is a lattice over the whole picture rather than a patch of it. Whatever
/// the flame's shape, tiles then get nearly equal shares of the samples.
struct TileMap {
    u32 tiles;         ///< A prime or the product of two, so that no column or row of the picture falls in one tile.
    u32 tile_cells;    ///< The number of cells in each tile.
    u32 negated_tiles; ///< Stored so that a remainder takes one multiply-add.
    u32 multiplier, shift; ///< These divide any cell below 2^31 by `tiles`.

    KILN_HD u32 index_of(u32 cell) const {
#ifdef __CUDA_ARCH__
        return __umulhi(cell, multiplier) >> shift;
#else
        return u32(u64(cell) * multiplier >> 32) >> shift;
#endif
    }
    KILN_HD u32 tile_of(u32 cell) const { return index_of(cell) * negated_tiles + cell; }
    KILN_HD u32 cell_at(u32 tile, u32 index) const { return index * tiles + tile; }
    /// Packed bins are stored tile by tile.
    KILN_HD u32 slot_at(u32 tile, u32 index) const { return tile * tile_cells + index; }
    KILN_HD u32 slot_of(u32 cell) const { return slot_at(tile_of(cell), index_of(cell)); }
};

/// How cells are sorted. If the tiles are too many for one batch, samples are first sorted into groups of tiles, and a
/// second sort then divides each group.
struct Tiling {
    TileMap groups;       ///< The map of the first sort. With one level it is `tiles`.
    TileMap within_group; ///< The map of the second sort, from an index in a group. With one level it has one tile.
    TileMap tiles;        ///< Tile t of group g is tile t * groups.tiles + g here.
    u32 index_shift;      ///< For RecordFormat.

    KILN_HD bool has_two_levels() const { return within_group.tiles > 1; }
};

inline constexpr u32 max_tiled_classes = 128;

/// A sample in four bytes: its cell's index in a tile or group, its weight class if bins are weighted, and its colour
/// code.
template <class Bin> struct RecordFormat {
    static constexpr bool has_class = Bin::channels != PlainBin::channels;
    u32 weighted_index_shift;

    KILN_HD u32 index_shift() const { return has_class ? weighted_index_shift : colour_code_bits; }

    KILN_HD u32 make(u32 index, const Sample& sample) const {
        return (index << index_shift()) + (has_class ? sample.weight_class << colour_code_bits : 0) +
               sample.colour_code;
    }
    KILN_HD u32 index(u32 record) const { return record >> index_shift(); }
    KILN_HD u32 with_index(u32 record, u32 index) const { return index << index_shift() | codes(record); }
    KILN_HD u32 colour_code(u32 record) const { return record & (colour_code_count - 1); }
    KILN_HD u32 weight_class(u32 record) const { return codes(record) >> colour_code_bits; }

private:
    KILN_HD u32 codes(u32 record) const { return record & ((1U << index_shift()) - 1); }
};

/// Marks an unused place in a batch.
inline constexpr u32 no_record = ~0U;
/// While a tile is summed, each lane of a warp has two cells of its own past the tile's end. One takes unused places,
/// which spares a branch; the other stands in for the tile's hottest cell, for which lanes would take turns.
inline constexpr u32 spare_cells = 64;

/// Batches are laid out, copied and read in quads: four records, 16 bytes.
inline constexpr u32 records_per_quad = 4, quad_bytes = 16;

/// A tile's run in a batch, in one word, so that one atomic claims a place and says whether there was one: the byte
/// offset of the next place, and above it the signed number of free ones.
struct RunCursor {
    static constexpr int offset_bits = 18;
    static constexpr int claim = int(sizeof(u32)) - (1 << offset_bits);
    /// Claims beyond this are handed back, so that neither field can wrap.
    static constexpr int min_free = -(1 << 12);
    static constexpr u32 longest_run = (1 << (31 - offset_bits)) - records_per_quad;

    int bits;

    static KILN_HD RunCursor make(u32 first_quad, u32 quads) {
        return {int(quads * records_per_quad << offset_bits | first_quad * quad_bytes)};
    }
    KILN_HD u32 byte_offset() const { return u32(bits) & ((1U << offset_bits) - 1); }
    KILN_HD int free_places() const { return bits >> offset_bits; }
};

/// One group's runs in a range of batches. A block sums each tile of it.
struct TileTask {
    u32 group;
    u32 first_quad, quads;
    u32 first_batch, batches;
    u32 first_chunk = 0; ///< Where the second sort puts these records.
};

} // namespace kiln
