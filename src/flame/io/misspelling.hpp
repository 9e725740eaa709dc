#pragma once
// Tells a typing mistake from a name that only another program knows.

#include "util/error.hpp"

#include <span>
#include <string>
#include <string_view>

namespace kiln {

/// The number of letters to add, drop, change or swap with a neighbour to turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// Whether `word` is one edit away from `name`, or two edits from a long name.
bool is_misspelling(std::string_view word, std::string_view name);

/// The nearest of the names that `word` is a misspelling of; empty if there is none.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names);

/// The remark for a message, in the form "word (line 3; nearest known name: name)".
std::string with_nearest_name(std::string_view word, const Location& where, std::string_view name);

} // namespace kiln
