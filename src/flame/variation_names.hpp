#pragma once
// How files spell variations and their parameters.

#include "flame/flame.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace kiln {

/// What an xform's attribute, in lower case, means in a file of that program.
std::optional<VariationAttribute> variation_attribute(std::string_view key, Program program);

/// The attribute for a variation's weight, with its pre_ or post_.
std::string variation_name(const Variation& variation, Program program);

} // namespace kiln
