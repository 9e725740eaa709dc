#pragma once
// Small changes to XML text that leave the bytes around them alone.

#include "flame/io/xml_tree.hpp"

#include <span>

namespace kiln {

/// Gathers changes to a SourceText. The changes must not overlap. New text gets the source's line ends.
class Splices {
public:
    explicit Splices(const SourceText& source) : text_(source.text()) {}

    bool empty() const { return splices_.empty(); }
    /// The element's text in the source.
    std::string text_of(const Element& element) const;

    void set(const Field& field, const std::string& value);
    void remove(const Field& field);
    void insert_before(const Field& field, const Attribute& attribute);
    /// Adds the attributes after the element's last one.
    void add(const Element& element, std::span<const Attribute> attributes);

    void remove(const Element& element);
    // In the next three functions, each new element gets a line of its own, indented like its neighbours.
    void replace(const Element& element, std::span<const std::string> xml);
    void insert_after(const Element& element, std::span<const std::string> xml);
    /// The parent must have an end tag.
    void insert_first(const Element& parent, std::span<const std::string> xml);

    /// Makes the changes in `bytes`, which must be what the source was decoded from.
    std::string apply(std::string_view bytes, const std::string& encoding) const;

private:
    struct Splice {
        std::size_t begin, end;
        std::string text;
    };

    /// The white space that the line starts with, if nothing else stands before `offset`.
    std::string_view indent_at(std::size_t offset) const;
    std::string with_line_ends(std::string_view text) const;

    std::string_view text_;
    std::vector<Splice> splices_;
};

} // namespace kiln
