#pragma once
// Linked xforms. A file records a link only as a pattern of zeros in its xaos, so links are found by that pattern.

#include "flame/flame.hpp"

#include <span>

namespace kiln::editing {

/// Appends an xform that always, and only, follows the xform `after`, and takes over its opacity and its xaos row.
void link_new_xform(Layer& layer, std::size_t after);

/// Appends xforms that may follow and precede any other, except where that would break a link.
void append_xforms(Layer& layer, std::span<const Xform> more);

/// Gives the part that an xform plays in a link to the xform at the link's other end, so that it can be deleted.
void bypass_in_links(Layer& layer, std::size_t xform);

} // namespace kiln::editing
