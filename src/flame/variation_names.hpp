#pragma once
// How files spell variations and their parameters.

#include "flame/flame.hpp"
#include "variations/catalog.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace kiln {

/// What an xform's attribute, in lower case, means in a file of that program.
std::optional<VariationAttribute> variation_attribute(std::string_view key, SourceApp app);

/// JWildfire numbers the further uses of a variation in one xform: "julian#1#_power" is "julian_power" of use "#1#".
std::pair<std::string, std::string> split_use(const std::string& key);

/// That mark for a use with this many before it; empty for the first use.
std::string use_mark(int earlier_uses);

/// The attribute for a variation's weight, with its pre_ or post_.
std::string variation_name(const Variation& variation, SourceApp app);

} // namespace kiln
