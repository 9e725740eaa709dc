#pragma once

#include <string>
#include <string_view>

namespace kiln {

inline constexpr std::string_view white_space = " \t\r\n";

/// A file's text without its byte-order mark. util/encoding.hpp says which encodings are read.
std::string to_utf8(std::string_view bytes);

/// The text with A to Z in lower case. No other letter changes, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text, std::string_view unwanted = white_space);

/// At most `bytes` of UTF-8 text, not ending inside a character.
std::string_view truncated(std::string_view text, std::size_t bytes);

/// The number of bytes in the UTF-8 character that `text` starts with; 0 if it starts with none.
std::size_t character_size(std::string_view text);

/// Any bytes as UTF-8 that is safe in a terminal, in a file name's letters and in XML. U+FFFD takes the place of each
/// stray byte, control code and direction control. Tabs and line feeds stay.
std::string printable(std::string_view text);

/// The user's text made fit for a message: one short, printable line.
std::string excerpt(std::string_view text);

} // namespace kiln
