#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace kiln {

/// Finds one of flam3's own programs, such as "flam3-render", on PATH. It skips Kiln's stand-ins of the same names.
std::optional<std::filesystem::path> find_real_flam3(std::string_view program);

} // namespace kiln
