#include "render/checkpoint/coverage.hpp"

#include <algorithm>

namespace kiln {
namespace {

std::pair<u64, u64> seed_and_first(const SeededRange& range) { return {range.seed, range.first}; }
std::pair<u64, u64> seed_and_end(const SeededRange& range) { return {range.seed, range.end}; }

} // namespace

std::optional<Coverage> Coverage::of(std::vector<SeededRange> ranges) {
    std::ranges::sort(ranges, {}, seed_and_first);
    Coverage coverage;
    for (const SeededRange& range : ranges) {
        if (coverage.overlap(range)) return std::nullopt;
        coverage.add(range);
    }
    return coverage;
}

std::optional<SeededRange> Coverage::overlap(const SeededRange& range) const {
    const auto held = std::ranges::upper_bound(ranges_, seed_and_first(range), {}, seed_and_end);
    if (held == ranges_.end() || held->seed != range.seed) return std::nullopt;
    const SeededRange both{range.seed, std::max(held->first, range.first), std::min(held->end, range.end)};
    return both.first < both.end ? std::optional(both) : std::nullopt;
}

bool Coverage::includes(const Coverage& other) const {
    return std::ranges::all_of(other.ranges_, [&](const SeededRange& range) { return overlap(range) == range; });
}

SeededRange Coverage::first_gap(u64 seed, u64 from, u64 max_size) const {
    for (auto held = std::ranges::upper_bound(ranges_, std::pair(seed, from), {}, seed_and_end);
         held != ranges_.end() && held->seed == seed; ++held) {
        if (held->first > from) return {seed, from, std::min(held->first, from + max_size)};
        from = held->end;
    }
    return {seed, from, from + max_size};
}

void Coverage::add(const SeededRange& range) {
    if (range.size() == 0) return;
    count_ += range.size();
    const auto later = std::ranges::upper_bound(ranges_, seed_and_first(range), {}, seed_and_first);
    const bool joins_earlier = later != ranges_.begin() && seed_and_end(later[-1]) == seed_and_first(range);
    const bool joins_later = later != ranges_.end() && seed_and_first(*later) == seed_and_end(range);
    if (joins_earlier) {
        later[-1].end = joins_later ? later->end : range.end;
        if (joins_later) ranges_.erase(later);
    } else if (joins_later) {
        later->first = range.first;
    } else {
        ranges_.insert(later, range);
    }
}

} // namespace kiln
