#include "flame/io/rearrange.hpp"

#include "util/encoding.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

/// The text between two flames, or before the first or after the last.
struct TextGap {
    std::string_view text, bytes;
    bool moves = false; ///< Whether it goes wherever the flame after it goes.
};

/// Tags must stay in their order for the file to remain well-formed.
bool has_tags(std::string_view text) {
    for (std::size_t at = text.find('<'); at != not_found; at = text.find('<', text.find("-->", at)))
        if (!text.substr(at).starts_with("<!--")) return true;
    return false;
}

/// A line end and the indent of the last line of `gap`, as the file writes them.
std::string separator_like(std::string_view gap, std::string_view whole) {
    const std::string_view line = gap.substr(gap.rfind('\n') + 1);
    return (whole.find("\r\n") != not_found ? "\r\n" : "\n") + std::string(trimmed(line).empty() ? line : "");
}

} // namespace

std::string rearranged_text(const FileText& text, std::span<const FlameSpan> spans,
                            std::span<const PlacedFlame> flames) {
    const std::string_view whole = text.source.text();
    std::vector<std::size_t> cuts{0};
    for (const FlameSpan& span : spans) cuts.insert(cuts.end(), {span.begin, span.end});
    cuts.push_back(whole.size());
    std::vector<std::size_t> byte_cuts = byte_offsets(text.bytes(), text.encoding, cuts);
    byte_cuts.back() = text.bytes().size();
    const auto bytes_at = [&](std::size_t cut) {
        return text.bytes().substr(byte_cuts[cut], byte_cuts[cut + 1] - byte_cuts[cut]);
    };
    const auto encoded = [&](std::string_view xml) { return encode(xml, text.encoding); };

    std::vector<TextGap> gaps;
    for (std::size_t cut = 0; cut < cuts.size(); cut += 2) {
        const std::string_view gap = whole.substr(cuts[cut], cuts[cut + 1] - cuts[cut]);
        gaps.push_back({gap, bytes_at(cut), trimmed(gap).empty()});
    }
    for (const PlacedFlame& flame : flames)
        if (flame.own_index) gaps[*flame.own_index].moves = !has_tags(gaps[*flame.own_index].text);
    const std::string separator = encoded(separator_like(gaps.front().text, whole));
    // XML allows one element at the top, so a lone flame that gets company needs a parent.
    const bool needs_parent = spans.size() == 1 && flames.size() > 1 && !has_tags(gaps.back().text);

    std::string bytes(gaps.front().bytes);
    if (needs_parent) bytes += encoded("<flames>") + separator;
    std::vector<bool> has_moved(spans.size());
    for (std::size_t place = 0; place < flames.size(); ++place) {
        const auto own = flames[place].own_index;
        const bool has_fixed_gap = place > 0 && place < spans.size() && !gaps[place].moves;
        if (has_fixed_gap) bytes += gaps[place].bytes;
        if (own > 0U && gaps[*own].moves && !has_moved[*own]) {
            has_moved[*own] = true;
            if (place > 0 || !trimmed(gaps[*own].text).empty()) bytes += gaps[*own].bytes;
        } else if (place > 0 && !has_fixed_gap) {
            bytes += separator;
        }
        bytes += own ? std::string(bytes_at(2 * *own + 1)) : encoded(flames[place].xml);
    }
    for (std::size_t place = std::max<std::size_t>(flames.size(), 1); place < spans.size(); ++place)
        if (!gaps[place].moves) bytes += gaps[place].bytes;
    if (needs_parent) bytes += separator + encoded("</flames>");
    return bytes.append(gaps.back().bytes);
}

} // namespace kiln
