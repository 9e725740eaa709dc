#pragma once
// Text files' bytes as UTF-8 and back, through iconv. Encodings go by iconv's names.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// The first that applies: UTF-16 or UTF-32, by the first bytes; UTF-8, if the bytes are that and not just ASCII; the
/// encoding in an XML declaration; Windows-1252, which Apophysis writes unannounced, if only it explains the bytes.
std::string encoding_of(std::string_view bytes);

/// A byte-order mark stays, as U+FEFF. A byte that the encoding does not allow is read as Windows-1252, so a name that
/// one program added to another's file spoils no other.
std::string decode(std::string_view bytes, const std::string& encoding);

/// A character that the encoding lacks becomes an XML character reference.
std::string encode(std::string_view text, const std::string& encoding);

/// For ascending offsets into decode()'s result, the offsets into `bytes` that they came from.
std::vector<std::size_t> byte_offsets(std::string_view bytes, const std::string& encoding,
                                      std::span<const std::size_t> text_offsets);

} // namespace kiln
