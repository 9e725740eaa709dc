#pragma once
// Choosing an xform's variations.

#include "flame/flame.hpp"

#include <string_view>

namespace kiln::editing {

struct VariationChoice {
    std::string name; ///< With its pre_ or post_.
    Variation variation;
    bool in_flam3 = false;
};

/// All that a file of that program can hold and whose names contain `wanted`, in any case: an exact match, then those
/// that start with it, then the rest, with plain forms before pre_ and post_ forms.
std::vector<VariationChoice> search_variations(std::string_view wanted, SourceApp app);

/// One that the xform has already is not added again, but is switched on if its weight is 0.
void add_variation(Xform& xform, const Variation& variation);
/// The new one takes the old one's weight.
void replace_variation(Xform& xform, std::size_t index, const Variation& variation);

/// To the nearest value that a file can hold.
void set_parameter(Variation& variation, std::size_t parameter, double value);

} // namespace kiln::editing
