#pragma once

#include "sampling/kernel/xform.hpp"
#include "variations/table_cache.hpp"

#include <algorithm>
#include <vector>

namespace kiln {

/// The tables of a flame's variations, by Operation::table_index.
struct VariationTables {
    std::vector<SharedTable> owners;
    std::vector<Table> views;

    bool operator==(const VariationTables& other) const {
        return std::ranges::equal(owners, other.owners,
                                  [](const auto& a, const auto& b) { return a == b || *a == *b; });
    }
};

/// A flame's xforms without their numbers. One compiled kernel serves all flames of a structure, and one plan covers
/// the time in which a moving flame keeps its structure.
struct KernelStructure {
    u32 xform_count = 0; ///< Without the final xform.
    bool has_final = false, has_xaos = false, has_depth_camera = false;
    bool has_depth = false;           ///< Whether z can reach the picture.
    bool hides = false;               ///< Whether a variation can hide points.
    bool sets_rgb = false;            ///< Whether a variation can set a colour in place of the palette's.
    bool is_paired = false;           ///< Whether each orbit is a Pair.
    u32 memory_size = 0;              ///< How much of Walker::memory is in use.
    u32 record_size = 0;              ///< The number of values that each xform has room for.
    u32 column_bits = 0;              ///< Of the choice table.
    std::vector<XformLayout> layouts; ///< One for each xform, and then the final xform's.
    std::vector<Operation> operations;
    VariationTables tables;

    bool operator==(const KernelStructure&) const = default;
};

} // namespace kiln
