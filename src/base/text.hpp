#pragma once

#include <string>
#include <string_view>

namespace kiln {

inline constexpr std::string_view white_space = " \t\r\n";

/// The text of a file that is in UTF-8, UTF-16 or Windows' Western code page, without its byte-order mark.
std::string to_utf8(std::string_view bytes);

/// Only A to Z change, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text, std::string_view unwanted = white_space);

/// At most `bytes` of UTF-8 text, not ending inside a character.
std::string_view truncated(std::string_view text, std::size_t bytes);

/// The user's text made fit for a message: one short line with no control characters.
std::string excerpt(std::string_view text);

} // namespace kiln
