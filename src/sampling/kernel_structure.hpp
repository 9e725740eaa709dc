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
struct KernelStructure : StepFeatures {
    u32 xform_count = 0;              ///< Without the final xforms.
    bool is_paired = false;           ///< Whether each orbit is a Pair.
    u32 record_size = 0;              ///< The number of values that each xform has room for.
    u32 column_bits = 0;              ///< Of the choice table.
    std::vector<XformLayout> layouts; ///< One for each xform, and then for each final xform.
    std::vector<Operation> operations;
    VariationTables tables;

    bool is_basic() const { return basic() == *this; }
    bool operator==(const KernelStructure&) const = default;
};

} // namespace kiln
