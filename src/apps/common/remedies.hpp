#pragma once

#include "util/warning.hpp"

#include <span>
#include <string>

namespace kiln::cli {

/// The warning's text, followed by the options of `kiln` that would remove its cause, if there are any.
std::string with_remedy(const Warning& warning);

/// These show warnings on stderr, with their remedies.
void warn(const Warning& warning);
void warn(std::span<const Warning> warnings);

} // namespace kiln::cli
