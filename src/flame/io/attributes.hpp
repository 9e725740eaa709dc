#pragma once
// A flame as attributes: each setting once, under its usual name, and the other names that programs have for it.

#include "flame/io/write.hpp"

namespace kiln {

// In these lists no name is repeated, values are printable, and what Kiln kept unread comes last.
std::vector<Attribute> attributes_of(const Flame& flame);
std::vector<Attribute> attributes_of(const Layer& layer);
std::vector<Attribute> attributes_of(const Xform& xform, bool is_final, SourceApp app);

/// Whether the flame is written with <layer> elements. If not, its only layer's attributes go in the flame's own tag.
bool needs_layer_elements(const Flame& flame);

/// The name that each of the xform's variations has among its attributes.
std::vector<std::string> variation_names(const Xform& xform, SourceApp app);

/// One setting under each name that `spellings` asks for, in the order to write them.
std::vector<Attribute> spellings_of(const Attribute& usual, SourceApp app, Spellings spellings);

/// The attribute without which JWildfire does not let a final xform change the colour; empty where it is not needed.
std::vector<Attribute> final_colour_type(const Xform& final_xform, SourceApp app, Spellings spellings);

/// The usual name of the setting that `key`, in lower case, names. Any other key, such as a variation's, is returned.
std::string_view usual_name(std::string_view key, SourceApp app);

/// The value that the name `key`, in lower case, takes where the usual name has `value`.
std::string value_under(std::string_view key, const std::string& value, SourceApp app);

} // namespace kiln
