#include "flame/io/xml_tree.hpp"

#include "util/text.hpp"

#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace kiln {

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::vector<std::string_view> split_words(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t at = 0; (at = text.find_first_not_of(white_space, at)) != not_found; at += words.back().size())
        words.push_back(text.substr(at, text.find_first_of(white_space, at) - at));
    return words;
}

double Field::number() const {
    if (const auto parsed = parse_number(value)) return *parsed;
    if (!value.empty()) refuse("a finite number");
    return 0;
}

int Field::integer() const { return whole(number()); }

int Field::whole(double number) const {
    if (number != std::trunc(number)) refuse("whole");
    if (std::abs(number) > std::numeric_limits<int>::max())
        refuse(fmt::format("within the limit of {}", std::numeric_limits<int>::max()));
    return int(number);
}

std::vector<double> Field::numbers() const {
    std::vector<double> list;
    for (const std::string_view word : split_words(value)) {
        const auto parsed = parse_number(word);
        if (!parsed) refuse("finite numbers with spaces between them");
        list.push_back(*parsed);
    }
    return list;
}

std::pair<std::size_t, std::size_t> Field::quotes() const {
    const std::string_view text = source->text();
    const std::size_t opening = text.find_first_of("\"'", offset + name.size());
    return {opening, text.find(text[opening], opening + 1)};
}

void Field::refuse(std::string_view expected) const {
    const std::size_t comma = value.find(',');
    const bool decimal_comma = comma < value.size() - 1 && value[comma + 1] >= '0' && value[comma + 1] <= '9';
    throw InputError(location(), "{} must be {}, got \"{}\"{}", excerpt(name), expected, excerpt(value),
                     decimal_comma && !value.empty() ? "; write a point in place of a decimal comma" : "");
}

Unsupported Field::unsupported_value() const { return {location(), fmt::format("{}=\"{}\"", name, excerpt(value))}; }

std::string Element::key() const { return lower_case(node_.name()); }

std::vector<Field> Element::fields() const {
    std::vector<Field> fields;
    for (const pugi::xml_attribute attribute : node_.attributes())
        fields.push_back({attribute.name(), attribute.value(), lower_case(attribute.name()), &tree_->source_,
                          tree_->offset_of(attribute.name())});
    return fields;
}

std::optional<Field> Element::field(std::string_view key) const {
    std::optional<Field> last;
    for (Field& field : fields())
        if (field.key == key) last = std::move(field);
    return last;
}

std::vector<Attribute> Element::attributes() const {
    std::vector<Attribute> attributes;
    for (const Field& field : fields()) attributes.push_back(field.kept());
    return attributes;
}

std::vector<Element> Element::children() const {
    std::vector<Element> children;
    for (const pugi::xml_node child : node_.children())
        if (child.type() == pugi::node_element) children.emplace_back(*tree_, child);
    return children;
}

std::string Element::text() const {
    std::string text;
    for (const pugi::xml_node child : node_.children()) text += child.value();
    return text;
}

std::string Element::xml() const { return print_xml(node_); }

ElementRange Element::range() const { return element_at(tree_->source_.text(), tree_->offset_of(node_.name()) - 1); }

Location Element::location() const { return tree_->source_.locate(tree_->offset_of(node_.name())); }

XmlTree::XmlTree(const SourceText& source, std::size_t begin, std::size_t end, std::string_view closing)
    : source_(source), begin_(begin), buffer_(with_legal_names(source.text().substr(begin, end - begin))) {
    if (const std::size_t zero = buffer_.find('\0'); zero != not_found)
        throw InputError(source.locate(begin + zero), "broken XML: there is a NUL byte, so the file may be damaged");
    buffer_ += closing;
    const pugi::xml_parse_result result =
        xml_.load_buffer_inplace(buffer_.data(), buffer_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result)
        throw InputError(source.locate(begin + result.offset), "broken XML: {}", lower_case(result.description()));
    // The parser leaves names where they stand in the buffer, so they can be put back as the file spells them.
    xml_.find_node([&](pugi::xml_node node) {
        for (const pugi::xml_attribute attribute : node.attributes()) {
            const std::size_t offset = offset_of(attribute.name());
            source.text().copy(&buffer_[offset - begin], std::strlen(attribute.name()), offset);
        }
        return false;
    });
}

std::string print_xml(pugi::xml_node node, unsigned options) {
    struct Writer : pugi::xml_writer {
        std::string text;
        void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
    } writer;
    node.print(writer, "", pugi::format_raw | options, pugi::encoding_utf8);
    // pugixml writes a control code as a reference of two digits, which XML allows only for white space.
    std::string xml;
    std::string_view rest = writer.text;
    for (std::size_t at = 0; (at = rest.find("&#")) != not_found;) {
        const std::string_view code = rest.substr(at + 2, 3);
        const bool forbidden = code.find(';') == 2 && code < "32" && code != "09;" && code != "10;" && code != "13;";
        xml.append(rest.substr(0, at)).append(forbidden ? "\uFFFD" : "&#");
        rest.remove_prefix(at + (forbidden ? 5 : 2));
    }
    xml += rest;
    return printable(xml);
}

} // namespace kiln
