#pragma once

#include "flame/look.hpp"
#include "sampling/kernel/xform.hpp"

#include <string>
#include <vector>

namespace kiln {

/// A flame's xforms as back ends run them. The final xform, if any, follows the ordinary ones.
struct XformTables {
    u32 xform_count = 0; ///< Without the final xform.
    bool has_final = false;
    bool has_depth = false; ///< Whether z can reach the picture.
    bool remembers = false; ///< Whether a walker must keep its Point::memory.
    u32 record_size = 0;
    std::vector<double> values; ///< One record for each xform.
    std::vector<XformLayout> layouts;
    std::vector<Operation> operations;
    std::vector<std::string> warnings;
};

XformTables make_xform_tables(const Flame& flame, Look look, bool has_depth_camera);

} // namespace kiln
