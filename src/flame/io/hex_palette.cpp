#include "flame/io/hex_palette.hpp"

#include "flame/limits.hpp"
#include "flame/palette.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>

namespace kiln {
namespace {

std::string palette_digits(int number, const Location& where) {
    // A pack may have thousands of flames with numbered palettes, so each palette file is read only once.
    static std::mutex mutex;
    static std::map<std::string, std::map<int, std::string>> files;
    const std::scoped_lock lock(mutex);
    const std::string path = flam3_palette_file();
    auto& palettes = files[path];
    if (palettes.empty()) {
        pugi::xml_document document;
        if (const pugi::xml_parse_result result = document.load_file(path.c_str()); !result)
            throw InputError(where,
                             "palette {} is one of flam3's, but {} cannot be read ({}): install the package "
                             "flam3-palette, or set flam3_palettes to the file's path",
                             number, path, lower_case(result.description()));
        for (const pugi::xml_node palette : document.document_element().children("palette"))
            palettes[palette.attribute("number").as_int(-1)] = palette.attribute("data").value();
    }
    const auto found = palettes.find(number);
    if (found == palettes.end()) throw InputError(where, "there is no palette {} in {}", number, path);
    return found->second;
}

/// flam3 writes lines of 24 bytes, and pads a byte below 16 with a space where others put a 0.
/// The result is empty if the text is not of that form.
std::string digits_of_padded_lines(std::string_view text) {
    constexpr std::size_t line_length = 48;
    std::string digits;
    while (!(text = trimmed(text)).empty()) {
        const std::string_view line = trimmed(text.substr(0, text.find_first_of("\r\n")));
        if (line.size() != line_length && line.size() != line_length - 1) return {};
        digits.append(line_length - line.size(), ' ').append(line);
        text.remove_prefix(line.size());
    }
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        if (digits[at] == '0' || digits[at + 1] == ' ') return {};
        if (digits[at] == ' ') digits[at] = '0';
    }
    return digits;
}

} // namespace

std::string flam3_palette_file() {
    if (const char* named = std::getenv("flam3_palettes")) return named;
    const char* const built_from_source = "/usr/local/share/flam3/flam3-palettes.xml";
    std::error_code ignored;
    return std::filesystem::exists(built_from_source, ignored) ? built_from_source
                                                               : "/usr/share/flam3/flam3-palettes.xml";
}

Palette parse_hex_palette(std::string_view text, HexLayout layout, const Location& where) {
    std::string digits = layout == HexLayout::rgb ? digits_of_padded_lines(text) : "";
    if (digits.empty()) digits = text;
    std::erase_if(digits, [](unsigned char c) { return c <= ' '; });
    const std::size_t group = layout == HexLayout::rgb ? 6 : 8;
    if (digits.size() / group > limits::palette_entries)
        throw InputError(where, "the palette has more colours than the limit of {}", limits::palette_entries);
    Palette palette;
    for (std::size_t at = 0; at < digits.size(); at += group) {
        const std::string_view word = std::string_view(digits).substr(at, group);
        unsigned bits = 0;
        if (word.size() != group || std::from_chars(word.begin(), word.end(), bits, 16).ptr != word.end())
            throw InputError(where, "palette colour {} must be {} hex digits, got \"{}\"", palette.size(), group,
                             excerpt(word));
        if (layout != HexLayout::rgba) bits = bits << 8 | 0xFF;
        const auto channel = [&](int shift) { return (bits >> shift & 0xFF) / 255.0; };
        palette.push_back({channel(24), channel(16), channel(8), channel(0)});
    }
    return palette;
}

Palette numbered_palette(int number, double hue, const Location& where) {
    Palette palette = parse_hex_palette(palette_digits(number, where), HexLayout::padded_rgb, where);
    if (palette.size() < 256) throw InputError(where, "palette {} in {} is too short", number, flam3_palette_file());
    palette.resize(256);
    if (hue == 0) return palette;
    for (Rgba& colour : palette) {
        Hsv turned = to_hsv(colour);
        turned.hue += hue;
        colour = to_rgb(turned);
    }
    return palette;
}

} // namespace kiln
