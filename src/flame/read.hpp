#pragma once

#include "flame/flame.hpp"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace kiln {

/// The flames of one file. Opening only finds them, so a fault in one does not hide the others.
/// Copies are cheap, and any thread may use one.
class FlameFile {
public:
    /// Takes XML, or a PNG that carries its flame. Throws InputError if there is no flame in it.
    static FlameFile open(const std::filesystem::path& path);
    /// The same for a file's bytes; `name` is for messages.
    static FlameFile parse(std::string_view text, const std::string& name);

    /// At least 1.
    std::size_t size() const;
    /// Empty if the flame has none.
    const std::string& name(std::size_t index) const;
    /// Throws InputError with the file, line and cause.
    Flame flame(std::size_t index) const;
    /// The index that a number from 0 or a name stands for. Throws InputError unless it means exactly one flame.
    std::size_t find(std::string_view index_or_name) const;

    /// The file's text in UTF-8, with one flame replaced and all else as it was.
    std::string with_flame(std::size_t index, const Flame& flame) const;

private:
    struct Contents;
    explicit FlameFile(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

    std::shared_ptr<const Contents> contents_;
};

} // namespace kiln
