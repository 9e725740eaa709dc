#pragma once

#include <string>

namespace kiln {

/// Undoes what forums, mail programs and word processors do to a flame: HTML escapes, "> " before each line, curly
/// quotation marks, dashes for minus signs and unusual spaces. Returns false, and leaves the text alone, if it has none
/// of these where they would matter.
bool repair_pasted_text(std::string& text);

} // namespace kiln
