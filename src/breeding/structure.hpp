#pragma once
// Changes to a flame's list of xforms that keep the rest of it in step.

#include "flame/flame.hpp"

namespace kiln::breeding {

/// Whether it only turns or mirrors the flame, as those that <symmetry> adds do.
bool is_symmetry(const Xform& xform);

/// Every xform may lead to the new one.
void append(Flame& flame, Xform xform);
void erase(Flame& flame, std::size_t index);

/// Adds the variation or, if the xform has it already, its weight.
void blend_in(Xform& xform, const Variation& variation);

} // namespace kiln::breeding
