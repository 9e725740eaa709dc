#pragma once

#include "util/embedded.hpp"

namespace kiln {

/// The files of flames/, in the order of their names, such as "ember.flame".
std::span<const EmbeddedFile> example_flames();

} // namespace kiln
