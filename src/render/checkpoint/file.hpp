#pragma once
// Reading and writing checkpoints, a piece at a time. docs/large.md describes the format.

#include "render/checkpoint/blocks.hpp"
#include "render/checkpoint/contents.hpp"
#include "util/error.hpp"
#include "util/platform/output_file.hpp"

#include <filesystem>
#include <functional>
#include <memory>

namespace kiln {

/// Calls `work(first, totals)` for each piece of a run of cells, with the piece's first cell and a buffer for its
/// totals. A piece is small beside a histogram, yet holds a block for each of many threads.
void in_pieces(u64 first_cell, u64 end_cell, int channels, const std::function<void(u64, std::span<u64>)>& work);

/// Whether this is an ordinary file that starts as a checkpoint does.
bool is_checkpoint(const std::filesystem::path& path);

/// An open checkpoint, which stays readable if its file is replaced.
/// Its functions throw InputError, naming the file, if the checkpoint is damaged.
class Checkpoint {
public:
    /// Checks all but the blocks' bytes, which are checked as they are read.
    explicit Checkpoint(const std::filesystem::path& path);

    const std::string& name() const { return name_; }
    const Manifest& manifest() const { return contents_.manifest; }

    /// Fills `totals` with those of whole cells, from `first_cell` on.
    void read(int pass, u64 first_cell, std::span<u64> totals) const;

    /// Reads every block, to find any that is damaged.
    void verify() const;

private:
    std::string bytes_at(u64 offset, u64 count) const;
    void place_blocks(u64 end_offset);
    InputError damaged(std::string_view how) const;

    std::string name_;
    OpenFile file_;
    Contents contents_; ///< Its blocks are in the order of their passes and cells.
};

/// Writes a checkpoint. What was at the path stays as it is until commit() has succeeded.
/// The caller holds the path's CheckpointLock.
class CheckpointWriter {
public:
    explicit CheckpointWriter(const std::filesystem::path& path);

    /// Every cell of every pass must be given once, in any order.
    void write(int pass, u64 first_cell, std::span<const u64> totals, int channels);

    void commit(const Manifest& manifest);

private:
    std::string name_;
    OutputFile file_;
    std::vector<StoredBlock> blocks_;
};

} // namespace kiln
