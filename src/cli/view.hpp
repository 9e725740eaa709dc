#pragma once

#include <string>
#include <vector>

namespace kiln::cli {

/// Becomes kiln-view, from the folder of this program. Throws Error if it is absent or cannot be loaded.
[[noreturn]] void view(std::vector<std::string> arguments);

} // namespace kiln::cli
