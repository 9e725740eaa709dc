#pragma once
// Converts the bytes of text files to UTF-8 and back, through iconv. Encodings have iconv's names.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// The encoding of a file, by the first rule that applies: UTF-16 or UTF-32, by the first bytes; UTF-8, if the bytes
/// are valid UTF-8 and not just ASCII; the encoding in an XML declaration; Windows-1252, which Apophysis writes without
/// declaring it, if no character is UTF-8; and otherwise UTF-8.
std::string encoding_of(std::string_view bytes);

/// The bytes as UTF-8. A byte-order mark stays, as U+FEFF. A byte that the encoding does not allow is read as
/// Windows-1252, since a pack may hold flames that different programs have added.
std::string decode(std::string_view bytes, const std::string& encoding);

/// UTF-8 text in another encoding. A character that the encoding lacks becomes an XML character reference.
std::string encode(std::string_view text, const std::string& encoding);

/// For ascending offsets into decode()'s result, the offsets into `bytes` that they came from.
std::vector<std::size_t> byte_offsets(std::string_view bytes, const std::string& encoding,
                                      std::span<const std::size_t> text_offsets);

} // namespace kiln
