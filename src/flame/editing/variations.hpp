#pragma once
// Choosing an xform's variations.

#include "flame/flame.hpp"
#include "variations/catalog.hpp"

#include <string_view>

namespace kiln::editing {

struct VariationChoice {
    std::string name; ///< The name, with any pre_ or post_.
    Variation variation;
    bool in_flam3 = false;
};

/// The variations that a file of that program can hold and whose names contain `wanted`, in any case. An exact match
/// comes first, then names that start with `wanted`, then the rest; plain forms come before pre_ and post_ forms.
std::vector<VariationChoice> search_variations(std::string_view wanted, SourceApp app);

/// The value that a parameter has in a newly added variation.
double starting_value(const VariationParameter& parameter, SourceApp app);

/// A variation of weight 1 whose parameters have their starting values.
Variation new_variation(const VariationType& type, Stage stage, SourceApp app);

/// A variation that the xform has already is not added again, but is switched on if its weight is 0.
void add_variation(Xform& xform, const Variation& variation);
/// The new variation takes the weight of the one that it replaces.
void replace_variation(Xform& xform, std::size_t index, const Variation& variation);

/// Sets a parameter to the nearest value that a file of that program can hold. One that the program lacks stays.
void set_parameter(Variation& variation, std::size_t parameter, double value, SourceApp app = SourceApp::flam3);

} // namespace kiln::editing
