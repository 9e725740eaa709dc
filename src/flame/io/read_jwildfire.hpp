#pragma once
// Reads the parts of JWildfire's format that take several attributes each. The functions whose names start with take_
// remove what they have read from `fields`.

#include "flame/io/xml_tree.hpp"

#include <functional>

namespace kiln {

/// Whether JWildfire writes this attribute of a flame and no other program does.
bool is_jwildfire_attribute(std::string_view name);

/// Takes each enabled curve whose name, in lower case, `is_known`, and the parents of those curves.
std::vector<MotionCurve> take_motion_curves(std::vector<Field>& fields,
                                            const std::function<bool(std::string_view)>& is_known);

void take_mixer_curves(std::vector<Field>& fields, ChannelMixer& mixer);

/// `is_stated` says whether the flame has the attribute `background`. A gradient of one colour becomes that background.
void take_background(std::vector<Field>& fields, bool is_stated, Flame& flame);

} // namespace kiln
