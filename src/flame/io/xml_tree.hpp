#pragma once
// Parsed XML whose elements and attributes know their place in the file, so that errors can name the line.

#include "flame/flame.hpp"
#include "flame/io/xml_scanner.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// The finite number that all of `text` spells, whatever the locale.
std::optional<double> parse_number(std::string_view text);

std::vector<std::string_view> split_words(std::string_view text);

/// An attribute of a parsed element. The functions that convert its value throw an InputError that names it.
struct Field {
    std::string_view name, value;
    std::string key; ///< The name in lower case.
    const SourceText* source;
    std::size_t offset; ///< Where the name starts in `source`.

    double number() const; ///< An empty value is 0, as in flam3.
    int integer() const;   ///< A whole number may be written as 2.0.
    std::vector<double> numbers() const;
    template <std::size_t count> std::array<double, count> numbers() const {
        const std::vector<double> list = numbers();
        if (list.size() != count) refuse(fmt::format("{} numbers", count));
        std::array<double, count> result{};
        std::ranges::copy(list, result.begin());
        return result;
    }
    /// Converts a number that came from this field, which is refused unless the number is whole.
    int whole(double number) const;

    /// The offsets in the source of the quotation marks around the value.
    std::pair<std::size_t, std::size_t> quotes() const;

    [[noreturn]] void refuse(std::string_view expected) const;
    Location location() const { return source->locate(offset); }
    Attribute kept() const { return {std::string(name), std::string(value)}; }
    Unsupported unsupported() const { return {location(), std::string(name)}; }
    Unsupported unsupported_value() const; ///< Names the value as well as the attribute.
};

class XmlTree;

class Element {
public:
    Element(const XmlTree& document, pugi::xml_node node) : tree_(&document), node_(node) {}

    std::string key() const; ///< The name in lower case.
    std::vector<Field> fields() const;
    std::optional<Field> field(std::string_view key) const; ///< The last attribute with that key, if there is one.
    std::vector<Attribute> attributes() const;
    std::vector<Element> children() const;
    std::string text() const;
    std::string xml() const;
    ElementRange range() const;
    Location location() const;
    bool operator==(const Element&) const = default;

private:
    const XmlTree* tree_;
    pugi::xml_node node_;
};

/// The XML between two offsets of a SourceText. Elements and fields last as long as it does.
class XmlTree {
public:
    /// Parses the range with `closing` appended. Throws InputError if that is not well-formed.
    XmlTree(const SourceText& source, std::size_t begin, std::size_t end, std::string_view closing = {});
    XmlTree(const XmlTree&) = delete;
    XmlTree& operator=(const XmlTree&) = delete;

    Element root() const { return {*this, xml_.document_element()}; }

private:
    friend Element;
    std::size_t offset_of(const char* parsed) const { return begin_ + (parsed - buffer_.data()); }

    const SourceText& source_;
    std::size_t begin_;
    std::string buffer_;
    pugi::xml_document xml_;
};

/// The node as printable XML, on one line except for the line breaks in its text.
std::string print_xml(pugi::xml_node node, unsigned options = 0);

} // namespace kiln
