#pragma once

#include "base/portable.hpp"

#include <span>
#include <string>

namespace kiln {

/// One zlib stream of filtered picture rows, made on all cores. The bytes do not depend on the number of threads.
std::string compress_rows(std::span<const u8> rows);

} // namespace kiln
