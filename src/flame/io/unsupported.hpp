#pragma once
// Attributes and elements that Kiln's model has no place for: which of them would change the picture.
// These functions add what they find to the flame's `unsupported`.

#include "flame/io/read.hpp"
#include "flame/io/xml_tree.hpp"

#include <map>
#include <span>

namespace kiln {

/// Also takes a plain background from JWildfire's attributes.
void check_unread_settings(std::span<const Field> fields, Flame& flame, ReadAs reading);
/// Also keeps the fields, as the flame's `layer`.
void check_layer_attributes(std::span<const Field> fields, Flame& flame, ReadAs reading);
/// `fields` are those of the xform that name no variation, parameter or setting that Kiln has.
void check_unread_xform_attributes(std::span<const Field> fields, const Xform& xform, Flame& flame, ReadAs reading);
/// `element` is a child of a flame or an xform that Kiln does not read.
void check_unread_element(const Element& element, Flame& flame, ReadAs reading);

/// `field` is an attribute of the flame that Kiln does not read.
void check_spelling(const Field& field, Flame& flame, ReadAs reading);
/// Looks for the remains of a tag among the element's children.
void check_loose_text(const Element& element, Flame& flame, ReadAs reading);
/// The field's number. An empty value is reported, and counts as 0, as in flam3.
double number_of(const Field& field, Flame& flame);

/// Where a picture was or would be drawn without the item anyway, it gets a warning instead.
void refuse_unless_drawn(Unsupported item, Flame& flame, ReadAs reading);

/// Whether one of a flame's other_elements stands inside its layer, if it has one.
bool belongs_in_layer(const std::string& xml);

/// Each attribute with the values, separated by `|`, at which it does nothing. `*` is any value.
using NeutralValues = std::map<std::string_view, std::string_view, std::less<>>;
bool is_one_of(std::string_view value, std::string_view choices);
/// Returns false if the table does not have the field.
bool check_against(const NeutralValues& table, const Field& field, Flame& flame);

} // namespace kiln
