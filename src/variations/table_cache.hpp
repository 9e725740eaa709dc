#pragma once
// Keeps the tables that variations have lately made. Some take a second to make, and every edit and every time sample
// of a flame asks for them again.

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace kiln {

using SharedTable = std::shared_ptr<const std::vector<float>>;

/// The most numbers in one table.
inline constexpr std::size_t max_table_size = std::size_t(1) << 24;

/// The table that was last made under this key, or else what `make` returns. Any thread may call it.
SharedTable cached_table(const std::string& key, const std::function<std::vector<float>()>& make);

} // namespace kiln
