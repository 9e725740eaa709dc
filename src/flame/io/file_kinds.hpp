#pragma once
// Recognises the other files that people give to a flame renderer, so that a refusal can say what the file is.

#include <string_view>

namespace kiln {

/// Whether the file starts as one of the formats that kind_of_file() knows by their first bytes.
bool is_binary(std::string_view bytes);

/// A description such as "a GIF picture", with advice where there is any; empty for a file of no known kind.
std::string_view kind_of_file(std::string_view bytes);

} // namespace kiln
