#pragma once
// The attributes with which a Fractorium flame says how it loops and how it blends into the next flame.

#include "flame/flame.hpp"

namespace kiln {

/// The defaults are flam3's, which has no such attributes.
struct LoopRules {
    std::optional<double> rotations, seconds_per_rotation, blend_seconds, stagger;
    double direction = 1;   ///< -1 for clockwise.
    double blend_turns = 1; ///< The turns made on the way to the next flame; negative for clockwise.
    bool eased = true;

    bool counts_seconds() const { return seconds_per_rotation || blend_seconds; }
};

/// Any other program's flame gets the defaults. Throws InputError for a bad number.
LoopRules loop_rules(const Flame& flame);

} // namespace kiln
