#pragma once
// Which samples a histogram holds.

#include "util/kernel/portable.hpp"

#include <optional>
#include <vector>

namespace kiln {

/// The samples of one seed from number `first` up to, but without, `end`.
struct SeededRange {
    u64 seed = 0, first = 0, end = 0;

    u64 size() const { return end - first; }
    bool operator==(const SeededRange&) const = default;
};

class Coverage {
public:
    /// The union of ranges that come in any order; nothing if two of them overlap.
    static std::optional<Coverage> of(std::vector<SeededRange> ranges);

    /// The ranges are in order, and no two touch.
    const std::vector<SeededRange>& ranges() const { return ranges_; }
    u64 count() const { return count_; }

    /// The first run of the range's samples that is covered already, if there is one.
    std::optional<SeededRange> overlap(const SeededRange& range) const;
    bool includes(const Coverage& other) const;

    /// The first samples of a seed, from number `from` on, that are not covered: one or more, and at most `max_size`.
    SeededRange first_gap(u64 seed, u64 from, u64 max_size) const;

    /// The range must not overlap what is covered.
    void add(const SeededRange& range);

    bool operator==(const Coverage&) const = default;

private:
    std::vector<SeededRange> ranges_;
    u64 count_ = 0;
};

} // namespace kiln
