#pragma once
// An xform's variations and their parameters, under the names that the files of the program `app` give them, such as
// "julian", "pre_blur" and "julian_power". Names may be in any case. A JWildfire xform's second julian is "julian#1#".

#include "flame/flame.hpp"

#include <variant>

namespace kiln::editing {

/// A few parameters, such as formulas, are text.
using ParameterValue = std::variant<double, std::string>;

/// The names of all the variations that a flame of that program can hold, with their pre_ and post_ forms.
std::vector<std::string> variation_names(SourceApp app);

/// The names of an xform's variations, in its own order.
std::vector<std::string> variation_names(const Xform& xform, SourceApp app);
/// Returns nothing if the xform lacks the variation.
std::optional<double> variation_weight(const Xform& xform, std::string_view name, SourceApp app);
/// Adds the variation, with the parameters that the viewer starts with, unless the xform has it. Throws Error if there
/// is no such variation.
void set_variation_weight(Xform& xform, std::string_view name, double weight, SourceApp app);
/// Returns false if the xform lacks the variation.
bool remove_variation(Xform& xform, std::string_view name, SourceApp app);

/// The names of the parameters of all of an xform's variations.
std::vector<std::string> parameter_names(const Xform& xform, SourceApp app);
/// Returns nothing if no variation of the xform has the parameter.
std::optional<ParameterValue> parameter_value(const Xform& xform, std::string_view name, SourceApp app);
/// A number is clamped to the parameter's limits, as in a file. Throws Error unless a variation of the xform has the
/// parameter, and it is of the value's kind.
void set_parameter_value(Xform& xform, std::string_view name, const ParameterValue& value, SourceApp app);

} // namespace kiln::editing
