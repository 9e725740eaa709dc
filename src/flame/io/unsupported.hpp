#pragma once
// Decides which of the attributes and elements that the model has no place for would change the picture. The check_
// functions add what they find to the flame's `info.unsupported`.

#include "flame/io/read.hpp"
#include "flame/io/xml_tree.hpp"

#include <map>
#include <set>
#include <span>

namespace kiln {

/// `fields` are those attributes of a flame or a layer that Kiln has not read.
void check_unread_settings(std::span<const Field> fields, Flame& flame, ReadAs reading);
/// `fields` are those attributes of the xform that name no variation, parameter or setting that Kiln has.
/// Those that JWildfire itself would skip get a warning, and are removed from the xform's other_attributes.
void check_unread_xform_attributes(std::span<const Field> fields, const Element& element, Xform& xform, Flame& flame,
                                   ReadAs reading);
/// `element` is a child of a flame or an xform that Kiln does not read.
void check_unread_element(const Element& element, Flame& flame, ReadAs reading);
/// Checks whether an unknown attribute of the flame is a misspelling of a known one.
void check_spelling(const Field& field, Flame& flame, ReadAs reading);
/// Looks for the remains of a tag in the text among the element's children.
void check_loose_text(const Element& element, Flame& flame, ReadAs reading);

/// The field's number. An empty value is reported as unsupported, and counts as 0, as in flam3.
double number_of(const Field& field, Flame& flame);

/// Moves out all but the first `earlier` items of `info.unsupported`, for the layer or xform that has just been read.
std::vector<Unsupported> take_unsupported(Flame& flame, std::size_t earlier);

/// Adds the item to `info.unsupported` if the flame is read as written. Any other reading draws the picture without
/// the item anyway, so it gets only a warning.
void refuse_unless_drawn(Unsupported item, Flame& flame, ReadAs reading);

/// Maps each attribute to the values, separated by `|`, at which it does nothing. `*` stands for any value.
using NeutralValues = std::map<std::string_view, std::string_view, std::less<>>;
bool is_one_of(std::string_view value, std::string_view choices);
/// Reports the field as unsupported unless its value is neutral. Returns false if the table does not list the field.
bool check_against(const NeutralValues& table, const Field& field, Flame& flame);

/// A JWildfire motion curve is a group of attributes with one prefix: PREFIX_enabled, PREFIX_point_count, PREFIX_x0 and
/// so on.
class CurveFields {
public:
    explicit CurveFields(std::span<const Field> fields);
    bool has(const Field& field) const;

private:
    std::set<std::string_view> prefixes_;
};

/// The prefix of each curve that is enabled, as the file spells it.
std::vector<std::string_view> enabled_curves(std::span<const Field> fields);

/// Refuses each enabled motion curve among unread fields, since it replaces some value even in a still picture.
void check_motion_curves(std::span<const Field> fields, Flame& flame, ReadAs reading);

/// Refuses the weighting field among an xform's unread fields, if it acts on anything.
void check_weighting_field(std::span<const Field> fields, Flame& flame);

} // namespace kiln
