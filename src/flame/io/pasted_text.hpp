#pragma once

#include <string>

namespace kiln {

/// Undoes what forums, mail programs and word processors do to a flame: HTML escapes, "> " before each line, curly
/// quotation marks, dashes for minus signs and unusual spaces. Returns whether the text changed. Such characters
/// in names, notes and comments are left alone.
bool repair_pasted_text(std::string& text);

} // namespace kiln
