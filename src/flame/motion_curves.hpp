#pragma once
// Applies JWildfire's motion curves, and makes the copies of its motion blur.

#include "flame/look.hpp"

#include <string_view>

namespace kiln {

// Each of these gives a curve's value to the number that the curve's name, in lower case, stands for. They return false
// if the name stands for nothing that Kiln draws.
bool apply_curve(Flame& flame, std::string_view name, double value);
bool apply_curve(Layer& layer, std::string_view name, double value);
bool apply_curve(Xform& xform, std::string_view name, double value);

/// All the curves of a flame, its layers and their xforms.
std::vector<const MotionCurve*> motion_curves_of(const Flame& flame);

/// Whether the flame has motion curves that act in the look.
bool has_motion_curves(const Flame& flame, Look look);

/// Multiplies the camera's scale, and the curve that replaces it if there is one.
void multiply_scale(Flame& flame, double factor);

/// The flame with each motion curve replaced by its value at a frame. A look without curves keeps the plain values.
Flame at_frame(Flame flame, double frame, Look look);
inline Flame at_own_frame(const Flame& flame, Look look) { return at_frame(flame, flame.animation.frame, look); }

/// The number of copies of the flame that share the samples of one picture equally; 1 without motion blur.
int blur_copy_count(const Flame& flame, Look look);

/// One of those copies, without motion curves. Copy 0 is the flame at its own frame, and the others are earlier or
/// later and have darker layers.
Flame blur_copy(const Flame& flame, int index, Look look);

} // namespace kiln
