#pragma once
// Shares groups of orbits among a fixed number of slots so that all finish together (McNaughton's wrap-around rule).
// The groups are laid end to end and cut into equal spans. Of a group that a cut falls in, the later slot runs the
// first steps at the start of its span and the earlier slot runs the rest at the end of its own.

#include "util/kernel/portable.hpp"

namespace kiln {

/// Consecutive steps of one group, warm-up included.
struct Segment {
    u64 group;
    u32 first_step, steps;
    u32 walker_slot; ///< Where the group's walkers wait between segments.
};

struct Schedule {
    /// A cut group's two parts are at least this far apart, so that launches need not be shorter.
    static constexpr u64 min_gap = 256;

    u64 groups;
    u64 span; ///< Steps that each slot runs.
    u32 slots;
    u32 group_steps;

    static KILN_HD Schedule make(u64 groups, u32 group_steps, u32 max_slots) {
        if (groups <= max_slots) return {groups, group_steps, u32(groups), group_steps};
        const u64 even = divide_up(groups * group_steps, u64(max_slots));
        const u64 span = even < group_steps + min_gap ? group_steps + min_gap : even;
        return {groups, span, u32(divide_up(groups * group_steps, span)), group_steps};
    }

    KILN_HD u32 walker_slots() const { return 2 * slots; }

    /// The most steps in a launch. Slots are in step only between launches, so one must not reach both parts of a cut
    /// group.
    KILN_HD u64 longest_launch() const { return span == group_steps ? span : span - group_steps; }

    /// What a slot runs from `time` on, up to `end_time` or the end of a group. No steps if it has finished.
    KILN_HD Segment segment(u32 slot, u64 time, u64 end_time) const {
        const u64 begin = slot * span, end = begin + span, position = begin + time;
        const u64 group = position / group_steps, group_begin = group * group_steps;
        const u64 group_end = group_begin + group_steps;
        if (group >= groups) return {};
        const auto steps = u32(group_end < begin + end_time ? group_end - position : end_time - time);
        if (group_begin < begin) return {group, u32(time), steps, 2 * slot};
        if (group_end > end) return {group, u32(group_end - end + position - group_begin), steps, 2 * slot + 2};
        return {group, u32(position - group_begin), steps, 2 * slot + 1};
    }
};

} // namespace kiln
