#include "base/text.hpp"

#include "base/error.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <optional>

namespace kiln {
namespace {

std::optional<std::string> convert(std::string_view bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) throw Error("this system cannot read {} text", encoding);
    std::string text;
    text.reserve(bytes.size());
    char* in = const_cast<char*>(bytes.data());
    std::size_t in_left = bytes.size();
    bool valid = true;
    while (valid && in_left > 0) {
        std::array<char, 1 << 16> block;
        char* out = block.data();
        std::size_t out_left = block.size();
        valid = iconv(converter, &in, &in_left, &out, &out_left) != std::size_t(-1) || errno == E2BIG;
        text.append(block.data(), out);
    }
    iconv_close(converter);
    return valid ? std::optional(std::move(text)) : std::nullopt;
}

const char* unicode_form(std::string_view bytes) {
    if (bytes.size() < 2) return "UTF-8";
    if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return "UTF-16LE";
    return bytes.starts_with("\xFE\xFF") || bytes[0] == '\0' ? "UTF-16BE" : "UTF-8";
}

} // namespace

std::string to_utf8(std::string_view bytes) {
    std::optional<std::string> text;
    // Apophysis writes the Windows code page and does not say so. Latin-1 takes any bytes.
    for (const char* encoding : {unicode_form(bytes), "WINDOWS-1252", "ISO-8859-1"})
        if (!text) text = convert(bytes, encoding);
    if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
    return std::move(*text);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    return lower;
}

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::string_view truncated(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80) --bytes;
    return text.substr(0, bytes);
}

std::string excerpt(std::string_view text) {
    std::string line(truncated(text, 100));
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    return line.size() < text.size() ? line + "..." : line;
}

} // namespace kiln
