#pragma once
// Carries xforms from one flame to another as text, and a flame from one program's conventions to another's.

#include "flame/flame.hpp"

#include <span>

namespace kiln::editing {

/// The flame as a file of that program holds it, so that it has that program's look. Throws Error, naming the cause, if
/// such a file cannot hold all of the flame.
Flame converted(const Flame& flame, SourceApp app);

/// An xform of a flame of the program `from`, as one of `to` holds it. Throws Error if that lacks one of its
/// variations.
Xform converted(Xform xform, SourceApp from, SourceApp to);

/// A flame's text that holds only these xforms of a layer, with the xaos among them. Final xforms become ordinary ones.
std::string xforms_as_text(const Layer& layer, std::span<const std::size_t> xforms, SourceApp app);

/// The xforms in the text of a flame, or in bare <xform> elements such as Apophysis copies, for a flame of that
/// program. There is at least one. Throws Error if there is none, or if one cannot be carried over whole.
std::vector<Xform> xforms_in_text(std::string_view text, SourceApp app);

} // namespace kiln::editing
