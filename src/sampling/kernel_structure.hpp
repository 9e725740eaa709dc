#pragma once

#include "sampling/kernel/xform.hpp"

#include <vector>

namespace kiln {

/// A flame's xforms without their numbers. One compiled kernel serves all flames of a structure, and one plan covers
/// the time in which a moving flame keeps its structure.
struct KernelStructure {
    u32 xform_count = 0; ///< Without the final xform.
    bool has_final = false, has_xaos = false, has_depth_camera = false;
    bool has_depth = false;           ///< Whether z can reach the picture.
    bool remembers = false;           ///< Whether a walker must keep its Point::memory.
    u32 record_size = 0;              ///< The number of values that each xform has room for.
    u32 column_bits = 0;              ///< Of the choice table.
    std::vector<XformLayout> layouts; ///< One for each xform, and then the final xform's.
    std::vector<Operation> operations;

    bool operator==(const KernelStructure&) const = default;
};

} // namespace kiln
