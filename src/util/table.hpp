#pragma once

#include <span>
#include <string>
#include <vector>

namespace kiln {

/// Lays out rows of UTF-8 cells in aligned columns, one row to a line. The first `text_columns` columns are aligned
/// left, and the others right.
std::string format_table(std::span<const std::vector<std::string>> rows, std::size_t text_columns,
                         std::string_view indent = {});

} // namespace kiln
