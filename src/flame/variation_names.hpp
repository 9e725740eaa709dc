#pragma once
// How files spell variations and their parameters.

#include "flame/flame.hpp"
#include "variations/catalog.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace kiln {

/// Whose names, defaults and limits the variations have in a file of that program.
Dialect dialect_of_files(SourceApp app);

/// What an xform's attribute, in lower case, means in a file of that program.
std::optional<VariationAttribute> variation_attribute(std::string_view key, SourceApp app);

/// JWildfire numbers the further uses of a variation in one xform: "julian#1#_power" is "julian_power" of use "#1#".
std::pair<std::string, std::string> split_use(const std::string& key);

/// That mark for a use with this many before it; empty for the first use.
std::string use_mark(int earlier_uses);

/// The attribute for a variation's weight, with its pre_ or post_.
std::string variation_name(const Variation& variation, SourceApp app);

/// What follows the variation's name in a parameter's attribute, such as "_power"; empty if the program lacks it.
std::string parameter_suffix(const Variation& variation, std::size_t parameter, SourceApp app);

/// One of a variation's texts, or its default.
std::string_view text_of(const Variation& variation, std::size_t index);

/// The indices of those of a variation's texts that hold a sub-flame.
std::vector<std::size_t> flame_texts_of(const Variation& variation);

} // namespace kiln
