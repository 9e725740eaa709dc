#pragma once

#include "util/warning.hpp"

#include <string>

namespace kiln::cli {

/// The warning's text, followed by the options of `kiln` that would remove its cause, if there are any.
std::string with_remedy(const Warning& warning);

} // namespace kiln::cli
