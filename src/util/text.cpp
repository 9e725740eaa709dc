#include "util/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace kiln {
namespace {

/// UTF-8 sorts as its code points do, so the ranges are compared as text.
bool is_control(std::string_view character) {
    if (character.size() == 1)
        return (character < " " && character != "\t" && character != "\n") || character == "\x7F";
    // C1, the direction marks, the separators and overrides, the isolates, and the two codes that XML forbids.
    constexpr std::pair<std::string_view, std::string_view> ranges[] = {
        {"\xC2\x80", "\xC2\x9F"},         {"\xD8\x9C", "\xD8\x9C"},         {"\xE2\x80\x8E", "\xE2\x80\x8F"},
        {"\xE2\x80\xA8", "\xE2\x80\xAE"}, {"\xE2\x81\xA6", "\xE2\x81\xA9"}, {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}};
    return std::ranges::any_of(
        ranges, [&](const auto& range) { return character >= range.first && character <= range.second; });
}

} // namespace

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

std::size_t character_size(std::string_view text) {
    if (text.empty()) return 0;
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const std::size_t size = std::countl_one(byte(0));
    if (size == 0) return 1;
    if (size == 1 || size > 4 || size > text.size()) return 0;
    char32_t code = byte(0) & (0x7F >> size);
    for (std::size_t i = 1; i < size; ++i) {
        if ((byte(i) & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte(i) & 0x3F);
    }
    constexpr std::array<char32_t, 5> min_code = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < min_code[size] || code > 0x10FFFF || is_surrogate ? 0 : size;
}

std::string printable(std::string_view text) {
    std::string safe;
    safe.reserve(text.size());
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        safe += size == 0 || is_control(text.substr(0, size)) ? "\uFFFD" : text.substr(0, size);
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return safe;
}

std::string excerpt(std::string_view text) {
    std::string line(truncated(text, 100));
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    return printable(line) + (line.size() < text.size() ? "..." : "");
}

} // namespace kiln
