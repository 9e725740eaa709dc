#include "flame/editing/palette_saving.hpp"

#include "flame/gradient.hpp"
#include "flame/limits.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::editing {
namespace {

std::string gradient_text(const NamedPalette& entry) {
    constexpr int last_place = 399;
    // The format has no escapes, so its own marks cannot be in a name.
    std::string title = printable(entry.name);
    std::ranges::replace_if(
        title, [](char letter) { return std::string_view("\"{};<\t\r\n").find(letter) != std::string_view::npos; },
        '_');
    std::string key = title;
    std::ranges::replace(key, ' ', '_');
    if (key.empty() || lower_case(key) == "comment") key += '_';

    std::string text = fmt::format("{} {{\ngradient:\n  title=\"{}\" smooth=no\n", key, title);
    for (int index = 0; index < gradient_entries; ++index) {
        const Rgba& colour = entry.palette[index * entry.palette.size() / gradient_entries];
        const auto level = [](double channel) { return std::lround(255 * std::clamp(channel, 0.0, 1.0)); };
        text += fmt::format("  index={} color={}\n", std::lround(double(index) * last_place / (gradient_entries - 1)),
                            level(colour.r) | level(colour.g) << 8 | level(colour.b) << 16);
    }
    return text + "}\n";
}

} // namespace

void add_to_palette_pack(const std::filesystem::path& path, const PalettePack& palettes) {
    std::error_code absent;
    std::string text = std::filesystem::exists(path, absent) ? read_file(path, limits::file_bytes) : "";
    const std::size_t count_before = text.empty() ? 0 : parse_palette_pack(text, path).size();
    for (const NamedPalette& entry : palettes) text += (text.empty() ? "" : "\n") + gradient_text(entry);
    // Text after the end of an archive or of XML would not be read.
    if (parse_palette_pack(text, path).size() != count_before + palettes.size())
        throw make_error("palettes can be added only to a plain .ugr or .gradient file");
    write_file(path, text);
}

} // namespace kiln::editing
