#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace kiln {

/// One of flam3's programs, such as "flam3-render", from PATH. Kiln's programs of the same names are passed over.
std::optional<std::filesystem::path> find_real_flam3(std::string_view program);

} // namespace kiln
