#pragma once

#include "flame/flame.hpp"

#include <filesystem>
#include <span>

namespace kiln::cli {

struct BenchFlames {
    struct Entry {
        std::string label;
        Flame flame;
    };
    std::vector<Entry> entries;
    std::vector<std::filesystem::path> files; ///< Every file that was read, tables included.
};

/// Reads the flames to time. Each source is FILE for all its flames, FILE:INDEX or FILE:NAME for one, or a .tsv table
/// with the columns file, index and name. With no source, it returns the examples.
BenchFlames read_bench_flames(std::span<const std::string> sources);

} // namespace kiln::cli
