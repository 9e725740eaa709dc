#pragma once
// The parts of revised(). Each adds the splices that bring a text nearer to the wanted flame.

#include "flame/io/read_flame.hpp"
#include "flame/io/splice.hpp"

namespace kiln {

/// A text as it reads now, and the flame that it should read as.
struct Revision {
    Element root;
    const FlameElements& elements;
    const Flame &present, &wanted;
    Splices& splices;

    /// The element that the xforms and the palette are children of.
    const Element& parent() const { return elements.layer ? *elements.layer : root; }
};

void revise_settings(const Revision& revision);
void revise_xform(const Revision& revision, const Element& element, const Xform& present, const Xform& wanted);

/// Writes out each <symmetry> that does not give the wanted xforms. `origins` has, for each of those, the index of the
/// present one that it should be made from.
void expand_symmetries(const Revision& revision, std::span<const std::optional<std::size_t>> origins);

/// Adds, removes and moves elements, so that each wanted xform has one in its place.
void arrange_xforms(const Revision& revision, std::span<const std::optional<std::size_t>> origins);

/// For each wanted xform, the most similar present one that no other has more claim to.
std::vector<std::optional<std::size_t>> match_xforms(const Flame& present, const Flame& wanted);

} // namespace kiln
