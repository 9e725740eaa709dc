#pragma once

#include "flame/io/read.hpp"

#include <cstdint>
#include <span>

namespace kiln {

/// Identifies a flame of a viewer's document wherever it moves. No two documents share one.
using FlameId = std::uint64_t;

/// One flame of a pack: its text in some file, and any edits to it. Copies are cheap, and any thread may keep one.
struct PackFlame {
    FlameFile file;
    std::size_t index = 0;
    std::shared_ptr<const Flame> flame; ///< The edited flame; null if the text has it as it is.
    FlameId id = 0;                     ///< 0 until a document holds the flame.

    PackFlame(FlameFile source, std::size_t index_in_source) : file(std::move(source)), index(index_in_source) {}
    /// A flame that no file has yet.
    explicit PackFlame(const Flame& made);

    /// Throws InputError if the flame has a fault.
    Flame read() const;
    /// The flame's name; empty if it has none.
    const std::string& name() const { return flame ? flame->info.name : file.name(index); }
    /// The same text with other values, so that a save changes only what differs.
    PackFlame with(Flame changed) const;
    /// The flame's element with its edits, in UTF-8.
    std::string xml() const;

    bool operator==(const PackFlame&) const = default;
};

std::vector<PackFlame> flames_in(const FlameFile& file);

/// The bytes of `file` with these flames in place of its own. All else in it stays as it is.
std::string text_with(const FlameFile& file, std::span<const PackFlame> flames);
/// A new pack of these flames, in UTF-8. `header` is XML that goes before the first.
std::string pack_xml(std::span<const PackFlame> flames, const std::string& header = {});

} // namespace kiln
