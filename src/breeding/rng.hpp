#pragma once

#include "sampling/kernel/random.hpp"

#include <cmath>
#include <initializer_list>
#include <iterator>

namespace kiln::breeding {

/// To six decimals. Files stay short, and the last bit of a sine, which differs between machines, is lost.
inline double rounded(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

struct Range {
    Range(double only) : low(only), high(only) {}
    Range(double from, double to) : low(from), high(to) {}

    double low, high;
};

/// Compilers evaluate arguments and operands in different orders, so draw at most once in a call or an expression.
/// Braced lists are safe.
class Rng {
public:
    explicit Rng(u64 seed) : key_(scramble(seed)) {}

    u64 bits() { return derive_key(key_, drawn_++); }
    double uniform() { return double(bits() >> 11) * 0x1p-53; }
    bool chance(double probability) { return uniform() < probability; }
    double sign() { return chance(0.5) ? 1 : -1; }
    double within(Range range) { return rounded(range.low + (range.high - range.low) * uniform()); }
    double about(double spread) { return within({-spread, spread}); }
    /// From 1 / most to most.
    double factor(double max) { return rounded(std::pow(max, about(1))); }
    std::size_t below(std::size_t count) { return bits() % count; }
    /// Both ends are included.
    int integer(int low, int high) { return low + int(below(high - low + 1)); }

    template <class Items> auto& one_of(Items& items) { return *std::next(std::begin(items), below(std::size(items))); }
    template <class T> T one_of(std::initializer_list<T> items) { return items.begin()[below(items.size())]; }

private:
    u64 key_, drawn_ = 0;
};

} // namespace kiln::breeding
