#pragma once
// Reads the attributes that say how a flame blends and loops. A bad value must not stop a still picture, so it stays
// among the flame's other attributes, and is reported only when the flame is animated.

#include "flame/io/read.hpp"
#include "flame/io/xml_tree.hpp"

namespace kiln {

/// Sets the rule that the field states. Returns false if the field is no rule or has a bad value.
bool read_rule(const Field& field, Flame& flame, ReadAs reading);

/// Warns of each rule with an unknown keyword, and throws InputError for a rule with a bad number.
std::vector<Warning> check_unread_rules(const Flame& flame);

} // namespace kiln
