#include "flame/io/splice.hpp"

#include "flame/io/write_elements.hpp"
#include "util/encoding.hpp"
#include "util/text.hpp"

namespace kiln {
namespace {

std::string on_new_lines(std::span<const std::string> elements, std::string_view indent) {
    std::string lines;
    for (const std::string& xml : elements) lines += fmt::format("\n{}{}", indent, xml);
    return lines;
}

} // namespace

std::string Splices::text_of(const Element& element) const {
    const ElementRange range = element.range();
    return std::string(text_.substr(range.begin, range.end - range.begin));
}

void Splices::set(const Field& field, const std::string& value) {
    const auto [opening, closing] = field.quotes();
    const std::string attribute = attributes_xml(std::array{Attribute{"a", value}});
    const std::string quoted = attribute.substr(attribute.find('"'));
    if (text_[opening] == '\'' && value.find('\'') != not_found)
        splices_.push_back({opening, closing + 1, quoted});
    else
        splices_.push_back({opening + 1, closing, quoted.substr(1, quoted.size() - 2)});
}

void Splices::remove(const Field& field) {
    splices_.push_back({text_.find_last_not_of(white_space, field.offset - 1) + 1, field.quotes().second + 1, {}});
}

void Splices::insert_before(const Field& field, const Attribute& attribute) {
    splices_.push_back({field.offset, field.offset, attributes_xml({&attribute, 1}).substr(1) + ' '});
}

void Splices::add(const Element& element, std::span<const Attribute> attributes) {
    if (attributes.empty()) return;
    const std::size_t end = text_.find_last_not_of("/> \t\r\n", element.range().start_tag_end - 1) + 1;
    splices_.push_back({end, end, attributes_xml(attributes)});
}

void Splices::remove(const Element& element) {
    const ElementRange range = element.range();
    std::size_t begin = range.begin - indent_at(range.begin).size();
    const std::size_t next = text_.find_first_not_of(" \t", range.end);
    const bool ends_line = next != not_found && (text_[next] == '\r' || text_[next] == '\n');
    if (!ends_line) begin = range.begin;
    for (const char line_end : {'\n', '\r'})
        if (ends_line && text_[begin - 1] == line_end) --begin;
    splices_.push_back({begin, range.end, {}});
}

void Splices::replace(const Element& element, std::span<const std::string> xml) {
    if (xml.empty()) return remove(element);
    const ElementRange range = element.range();
    splices_.push_back({range.begin, range.end, xml.front() + on_new_lines(xml.subspan(1), indent_at(range.begin))});
}

void Splices::insert_after(const Element& element, std::span<const std::string> xml) {
    if (xml.empty()) return;
    const ElementRange range = element.range();
    // A comment on the element's own line is about that element, so the new elements go after the comment.
    std::size_t end = range.end;
    if (const std::size_t next = text_.find_first_not_of(" \t", end); text_.substr(next).starts_with("<!--"))
        end = text_.find("-->", next) + 3;
    splices_.push_back({end, end, on_new_lines(xml, indent_at(range.begin))});
}

void Splices::insert_first(const Element& parent, std::span<const std::string> xml) {
    if (xml.empty()) return;
    const std::size_t at = parent.range().start_tag_end;
    splices_.push_back({at, at, on_new_lines(xml, indent_at(text_.find('<', at)))});
}

std::string_view Splices::indent_at(std::size_t offset) const {
    const std::size_t before = text_.find_last_not_of(" \t", offset - 1);
    const bool starts_line = text_[before] == '\n' || text_[before] == '\r';
    return starts_line ? text_.substr(before + 1, offset - before - 1) : "";
}

std::string Splices::with_line_ends(std::string_view text) const {
    if (text.find_first_of("\r\n") == not_found) return std::string(text);
    const std::size_t first = std::min(text_.find_first_of("\r\n"), text_.size());
    const std::string_view found = text_.substr(first, 2);
    const std::string_view line_end = found == "\r\n" ? found : found.starts_with('\r') ? "\r" : "\n";
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at, 2) == "\r\n") continue;
        result += text[at] == '\n' || text[at] == '\r' ? line_end : text.substr(at, 1);
    }
    return result;
}

std::string Splices::apply(std::string_view bytes, const std::string& encoding) const {
    std::vector<Splice> sorted = splices_;
    std::ranges::stable_sort(sorted, {}, [](const Splice& splice) { return std::pair(splice.begin, splice.end); });
    std::vector<std::size_t> offsets;
    for (const Splice& splice : sorted) offsets.insert(offsets.end(), {splice.begin, splice.end});
    offsets = byte_offsets(bytes, encoding, offsets);

    std::string result;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        result += bytes.substr(copied, offsets[2 * i] - copied);
        result += encode(with_line_ends(sorted[i].text), encoding);
        copied = offsets[2 * i + 1];
    }
    return result.append(bytes.substr(copied));
}

} // namespace kiln
