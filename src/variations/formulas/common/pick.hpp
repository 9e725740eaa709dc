#pragma once
// Choosing among a few values, among the entries of a table, and within an interval.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// The value with this number, counted from 0, or the last if there is none.
template <class T> T pick(int, T last) { return last; }
template <class T, class... Rest> T pick(int number, T first, Same<T> second, Rest... rest) {
    return number == 0 ? first : pick<T>(number - 1, second, rest...);
}

/// One of the values, each as likely as any other.
template <class Random, class T, class... Rest> T pick_at_random(Random& random, T first, Rest... rest) {
    return pick(random_below(random, int(1 + sizeof...(rest))), first, rest...);
}

/// A random one of the structs of floats that a table holds, which must not be empty.
template <class Entry, class Random> Entry random_entry(Table table, Random& random) {
    const int count = table.size / int(sizeof(Entry) / sizeof(float));
    return reinterpret_cast<const Entry*>(table.values)[min(random_below(random, count), count - 1)];
}

/// The numbers between two ends, which may be given in either order.
template <class Real> struct Interval {
    Real low, width;

    static Interval between(Real a, Real b) { return {min(a, b), abs(b - a)}; }
    Real at(Real share) const { return low + share * width; }
    Real share_of(Real t) const { return (t - low) / width; }
};

} // namespace kiln::variations
