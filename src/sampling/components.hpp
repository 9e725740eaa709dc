#pragma once
// A component of a flame is one drawn layer of one copy of JWildfire's motion blur. Each has a plan and orbits of its
// own, and all add to one histogram. Most flames have a single component.

#include "flame/look.hpp"
#include "util/kernel/portable.hpp"

namespace kiln {

/// Some of a pass's samples, by number. The histograms of ranges that do not overlap add up to that of their union.
struct SampleRange {
    u64 first = 0, end = ~0ULL;

    bool operator==(const SampleRange&) const = default;
};

/// Sample n of a pass is sample n / count of component n % count, so every range of samples has all in equal parts.
struct ComponentNumber {
    u32 index = 0, count = 1;

    /// How many of the pass's first samples are this component's.
    u64 samples_among(u64 samples) const { return samples / count + (samples % count > index ? 1 : 0); }
    /// The component's samples in a range of the pass's, by their own numbers.
    SampleRange own_range(const SampleRange& range) const {
        return {samples_among(range.first), samples_among(range.end)};
    }
};

struct Component {
    Flame flame; ///< It has one layer, and no motion curves.
    ComponentNumber number;
    u32 layers = 1;             ///< The whole flame's drawn layers.
    bool plots_rgb = false;     ///< Whether it must plot RGB, even if its own colours are all in its palette.
    double full_level = 1;      ///< No RGB that any component plots exceeds this.
    double full_visibility = 1; ///< No xform of any component is more visible than this.
};

class Components {
public:
    /// Throws InputError if the flame is not valid. A flame that `moves` is blurred by time samples, which take the
    /// place of JWildfire's copies.
    Components(const Flame& flame, Look look, bool moves = false);

    u32 size() const { return common_.number.count; }
    /// The first components are the layers of the flame at its own frame.
    u32 layers() const { return common_.layers; }
    Component operator[](u32 index) const;

private:
    Flame flame_;
    Look look_;
    Component common_;
};

/// The flame with only one of its drawn layers.
Flame with_one_layer(Flame flame, u32 drawn_layer);

/// Whether the flame's post blur acts in the look. JWildfire then ignores layers' weights and colour modifiers.
bool has_post_blur(const Flame& flame, Look look);

/// The factor on the colours of a component's flame.
double layer_weight(const Flame& flame, Look look);

/// Whether any of a layer's xforms has a colour modifier that acts in the look.
bool has_modifiers(const Flame& flame, const Layer& layer, Look look);

} // namespace kiln
