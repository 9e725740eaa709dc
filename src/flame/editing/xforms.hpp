#pragma once
// Changes to a flame's set of xforms that keep its xaos true.

#include "flame/flame.hpp"

#include <span>

namespace kiln::editing {

inline std::size_t count_with_final(const Flame& flame) {
    return flame.first_layer().xforms.size() + (flame.first_layer().final_xform ? 1 : 0);
}

/// The final xform comes after the others.
template <class AnyFlame> auto& xform_at(AnyFlame& flame, std::size_t index) {
    return index == flame.first_layer().xforms.size() && flame.first_layer().final_xform
               ? *flame.first_layer().final_xform
               : flame.first_layer().xforms.at(index);
}

double total_weight(const Flame& flame);

/// What the weight of xform `to` is multiplied by when `from` has just run.
double xaos(const Flame& flame, std::size_t from, std::size_t to);
void set_xaos(Flame& flame, std::size_t from, std::size_t to, double factor);

/// The xforms become those that `order` lists by their old places. It may repeat some and leave others out.
void rearrange(Flame& flame, std::span<const std::size_t> order);

/// A linear one that changes nothing, as likely as the flame's average xform.
Xform new_xform(const Flame& flame);
void give_final_xform(Flame& flame);
void add_symmetry_xforms(Flame& flame, int kind);

/// Stops reporting what only an xform that has gone used.
void forget_unsupported(Flame& flame, const Xform& deleted);

/// The others still run, but leave no mark.
Flame with_solo(Flame flame, std::size_t xform);

/// One xform that does nothing would draw nothing to start from, so this has three, which make a gasket.
Flame starting_flame();

} // namespace kiln::editing
