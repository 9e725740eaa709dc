#include "flame/io/palette_pack.hpp"

#include "flame/gradient.hpp"
#include "flame/io/archive.hpp"
#include "flame/io/file_kinds.hpp"
#include "flame/io/hex_palette.hpp"
#include "flame/io/xml_tree.hpp"
#include "util/embedded.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <cmath>

namespace kiln {

std::span<const EmbeddedFile> palette_assets();

namespace {

constexpr std::size_t max_bytes = std::size_t(256) << 20, max_palettes = 100'000;

void add(PalettePack& pack, NamedPalette palette, const Location& where) {
    if (pack.size() == max_palettes) throw InputError(where, "more palettes than the limit of {}", max_palettes);
    if (palette.name.empty()) palette.name = fmt::format("Palette {}", pack.size());
    pack.push_back(std::move(palette));
}

PalettePack read_xml(const SourceText& source) {
    pugi::xml_document document;
    if (const auto result =
            document.load_buffer(source.text().data(), source.text().size(), pugi::parse_default, pugi::encoding_utf8);
        !result)
        throw InputError(source.locate(result.offset), "broken XML: {}", lower_case(result.description()));
    PalettePack pack;
    for (const pugi::xml_node node : document.document_element().children("palette")) {
        if (!node.attribute("data")) continue;
        const Location where = source.locate(node.offset_debug());
        Palette colours = parse_hex_palette(node.attribute("data").value(), HexLayout::padded_rgb, where);
        if (colours.size() < gradient_entries)
            throw InputError(where, "the palette has {} colours, and needs {}", colours.size(), gradient_entries);
        colours.resize(gradient_entries);
        const std::string name = fmt::format("{} {}", node.attribute("number").value(), node.attribute("name").value());
        add(pack, {std::string(trimmed(name)), std::move(colours)}, where);
    }
    return pack;
}

/// Reads Ultra Fractal's format, whose entries are `name { section: key=value ... }`.
/// Only the section `gradient:` has colours, and `;` opens a comment.
class GradientReader {
public:
    explicit GradientReader(const SourceText& source) : source_(source), rest_(source.text()) {}

    PalettePack read() && {
        while (skip_blanks()) {
            const Location start = here();
            const std::string_view name = trimmed(take_until("{\r\n"));
            if (!skip_blanks() || rest_.front() != '{') continue;
            rest_.remove_prefix(1);
            if (lower_case(name) == "comment")
                take_until("}");
            else
                read_entry(name, start);
        }
        return std::move(pack_);
    }

private:
    Location here() const { return source_.locate(std::size_t(rest_.data() - source_.text().data())); }

    std::string_view take_until(std::string_view ends) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_of(ends));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// Skips white space and comments. Returns whether any text is left.
    bool skip_blanks() {
        while (true) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(white_space), rest_.size()));
            if (!rest_.starts_with(';')) return !rest_.empty();
            take_until("\r\n");
        }
    }

    bool skip(char wanted) {
        if (!skip_blanks() || rest_.front() != wanted) return false;
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view take_value() {
        if (!skip('"')) return take_until(" \t\r\n;}");
        const std::string_view quoted = take_until("\"\r\n");
        if (rest_.starts_with('"')) rest_.remove_prefix(1);
        return quoted;
    }

    long take_integer(std::string_view key) {
        const std::string_view text = take_value();
        const auto value = parse_number(text);
        if (!value || *value != std::trunc(*value) || std::abs(*value) > 0xFFFFFFFF)
            throw InputError(here(), "{} must be a whole number of 32 bits, got \"{}\"", key, excerpt(text));
        return long(*value);
    }

    void read_entry(std::string_view name, const Location& start) {
        constexpr long places = 400;
        std::vector<Stop> stops;
        long index = -1;
        bool in_gradient = true;
        while (!skip('}')) {
            const std::string key = lower_case(take_until(" \t\r\n=:;{}"));
            if (!skip_blanks() || rest_.front() == '{')
                throw InputError(start, "the gradient \"{}\" has no closing }}", excerpt(name));
            if (skip(':')) {
                if (key.empty()) throw InputError(here(), "the gradient is compressed; save it as plain text");
                in_gradient = key == "gradient";
            } else if (!skip('=')) {
                if (key == "index" || key == "color") throw InputError(here(), "{} needs = and a number", key);
            } else if (in_gradient && key == "index") {
                index = (take_integer(key) % places + places) % places;
            } else if (in_gradient && key == "color") {
                if (index < 0) throw InputError(here(), "this color has no index before it");
                const long bits = take_integer(key);
                const auto channel = [&](int shift) { return double(bits >> shift & 0xFF) / 255; };
                // Apophysis spreads its 256 entries over the places 0 to 399, so rounding recovers each entry.
                const auto entry = int(std::lround(double(index) * (gradient_entries - 1) / (places - 1)));
                stops.push_back({entry, {channel(0), channel(8), channel(16), 1}});
                index = -1;
            } else if (const std::string_view value = take_value(); key == "title" && !value.empty()) {
                name = value;
            }
        }
        if (stops.empty()) throw InputError(start, "the gradient \"{}\" has no colours", excerpt(name));
        add(pack_, {std::string(name), blend_stops(stops)}, start);
    }

    const SourceText& source_;
    std::string_view rest_;
    PalettePack pack_;
};

PalettePack read_text(std::string_view bytes, const std::string& name) {
    if (is_binary(bytes)) return {};
    const SourceText source(to_utf8(bytes), name);
    return trimmed(source.text()).starts_with('<') ? read_xml(source) : GradientReader(source).read();
}

/// Tells a pack from the other files in an archive of gradients, such as flames and the artist's notes.
bool is_a_pack(const ArchivedFile& file) {
    const std::string text = lower_case(to_utf8(file.bytes));
    return text.find("gradient:") != not_found || text.find("<palettes") != not_found;
}

} // namespace

PalettePack parse_palette_pack(std::string_view bytes, const std::string& name) {
    if (bytes.empty()) throw InputError({name}, "the file is empty");
    PalettePack pack;
    if (is_archive(bytes)) {
        for (const ArchivedFile& file : unpack(bytes, name))
            if (is_a_pack(file))
                for (NamedPalette& palette : read_text(file.bytes, file.name)) add(pack, std::move(palette), {name});
    } else {
        pack = read_text(bytes, name);
    }
    if (!pack.empty()) return pack;
    const std::string_view kind = kind_of_file(bytes);
    throw InputError({name}, "not a palette pack: {}",
                     is_binary(bytes) ? fmt::format("it is {}", kind) : "it has no gradient and no <palette data=...>");
}

PalettePack read_palette_pack(const std::filesystem::path& path) {
    return parse_palette_pack(read_file(path, max_bytes), path);
}

const PalettePack& own_palettes() {
    static const PalettePack pack = parse_palette_pack(palette_assets().front().content, "Kiln's palettes");
    return pack;
}

} // namespace kiln
