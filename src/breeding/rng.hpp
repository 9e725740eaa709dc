#pragma once

#include "sampling/kernel/random.hpp"

#include <cmath>
#include <initializer_list>
#include <iterator>

namespace kiln::breeding {

/// Rounds to six decimals, which keeps files short and drops the last bits, in which machines differ.
inline double rounded(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

struct Range {
    Range(double only) : low(only), high(only) {}
    Range(double from, double to) : low(from), high(to) {}

    double low, high;
};

/// Random numbers that are the same on every machine. Compilers evaluate arguments and operands in different orders,
/// so draw at most once in a call or an expression. Braced lists are safe.
class Rng {
public:
    explicit Rng(u64 seed) : key_(scramble(seed)) {}

    u64 bits() { return derive_key(key_, drawn_++); }
    double uniform() { return double(bits() >> 11) * 0x1p-53; }
    bool chance(double probability) { return uniform() < probability; }
    double sign() { return chance(0.5) ? 1 : -1; }
    double within(Range range) { return rounded(range.low + (range.high - range.low) * uniform()); }
    double about(double spread) { return within({-spread, spread}); }
    /// A factor from 1 / max to max, uniform in its logarithm.
    double factor(double max) { return rounded(std::pow(max, about(1))); }
    std::size_t below(std::size_t count) { return bits() % count; }
    /// An integer from `low` to `high`, both included.
    int integer(int low, int high) { return low + int(below(high - low + 1)); }

    template <class Items> auto& one_of(Items& items) { return *std::next(std::begin(items), below(std::size(items))); }
    template <class T> T one_of(std::initializer_list<T> items) { return items.begin()[below(items.size())]; }

private:
    u64 key_, drawn_ = 0;
};

} // namespace kiln::breeding
