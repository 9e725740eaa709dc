#pragma once

#include "base/portable.hpp"

#include <span>
#include <string>
#include <vector>

namespace kiln {

/// The pieces of one zlib stream of filtered picture rows, made on all cores.
/// The bytes do not depend on the number of threads.
std::vector<std::string> compress_rows(std::span<const u8> rows);

} // namespace kiln
