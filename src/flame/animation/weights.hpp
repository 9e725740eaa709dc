#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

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

} // namespace kiln
