#include "util/encoding.hpp"

#include "util/error.hpp"
#include "util/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

namespace kiln {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t unlimited = std::string::npos;

class Converter {
public:
    Converter(const std::string& from, const std::string& to) : handle_(iconv_open(to.c_str(), from.c_str())) {
        if (reinterpret_cast<std::intptr_t>(handle_) == -1)
            throw make_error("this system cannot turn {} text into {}", from, to);
    }
    ~Converter() { iconv_close(handle_); }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;

    /// Moves text from the front of `input` to `output` until that holds `max_size` bytes.
    /// Returns false if it stopped at a character that it cannot convert.
    bool convert(std::string_view& input, std::string& output, std::size_t max_size = unlimited) {
        while (!input.empty() && output.size() < max_size) {
            std::array<char, 1 << 16> block;
            char *in = const_cast<char*>(input.data()), *out = block.data();
            std::size_t in_left = input.size(), out_left = std::min(block.size(), max_size - output.size());
            const bool failed = iconv(handle_, &in, &in_left, &out, &out_left) == std::size_t(-1) && errno != E2BIG;
            input = {in, in_left};
            output.append(block.data(), out);
            if (failed) return false;
            if (out == block.data()) break;
        }
        return true;
    }

private:
    iconv_t handle_;
};

/// A byte of Windows-1252 as UTF-8. The five bytes that this encoding leaves undefined are read as Latin-1.
const std::string& western_character(char byte) {
    static const auto characters = [] {
        std::array<std::string, 256> table;
        Converter windows("WINDOWS-1252", "UTF-8"), latin("ISO-8859-1", "UTF-8");
        for (std::size_t code = 0; code < table.size(); ++code) {
            const char one = char(code);
            std::string_view input(&one, 1);
            if (!windows.convert(input, table[code])) latin.convert(input, table[code]);
        }
        return table;
    }();
    return characters[static_cast<unsigned char>(byte)];
}

class Decoder {
public:
    Decoder(std::string_view bytes, const std::string& encoding)
        : rest(bytes), converter_(encoding, "UTF-8"), unit_(encode(" ", encoding).size()) {}

    void read_up_to(std::size_t text_size) {
        while (!converter_.convert(rest, text, text_size)) {
            text += unit_ == 1 ? western_character(rest.front()) : "\uFFFD";
            rest.remove_prefix(std::min(unit_, rest.size()));
        }
    }

    std::string_view rest;
    std::string text;

private:
    Converter converter_;
    std::size_t unit_; ///< The bytes in the shortest character.
};

/// The code point of a UTF-8 character of two or more bytes.
int code_point(std::string_view character) {
    int code = character.front() & (0x7F >> character.size());
    for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3F);
    return code;
}

struct Utf8Content {
    bool has_long_characters = false, has_stray_bytes = false;
};

Utf8Content utf8_content_of(std::string_view bytes) {
    Utf8Content content;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if ((bytes[at] & 0x80) == 0) continue;
        const std::size_t size = character_size(bytes.substr(at));
        (size == 0 ? content.has_stray_bytes : content.has_long_characters) = true;
        if (size > 0) at += size - 1;
    }
    return content;
}

/// The encoding that an XML declaration names; empty unless iconv has it and the declaration itself could be in it.
std::string declared_encoding(std::string_view bytes) {
    // An XML parser would reject a declaration that was typed by hand with a small slip, such as a missing `?`.
    std::string_view rest = trimmed(bytes.substr(0, 200));
    if (!rest.starts_with("<?xml")) return {};
    rest = rest.substr(0, rest.find('>'));
    rest.remove_prefix(std::min(rest.find("encoding"), rest.size()));
    rest.remove_prefix(std::min(rest.find_first_of("\"'"), rest.size()));
    if (rest.empty()) return {};
    std::string name = lower_case(rest.substr(1, rest.find(rest.front(), 1) - 1));
    if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos)
        return {};
    if (name == "utf-8") return "UTF-8";
    try {
        return encode("<?xml", name) == "<?xml" ? name : "";
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::string encoding_of(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
    if (bytes.size() >= 2 && (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0')) return "UTF-16LE";
    if (bytes.size() >= 2 && (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0')) return "UTF-16BE";
    const auto [has_long_characters, has_stray_bytes] = utf8_content_of(bytes);
    // An editor that saves as UTF-8 leaves the declaration as it was.
    if (has_long_characters && !has_stray_bytes) return "UTF-8";
    if (std::string declared = declared_encoding(bytes); !declared.empty()) return declared;
    return has_stray_bytes && !has_long_characters ? "WINDOWS-1252" : "UTF-8";
}

std::string decode(std::string_view bytes, const std::string& encoding) {
    if (encoding == "UTF-8" && !utf8_content_of(bytes).has_stray_bytes) return std::string(bytes);
    Decoder decoder(bytes, encoding);
    decoder.read_up_to(unlimited);
    return std::move(decoder.text);
}

std::string encode(std::string_view text, const std::string& encoding) {
    if (encoding == "UTF-8") return std::string(text);
    Converter converter("UTF-8", encoding);
    std::string bytes;
    while (!converter.convert(text, bytes)) {
        const std::size_t size = character_size(text);
        const std::string reference = fmt::format("&#{};", size == 0 ? 0xFFFD : code_point(text.substr(0, size)));
        std::string_view rest = reference;
        converter.convert(rest, bytes);
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return bytes;
}

std::vector<std::size_t> byte_offsets(std::string_view bytes, const std::string& encoding,
                                      std::span<const std::size_t> text_offsets) {
    Decoder decoder(bytes, encoding);
    std::vector<std::size_t> offsets;
    for (const std::size_t offset : text_offsets) {
        decoder.read_up_to(offset);
        offsets.push_back(bytes.size() - decoder.rest.size());
    }
    return offsets;
}

std::string to_utf8(std::string_view bytes) {
    std::string text = decode(bytes, encoding_of(bytes));
    if (text.starts_with("\uFEFF")) text.erase(0, 3);
    return text;
}

} // namespace kiln
