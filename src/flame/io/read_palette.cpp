#include "flame/io/hex_palette.hpp"
#include "flame/io/read_flame.hpp"
#include "flame/limits.hpp"
#include "flame/palette.hpp"
#include "util/text.hpp"

#include <charconv>
#include <cmath>

namespace kiln {
namespace {

Palette read_blend_of_numbered(const Element& element) {
    const auto number = [&](std::string_view key, double fallback) {
        const auto field = element.field(key);
        return field ? field->number() : fallback;
    };
    const auto side = [&](std::string_view index_key, std::string_view hue_key) {
        const auto index = element.field(index_key);
        // flam3 draws a missing palette at random, so no picture is the right one.
        if (!index || index->integer() == -1)
            throw InputError(element.location(), "<palette> needs a format, or a palette's number as {}", index_key);
        return numbered_palette(index->integer(), number(hue_key, 0), element.location());
    };
    Palette palette = side("index0", "hue0");
    const Palette second = side("index1", "hue1");
    const double blend = number("blend", 0.5);
    for (std::size_t i = 0; i < palette.size(); ++i) {
        const Hsv a = to_hsv(palette[i]), b = to_hsv(second[i]);
        palette[i] = to_rgb({a.hue + blend * std::remainder(b.hue - a.hue, 1.0),
                             std::lerp(a.saturation, b.saturation, blend), std::lerp(a.value, b.value, blend)});
    }
    return palette;
}

std::vector<std::string_view> channel_words(const Field& field, std::size_t count) {
    if (field.numbers().size() != count) field.refuse(fmt::format("{} numbers", count));
    return split_words(field.value);
}

} // namespace

double read_channel(std::string_view text, double alpha) {
    // Not every double is some double divided by 255, so the writer may give more digits than a double holds.
    long double value = parse_number(text).value_or(0);
    if (text.size() > 17) std::from_chars(text.begin(), text.end(), value);
    return double(value / 255 * alpha);
}

bool PaletteReader::read(const Element& element) {
    const std::string key = element.key();
    if (key == "color") {
        read_colour(element);
    } else if (key == "colors") {
        const auto data = element.field("data");
        if (!data) throw InputError(element.location(), "<colors> needs data");
        read_hex(element, parse_hex_palette(data->value, HexLayout::padded_rgb, data->location()));
    } else if (key != "palette") {
        return false;
    } else if (const auto format = element.field("format")) {
        const std::string layout = lower_case(trimmed(format->value));
        if (layout != "rgb" && layout != "rgba") format->refuse("RGB or RGBA");
        read_hex(element, parse_hex_palette(element.text(), layout == "rgb" ? HexLayout::rgb : HexLayout::rgba,
                                            element.location()));
    } else {
        const Palette blend = read_blend_of_numbered(element);
        entries_.assign(blend.begin(), blend.end());
    }
    return true;
}

void PaletteReader::read_colour(const Element& element) {
    std::optional<int> index;
    std::vector<std::string_view> channels;
    double alpha = 1;
    for (const Field& field : element.fields()) {
        if (field.key == "index") {
            index = field.integer();
            const std::size_t end = app_ == SourceApp::fractorium ? limits::palette_entries : entries_.size();
            if (*index < 0 || std::size_t(*index) >= end) field.refuse(fmt::format("from 0 to {}", end - 1));
        } else if (field.key == "rgb") {
            channels = channel_words(field, 3);
        } else if (field.key == "rgba") {
            channels = channel_words(field, 4);
            alpha = read_channel(channels[3]);
        } else if (field.key == "a") {
            alpha = read_channel(channel_words(field, 1)[0]);
        }
    }
    if (!index || channels.empty()) throw InputError(element.location(), "<color> needs an index, and rgb or rgba");
    entries_.resize(std::max<std::size_t>(entries_.size(), *index + 1));
    entries_[*index] = Rgba{read_channel(channels[0], alpha), read_channel(channels[1], alpha),
                            read_channel(channels[2], alpha), alpha};
}

void PaletteReader::read_hex(const Element& element, const Palette& colours) {
    // Fractorium goes by the amount of text, and spreads a short palette over the whole range.
    const bool any_length = app_ == SourceApp::fractorium && !colours.empty();
    if (const auto count = element.field("count");
        count && !any_length && std::size_t(count->integer()) != colours.size())
        count->refuse(fmt::format("the number of colours that follow, {}", colours.size()));
    if (app_ == SourceApp::jwildfire) std::ranges::fill(entries_, Rgba{0, 0, 0, 1});
    if (any_length || colours.size() > entries_.size()) entries_.resize(colours.size());
    std::ranges::copy(colours, entries_.begin());
}

Palette PaletteReader::finish() const {
    const std::size_t size = entries_.size();
    Palette palette(size);
    for (std::size_t from = 0; from < size; ++from) {
        if (!entries_[from]) continue;
        std::size_t gap = 1;
        while (!entries_[(from + gap) % size]) ++gap;
        const Rgba a = *entries_[from], b = *entries_[(from + gap) % size];
        for (std::size_t step = 0; step < gap; ++step) {
            const double t = double(step) / double(gap);
            palette[(from + step) % size] = {std::lerp(a.r, b.r, t), std::lerp(a.g, b.g, t), std::lerp(a.b, b.b, t),
                                             std::lerp(a.a, b.a, t)};
        }
    }
    return palette;
}

} // namespace kiln
