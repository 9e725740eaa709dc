#pragma once

#include <optional>
#include <string>

namespace kiln::viewer {

/// The value of what was typed into a number field, such as `0,5`, `1/3` or `sqrt(2)/2`. Empty unless the whole text
/// is one finite number. A comma is a decimal point, so a function's arguments are separated by semicolons.
std::optional<double> evaluate(std::string text);

} // namespace kiln::viewer
