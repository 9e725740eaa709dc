#pragma once
// Choosing each walker's next xform, and listing the walkers by their choices.

#include "backends/cpu/simd/walkers.hpp"
#include "sampling/kernel/choice.hpp"

namespace kiln::cpu::KILN_SIMD_SET {

KILN_HD u16* list_of(const XformLists& lists, u32 xform) { return lists.entries + std::size_t(xform) * batch_stride; }

class Chooser {
public:
    Chooser(const LaneTables& tables, BatchState& walkers)
        : tables_(tables.evaluator), is_paired_(tables.is_paired), walkers_(walkers) {}

    void choose_all() {
        if (is_paired_) return choose_by_groups();
        choose_alone();
        sort_all();
    }

    /// Chooses for a walker that has to try its step again.
    void choose_again(u16 walker) {
        Stream<u32> stream{walkers_.states.of[walker], walkers_.increments.of[walker]};
        const u32 draw = stream.next();
        walkers_.states.of[walker] = stream.state;
        if (!is_paired_) walkers_.noises.of[walker] = walkers_.dithers.of[walker] = draw;
        const u32 xform = choose_xform(tables_.choices, tables_.column_bits, walkers_.rows.of[walker], draw);
        walkers_.active.xform.of[walker] = xform;
        *walkers_.singles.ends[xform]++ = walker;
    }

private:
    /// Up to this many xforms, a pass of vectors for each beats one scalar pass, whose every store waits for the last.
    static constexpr u32 max_xforms_to_sift = lanes > 4 ? lanes : 0;

    /// choose_xform() over lanes.
    static KILN_HD Bits choose(const EvaluatorTables<float>& tables, BatchState& walkers, InOrder vector, Bits draw) {
        const Real place = to_real(draw >> (32 - choice_bits));
        if (tables.column_bits == 0) {
            Bits xform(max_compared_xforms - 1);
            for (u32 earlier = max_compared_xforms - 1; earlier-- > 0;)
                xform = select(place < Real(tables.choices[earlier]), Bits(earlier), xform);
            return xform;
        }
        const Bits column = choice_column(draw, tables.column_bits);
        Bits index = column;
        if (tables.features.has_xaos) {
            const Bits row = vector.load(walkers.active.xform) + Bits(1U);
            vector.store(walkers.rows, row);
            index += row << int(tables.column_bits);
        }
        const u32 size = (tables.features.has_xaos ? tables.xform_count + 1 : 1) << tables.column_bits;
        const Bits entry = look_up(tables.choices, size, index);
        return select(place < to_real(entry >> (32 - choice_bits)), column, entry & Bits(alias_mask));
    }

    void choose_alone() {
        // Copies, which the compiler need not load again after each store.
        BatchState& walkers = walkers_;
        const EvaluatorTables<float> tables = tables_;
        const u32 count = walkers.count;
        for (InOrder vector{0}; vector.first < count; vector.first += lanes) {
            Stream<Bits> stream{vector.load(walkers.states), vector.load(walkers.increments)};
            const Bits draw = stream.next();
            vector.store(walkers.noises, draw);
            vector.store(walkers.dithers, draw);
            vector.store(walkers.states, stream.state);
            vector.store(walkers.active.xform, choose(tables, walkers, vector, draw));
        }
    }

    void choose_by_groups() {
        BatchState& walkers = walkers_;
        const EvaluatorTables<float> tables = tables_;
        const u32 count = walkers.count, first_lane = walkers.first_lane, step = walkers.step;
        u32 draw = 0, xform = 0;
        for (InOrder vector{0}; vector.first < count; vector.first += lanes) {
            if (const u32 lane = first_lane + vector.first; vector.first == 0 || lane % pairs_per_group == 0) {
                draw = walkers.groups[lane / pairs_per_group].at(step);
                if (!tables.features.has_xaos) xform = choose_xform(tables.choices, tables.column_bits, 0, draw);
            }
            Stream<Bits> stream{vector.load(walkers.states), vector.load(walkers.increments)};
            vector.store(walkers.noises, stream.next());
            vector.store(walkers.dithers, stream.state >> 16);
            vector.store(walkers.states, stream.state);

            const Bits xforms = tables.features.has_xaos ? choose(tables, walkers, vector, Bits(draw)) : Bits(xform);
            vector.store(walkers.active.xform, xforms);
            xform = walkers.active.xform.of[vector.first];
            if (!tables.features.has_xaos || lanes_in(to_real(xforms) == to_real(Bits(xform))) == all_lanes)
                *walkers.vectors.ends[xform]++ = u16(vector.first);
            else
                list_singly(vector.first, vector.first + lanes);
        }
    }

    KILN_HD void list_singly(u32 first, u32 end) {
        u16** const ends = walkers_.singles.ends;
        const u32* const xforms = walkers_.active.xform.of;
#pragma GCC unroll 4
        for (u32 walker = first; walker < end; ++walker) *ends[xforms[walker]]++ = u16(walker);
    }

    void sort_all() {
        const u32 count = walkers_.count;
        if (tables_.xform_count > max_xforms_to_sift) return list_singly(0, count);
        u16** const ends = walkers_.singles.ends;
        const WalkerWords& xforms = walkers_.active.xform;
        for (u32 xform = 0; xform < tables_.xform_count; ++xform) {
            u16* end = ends[xform];
            for (InOrder vector{0}; vector.first < count; vector.first += lanes) {
                const u32 chosen = lanes_in(to_real(vector.load(xforms)) == Real(xform));
                store_lane_numbers(end, vector.first, chosen);
                end += __builtin_popcount(chosen);
            }
            while (end != ends[xform] && end[-1] >= count) --end;
            ends[xform] = end;
        }
    }

    const EvaluatorTables<float> tables_;
    const bool is_paired_;
    BatchState& walkers_;
};

} // namespace kiln::cpu::KILN_SIMD_SET
