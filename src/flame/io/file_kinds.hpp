#pragma once
// What else people give to a flame renderer, so that a refusal can say what the file is.

#include <string_view>

namespace kiln {

/// Whether the file starts as one of the formats that kind_of_file() knows by their first bytes.
bool is_binary(std::string_view bytes);

/// Words that follow "it is", with advice where there is any; empty for a file of no known kind.
std::string_view kind_of_file(std::string_view bytes);

} // namespace kiln
