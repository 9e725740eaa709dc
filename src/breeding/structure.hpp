#pragma once

#include "flame/look.hpp"

namespace kiln::breeding {

/// The flame with just its visible layer, and without motion curves, which would overrule a mutation. Throws InputError
/// if the flame is not valid or has several visible layers.
Flame as_parent(const Flame& flame, Look look);

/// Whether the xform only turns or mirrors the flame, as those that <symmetry> adds do.
bool is_symmetry(const Xform& xform);

/// Adds an xform that may follow any other.
void append(Layer& layer, Xform xform);
/// Deletes an xform of the first layer, with its xaos.
void erase(Flame& flame, std::size_t index);

/// Adds the variation or, if the xform has it already, its weight.
void blend_in(Xform& xform, const Variation& variation);

} // namespace kiln::breeding
