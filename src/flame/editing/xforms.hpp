#pragma once
// Changes to a layer's list of xforms that keep its xaos consistent.

#include "flame/flame.hpp"

#include <span>

namespace kiln::editing {

inline std::size_t count_with_final(const Layer& layer) { return layer.xforms.size() + layer.final_xforms.size(); }

/// The xform at an index, where the final xforms come after the others.
template <class AnyLayer> auto& xform_at(AnyLayer& layer, std::size_t index) {
    return index < layer.xforms.size() ? layer.xforms[index] : layer.final_xforms.at(index - layer.xforms.size());
}

double total_weight(const Layer& layer);

/// The factor on the weight of xform `to` when xform `from` has just run.
double xaos(const Layer& layer, std::size_t from, std::size_t to);
void set_xaos(Layer& layer, std::size_t from, std::size_t to, double factor);

/// The xforms become those that `order` lists by their old indices. It may repeat some and leave others out.
void rearrange(Layer& layer, std::span<const std::size_t> order);

/// A linear xform of weight 0 that moves no point.
Xform identity_xform();
/// An identity xform with the mean weight of the layer's xforms.
Xform new_xform(const Layer& layer);
/// Makes an xform do what `model` does. It keeps its place in the flame: its weight, its xaos and whether it is hidden.
void assign_xform(Xform& xform, Xform model);
/// Adds a last final xform to one of the flame's layers. It neither changes colours nor turns in loops.
void append_final_xform(Flame& flame, std::size_t layer, Xform xform);
/// `kind` is as for symmetry_xforms().
void add_symmetry_xforms(Layer& layer, int kind);

/// Hides all xforms but one. The hidden xforms still run.
void make_solo(Layer& layer, std::size_t xform);

/// A 1080p flame of that program with a palette and a usual tone, but no xforms.
Flame empty_flame(SourceApp app = SourceApp::flam3);
/// The flame of a new document: three xforms that draw a gasket, since one identity xform would draw nothing.
Flame starting_flame();

// A file records a link between xforms only as a pattern of zeros in its xaos, so links are found by that pattern.

/// Appends an xform that always, and only, follows the xform `after`, and takes over its opacity and its xaos row.
void link_new_xform(Layer& layer, std::size_t after);

/// Appends xforms whose xaos rows count only among themselves. They may follow and precede any other xform, except
/// where that would break a link, of the layer's or of their own.
void append_xforms(Layer& layer, std::span<const Xform> more);

/// Appends a copy of each of these xforms, with its xaos. A link whose ends are both copied gives a link of its own,
/// and a final xform gives an ordinary one.
void duplicate_xforms(Layer& layer, std::span<const std::size_t> xforms);

/// Gives the part that an xform plays in a link to the xform at the link's other end, so that it can be deleted.
void bypass_in_links(Layer& layer, std::size_t xform);

} // namespace kiln::editing
