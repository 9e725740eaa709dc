#pragma once
// The commands on a pack's marked flames. Each is one step to undo, and throws Error if it is refused.

#include "apps/viewer/document/document.hpp"

namespace kiln::viewer {

/// Inserts flames before the index `place`, and marks them. A name that the pack has already gets a number.
void insert_flames(Document& document, const std::string& step, std::size_t place, std::vector<PackFlame> flames);
/// Inserts flames after the last marked one.
void add_flames(Document& document, const std::string& step, std::vector<PackFlame> flames);
void duplicate_flames(Document& document);
void delete_flames(Document& document);
/// Moves the marked flames to before the one that is now at `place`.
void move_flames(Document& document, std::size_t place);
void sort_flames(Document& document);

/// The indices of the flames whose names hold every word of `search`, in any case.
std::vector<std::size_t> find_flames_named(const Document& document, const std::string& search);

} // namespace kiln::viewer
