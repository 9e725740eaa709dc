#pragma once

#include "util/kernel/portable.hpp"

#include <span>
#include <string>
#include <vector>

namespace kiln {

/// Makes one zlib stream of filtered picture rows, on all cores. Its pieces depend neither on the number of threads
/// nor on how the rows are handed over.
class RowCompressor {
public:
    /// Takes whole pieces from the front of `rows`, or all of it if it is the `last`.
    std::vector<std::string> take(std::span<const u8>& rows, bool last);

private:
    bool has_begun_ = false;
    u32 checksum_ = 1;
};

} // namespace kiln
