#pragma once
// Blends the parts of a few keys: their affine maps, their palettes and their settings.

#include "flame/look.hpp"
#include "flame/palette.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace kiln {

/// A smooth segment blends four keys, and a linear one two.
inline constexpr std::size_t max_blended_keys = 4;

inline double smooth_step(double x) { return x * x * (3 - 2 * x); }

/// The weight of each key in a blend. The weights sum to 1.
class BlendWeights {
public:
    /// `x` runs from 0 at the first key to 1 at the second, and may go beyond.
    static BlendWeights linear(double x) { return {2, {1 - x, x}}; }
    /// The weights of a Catmull-Rom spline, from the second key of four to the third.
    static BlendWeights smooth(double x) {
        const double rest = 1 - x;
        return {4,
                {-x * rest * rest / 2, 1 + x * x * (3 * x - 5) / 2, x * (1 + x * (4 - 3 * x)) / 2, -x * x * rest / 2}};
    }

    std::size_t size() const { return size_; }
    double operator[](std::size_t key) const { return weights_[key]; }
    /// The key with the largest weight, which decides what cannot be blended.
    std::size_t nearest() const { return nearest_; }

    /// The weighted sum of value(key). It is exact on a key and where the keys agree, since a julian power that
    /// comes out as 2.9999999999999996 loses a branch.
    double mix(const auto& value) const {
        const double base = value(nearest_);
        double sum = base;
        for (std::size_t key = 0; key < size_; ++key)
            if (key != nearest_) sum += weights_[key] * (value(key) - base);
        return sum;
    }

private:
    BlendWeights(std::size_t size, const std::array<double, max_blended_keys>& weights)
        : size_(size), weights_(weights), nearest_(std::size_t(std::ranges::max_element(weights) - weights.begin())) {}

    std::size_t size_;
    std::array<double, max_blended_keys> weights_;
    std::size_t nearest_;
};

using Affines = std::array<Affine<double>, max_blended_keys>;

/// For each axis, the start of the range of one whole turn in which both keys' angles are taken.
using TurnStarts = std::array<double, 2>;

/// Which parts of an xform's affine a loop turns. Only Fractorium's flames turn offsets, or a final xform.
struct SpunParts {
    SpunParts(const Xform& xform, bool is_final, SourceApp app);
    Affine<double> applied_to(const Affine<double>& affine, double turns) const;

    bool axes, offset;
};

void spin_xforms(Flame& flame, double turns);

/// The ranges of angles that keep the blend of two xforms from jumping as the one that spins passes the one that does
/// not. `spinning` is the index of the key that spins.
TurnStarts turn_starts(const Affines& before_spinning, std::size_t spinning);

/// `log` blends each axis by its angle and the logarithm of its length, the short way round unless there are `starts`.
Affine<double> blend_affines(const Affines& affines, const BlendWeights& weights, AffineBlend rule,
                             const std::optional<TurnStarts>& starts = {});

/// The palettes of a few keys, converted once so that each blend of them is quick.
class PaletteBlender {
public:
    /// Shorter palettes are stretched to the longest.
    PaletteBlender(std::span<const Layer> keys, const BlendRules& rules, Look look);

    Palette blend(const BlendWeights& weights) const;

private:
    BlendRules rules_;
    std::vector<Palette> palettes_; ///< One palette for each key, or just one if they are all the same.
    std::vector<std::vector<Hsv>> hsv_;
};

/// Gives the keys' curves the same numbers of points, keeping their effect.
void align_curves(std::span<Flame> keys);

/// Blends all of the keys but their layers.
/// A setting that cannot be blended is taken from the first key if flam3 has it, and otherwise from the nearest key.
/// A value that would leave the range that can be rendered is clamped.
Flame blend_settings(std::span<const Flame> keys, const BlendWeights& weights, Look look);

} // namespace kiln
