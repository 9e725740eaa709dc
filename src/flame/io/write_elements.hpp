#pragma once
// Writes the attributes and elements of a flame as XML text.

#include "flame/io/attributes.hpp"

#include <span>

namespace kiln {

/// The attributes as they stand in a tag, each after a space. Of several with one name, the first is written.
std::string attributes_xml(std::span<const Attribute> attributes);

/// The whole element, with each child on a line of its own, two spaces further in than the element.
std::string element_xml(std::string_view name, std::span<const Attribute> attributes,
                        std::span<const std::string> children = {}, std::string_view indent = {});

std::string xform_xml(const Xform& xform, bool is_final, SourceApp app, Spellings spellings);

/// A <color> element that holds the colour exactly.
std::string colour_xml(std::size_t index, const Rgba& colour);

/// The palette as hex text, which every program reads, and a <color> for each entry that needs over 8 bits.
std::vector<std::string> palette_xml(const Palette& palette);

} // namespace kiln
