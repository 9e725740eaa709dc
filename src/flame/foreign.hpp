#pragma once
// Attributes that Kiln's model has no place for: which of them would change the picture.

#include "flame/element.hpp"
#include "flame/flame.hpp"

#include <span>

namespace kiln {

/// Each adds to the flame's `unsupported`. This one also takes a plain background from JWildfire's attributes.
void read_foreign_settings(std::span<const Field> fields, Flame& flame);
void read_foreign_layer(std::span<const Field> fields, Flame& flame);

/// `fields` are those of an xform that name no variation, parameter or setting that Kiln has.
void read_foreign_xform(std::span<const Field> fields, Flame& flame);

} // namespace kiln
