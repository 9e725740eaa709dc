// `tiled` on the CPU. Each thread sorts its samples into a queue for each tile, and sums a full queue with plain adds
// while it holds that tile's lock. A tile is a run of cells whose packed bins fit in a core's own cache.

#include "accumulation/packed.hpp"
#include "backends/cpu/accumulator.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <type_traits>
#include <utility>

namespace kiln::cpu {
namespace {

constexpr std::size_t queue_bytes_per_thread = std::size_t(16) << 20, queue_bytes_in_all = std::size_t(512) << 20;
constexpr std::size_t copy_bytes_per_thread = std::size_t(12) << 20;

/// How many records ahead a bin is fetched.
constexpr std::size_t lookahead = 32;
constexpr std::size_t words_per_line = 8;

/// A load may have to wait until the addresses of all earlier stores are known. So samples go in groups, and a group's
/// loads come before its stores.
constexpr u32 group = 4;

template <u32 Count> KILN_HD void repeat(const auto& body) {
#pragma GCC unroll 8
    for (u32 i = 0; i < Count; ++i) body(i);
}

/// Loads a word only to bring its line into the cache. Unlike a prefetch, a load is never dropped.
KILN_HD void touch(const volatile u64& word) { [[maybe_unused]] const u64 loaded = word; }

template <class Bin> struct Tiling {
    /// The cell within its tile and, below it, as much of join_codes() as the bin depends on.
    using Record = std::conditional_t<std::is_same_v<Bin, PlainBin>, u32, u64>;
    static constexpr u32 code_bits = sizeof(Record) == sizeof(u32) ? colour_code_bits : 32;
    static constexpr int words = PackedAccumulator<Bin>::words;

    std::size_t cells;
    u32 tile_bits = 14;
    std::size_t queue_length;
    std::size_t copy_bytes; ///< For each thread.

    Tiling(const Grid& grid, int threads, std::size_t working_bytes)
        : cells(grid.cells()), copy_bytes(std::min(copy_bytes_per_thread, working_bytes / 2 / threads)) {
        // The ends of many more queues than this would not stay in the cache.
        constexpr std::size_t max_tiles = 512;
        while (tiles() > max_tiles && tile_bits < 32 - colour_code_bits) ++tile_bits;
        const std::size_t bytes =
            std::min(queue_bytes_per_thread, std::min(queue_bytes_in_all, working_bytes / 2) / threads);
        // An odd number of cache lines keeps the queues' starts in different sets.
        queue_length = 16 * (std::min(bytes / sizeof(Record) / tiles(), tile_cells()) / 16 | 1);
    }

    std::size_t tile_cells() const { return std::size_t(1) << tile_bits; }
    std::size_t tiles() const { return divide_up(cells, tile_cells()); }
    std::size_t cells_in(std::size_t tile) const { return std::min(tile_cells(), cells - (tile << tile_bits)); }
    std::size_t records_per_thread() const { return tiles() * queue_length + lookahead; }
};

template <class Bin> class TiledAccumulator final : public Accumulator {
    using Record = typename Tiling<Bin>::Record;
    static constexpr int words = Tiling<Bin>::words;
    static constexpr u32 code_bits = Tiling<Bin>::code_bits;
    static constexpr Record code_mask = (Record(1) << code_bits) - 1;

public:
    TiledAccumulator(const PlanPart& part, Pages& pages, ThreadPool& pool, const Tiling<Bin>& tiling)
        : Accumulator(part, pages, pool, words * sizeof(u64),
                      pool.size() * tiling.records_per_thread() * sizeof(Record)),
          tiling_(tiling), locks_(tiling.tiles()) {
        if constexpr (words == 1)
            for (u32 code = 0; code < colour_code_count; ++code)
                word_of_code_.push_back(increment_of<Bin>(bins_.tables, code, 1).template word<u64>(0));
        for (int worker = 0; worker < pool.size(); ++worker)
            sorters_.emplace_back(*this, reinterpret_cast<Record*>(spare_) + worker * tiling.records_per_thread());
    }

    ThreadAccumulator& for_thread(int worker) override { return sorters_[worker]; }

private:
    class alignas(64) Sorter final : public ThreadAccumulator {
    public:
        Sorter(TiledAccumulator& owner, Record* records)
            : owner_(owner), tiling_(owner.tiling_), queues_(tiling_.tiles()), histories_(tiling_.tiles()) {
            for (Queue& queue : queues_) {
                queue = {records, records + tiling_.queue_length - group};
                records += tiling_.queue_length;
            }
        }

        void add(const SampleRun& run) override {
            seen_ += run.count;
            u32 i = 0;
            for (; i + group <= run.count; i += group) enqueue<group>(run.cells + i, run.codes + i);
            for (; i < run.count; ++i) enqueue<1>(run.cells + i, run.codes + i);
        }

        /// Adds this thread's queue and copy of a tile to the shared bins.
        void flush_tile(std::size_t tile) {
            empty(tile);
            if (histories_[tile].copy.empty()) return;
            const Bins copy = copy_of(tile), shared = owner_.tile_bins(tile);
            for (u32 cell = 0; cell < tiling_.cells_in(tile); ++cell) PackedAccumulator<Bin>{copy}.drain(cell, cell);
            const std::lock_guard lock(owner_.locks_[tile].mutex);
            for (std::size_t i = 0; i < tiling_.cells_in(tile) * Bin::channels; ++i)
                if (copy.totals[i] != 0) shared.totals[i] += std::exchange(copy.totals[i], 0);
        }

    private:
        struct Queue {
            Record *next, *limit; ///< A group may run past the limit.
        };
        struct History {
            u64 seen_when_emptied = 0;
            std::vector<u64> copy; ///< This thread's own totals and packed bins, if the tile is busy.
        };

        template <u32 Count> KILN_HD void enqueue(const u32* cells, const u32* codes) {
            Queue* queues[Count];
            Record *places[Count], records[Count];
            repeat<Count>([&](u32 i) {
                queues[i] = &queues_[cells[i] >> tiling_.tile_bits];
                records[i] = Record(cells[i]) << code_bits | (codes[i] & code_mask);
            });
            bool full = false;
            repeat<Count>([&](u32 i) {
                places[i] = queues[i]->next++;
                full |= places[i] == queues[i]->limit;
            });
            repeat<Count>([&](u32 i) {
                *places[i] = records[i];
                __builtin_prefetch(places[i] + 32, 1);
            });
            if (full) [[unlikely]]
                for (u32 i = 0; i < Count; ++i) overflow(cells[i] >> tiling_.tile_bits);
        }

        /// Threads would wait in line for a tile that draws much of the flame, so each sums it in a copy of its own.
        __attribute__((noinline)) void overflow(std::size_t tile) {
            if (queues_[tile].next <= queues_[tile].limit) return;
            History& history = histories_[tile];
            const u64 taken_to_fill = seen_ - std::exchange(history.seen_when_emptied, seen_);
            const std::size_t size = tiling_.cells_in(tile) * (Bin::channels + words);
            const bool busy = taken_to_fill < tiling_.queue_length * owner_.pool_.size();
            if (busy && owner_.pool_.size() > 1 && history.copy.empty() &&
                copy_bytes_ + size * sizeof(u64) <= tiling_.copy_bytes) {
                history.copy.resize(size);
                copy_bytes_ += size * sizeof(u64);
            }
            empty(tile);
        }

        Bins copy_of(std::size_t tile) {
            u64* const totals = histories_[tile].copy.data();
            return {totals, totals + tiling_.cells_in(tile) * Bin::channels};
        }

        void empty(std::size_t tile) {
            Queue& queue = queues_[tile];
            Record* const first = queue.limit + group - tiling_.queue_length;
            const Record* const end = std::exchange(queue.next, first);
            if (first == end) return;
            if (!histories_[tile].copy.empty()) return owner_.sum(first, end, copy_of(tile), tiling_.cells_in(tile));
            const std::lock_guard lock(owner_.locks_[tile].mutex);
            owner_.sum(first, end, owner_.tile_bins(tile), tiling_.cells_in(tile));
        }

        TiledAccumulator& owner_;
        const Tiling<Bin> tiling_;
        std::vector<Queue> queues_;
        std::vector<History> histories_;
        u64 seen_ = 0;
        std::size_t copy_bytes_ = 0;
    };

    struct alignas(64) Lock {
        std::mutex mutex;
    };

    Bins tile_bins(std::size_t tile) const {
        const std::size_t first = tile << tiling_.tile_bits;
        return {bins_.totals + first * Bin::channels, static_cast<u64*>(bins_.small) + first * words};
    }

    /// Adds records to a tile, which no other thread may be using.
    void sum(const Record* record, const Record* end, const Bins tile, std::size_t cells) const {
        const Record cell_mask = tiling_.tile_cells() - 1;
        const u64* const word_of_code = word_of_code_.data();
        const IncrementTables tables = bins_.tables;
        u64* const bins = static_cast<u64*>(tile.small);
        // Memory is read fastest in order, so a tile is read whole if most of its cache lines will be needed.
        const std::size_t lines = divide_up(cells * words, words_per_line);
        const bool dense = std::size_t(end - record) > lines;
        if (dense)
            for (std::size_t line = 0; line < lines; ++line) touch(bins[line * words_per_line]);

        const auto add = [&](Record one) __attribute__((always_inline)) {
            const std::size_t cell = one >> code_bits & cell_mask;
            const auto code = u32(one & code_mask);
            u64 sums = 0;
            if constexpr (words == 1) {
                sums = bins[cell] += word_of_code[code];
            } else {
                const auto increment = increment_of<Bin>(tables, colour_code_of(code), weight_class_of(code));
                repeat<words>(
                    [&](int index) { sums |= bins[cell * words + index] += increment.template word<u64>(index); });
            }
            // No amount reaches a field's top bit, so a bin that is drained as soon as one is set never overflows.
            if ((sums & carries_out<Bin>(~u64(0), ~u64(0))) != 0) [[unlikely]]
                PackedAccumulator<Bin>{tile}.drain(u32(cell), u32(cell));
        };

        for (; end - record >= group; record += group) {
            Record records[group];
            if (!dense)
                repeat<group>([&](u32 i) {
                    __builtin_prefetch(bins + (record[lookahead + i] >> code_bits & cell_mask) * words, 1);
                });
            repeat<group>([&](u32 i) { records[i] = record[i]; });
            repeat<group>([&](u32 i) { add(records[i]); });
        }
        for (; record != end; ++record) add(*record);
    }

    void gather() override {
        pool_.run([this](int worker) {
            // Threads start at different tiles, so that they seldom meet.
            const std::size_t tiles = tiling_.tiles(), first = tiles * worker / pool_.size();
            for (std::size_t i = 0; i < tiles; ++i) sorters_[worker].flush_tile((first + i) % tiles);
        });
    }

    void drain(u32 first_cell, u32 end_cell) override {
        const PackedAccumulator<Bin> packed{bins_};
        for (u32 cell = first_cell; cell < end_cell; ++cell) packed.drain(cell, cell);
    }

    Tiling<Bin> tiling_;
    std::vector<Lock> locks_;
    std::vector<u64> word_of_code_;
    std::deque<Sorter> sorters_;
};

template <class Bin>
std::unique_ptr<Accumulator> make_for(const PlanPart& part, Pages& pages, ThreadPool& pool, std::size_t working_bytes) {
    return std::make_unique<TiledAccumulator<Bin>>(part, pages, pool,
                                                   Tiling<Bin>(part.format.grid, pool.size(), working_bytes));
}

} // namespace

std::unique_ptr<Accumulator> make_tiled_accumulator(const PlanPart& part, Pages& pages, ThreadPool& pool,
                                                    std::size_t working_bytes) {
    return part.format.weighted() ? make_for<WeightedBin>(part, pages, pool, working_bytes)
                                  : make_for<PlainBin>(part, pages, pool, working_bytes);
}

} // namespace kiln::cpu
