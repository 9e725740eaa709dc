#include "checkpoint/coverage.hpp"

#include <algorithm>

namespace kiln {

u64 Coverage::count() const {
    u64 sum = 0;
    for (const SeededRange& range : ranges_) sum += range.size();
    return sum;
}

std::optional<SeededRange> Coverage::overlap(const SeededRange& range) const {
    for (const SeededRange& held : ranges_) {
        const SeededRange both{range.seed, std::max(held.first, range.first), std::min(held.end, range.end)};
        if (held.seed == range.seed && both.first < both.end) return both;
    }
    return std::nullopt;
}

bool Coverage::includes(const Coverage& other) const {
    return std::ranges::all_of(other.ranges_, [&](const SeededRange& range) { return overlap(range) == range; });
}

SeededRange Coverage::first_gap(u64 seed, u64 from, u64 most) const {
    for (const SeededRange& held : ranges_) {
        if (held.seed != seed || held.end <= from) continue;
        if (held.first > from) return {seed, from, std::min(held.first, from + most)};
        from = held.end;
    }
    return {seed, from, from + most};
}

void Coverage::add(const SeededRange& range) {
    if (range.size() == 0) return;
    const auto start_of = [](const SeededRange& one) { return std::pair(one.seed, one.first); };
    const auto added = std::ranges::upper_bound(ranges_, start_of(range), {}, start_of) - ranges_.begin();
    ranges_.insert(ranges_.begin() + added, range);
    for (const auto later : {added + 1, added}) {
        if (later == 0 || later == std::ssize(ranges_)) continue;
        SeededRange& earlier = ranges_[later - 1];
        if (earlier.seed != ranges_[later].seed || earlier.end != ranges_[later].first) continue;
        earlier.end = ranges_[later].end;
        ranges_.erase(ranges_.begin() + later);
    }
}

} // namespace kiln
