#pragma once
// The steps of revised(). Each step adds the splices that bring a text nearer to the wanted flame.

#include "flame/io/read_flame.hpp"
#include "flame/io/splice.hpp"

namespace kiln {

/// A text as it reads now, and the flame that it should read as.
struct Revision {
    Element root;
    const Flame &present, &wanted;
    Splices& splices;
    // The layer that is being revised.
    const LayerElements& elements;
    const Layer &present_layer, &wanted_layer;
};

/// For each wanted xform, the index of the present xform to make it from; empty for a new xform.
using Origins = std::vector<std::optional<std::size_t>>;

void revise_settings(const Revision& revision);
void revise_layer_settings(const Revision& revision);
void revise_xform(const Revision& revision, const Element& element, const Xform& present, const Xform& wanted);

/// Replaces each <symmetry> element by its xforms, unless all of them are wanted as they are.
void expand_symmetries(const Revision& revision, const Origins& origins);

/// Adds, removes and moves elements, so that each wanted xform has one in its place.
void arrange_xforms(const Revision& revision, const Origins& origins);

/// Pairs wanted xforms with present ones, the most similar pairs first.
Origins match_xforms(const Revision& revision);

} // namespace kiln
