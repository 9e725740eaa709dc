#pragma once
// Taking a block of vectors through one xform, a variation at a time.

#include "backends/cpu/simd/variations.hpp"
#include "backends/cpu/simd/walkers.hpp"
#include "sampling/scalar_variations.hpp"

namespace kiln::cpu::KILN_SIMD_SET {

/// The vectors that go through a variation in one call: enough to hide latencies, few enough to stay in the cache.
inline constexpr u32 block_vectors = 128 / lanes, block_walkers = block_vectors * lanes;

class XformRunner {
public:
    XformRunner(const LaneTables& tables, const Walkers& walkers)
        : tables_(tables.evaluator), exact_values_(tables.exact_values),
          memory_size_(tables.evaluator.features.memory_size), walkers_(walkers) {}

    /// The stream of one of the block's vectors. The caller sets it before run(), if the xform may draw.
    KILN_HD Random<Real>& random(u32 number) { return in_xform_[number].random; }

    bool may_draw(u32 xform) const {
        const XformLayout& layout = tables_.layouts[xform];
        bool draws = false;
        for (u32 i = 0; i < layout.operation_count; ++i) {
            const LaneVariation* variation = lane_variations[tables_.operations[layout.first_operation + i].type];
            draws |= variation == nullptr || variation->may_draw;
        }
        return draws;
    }

    /// For each of the block's vectors, calls give(number, where the xform takes the point take(number)). The points
    /// belong to the walkers of vector(number). `is_basic` requires a layout that is its own basic().
    template <bool is_basic>
    KILN_HD void run(u32 xform, u32 vectors, const auto& vector, const auto& take, const auto& give) {
        const XformLayout layout = tables_.layouts[xform];
        const Real* const values = reinterpret_cast<const Real*>(tables_.values);
        const Record<Real> record{values + xform * tables_.record_size}, palette{values + tables_.palette_offset()};
        if (layout.is_affine) {
            for (u32 number = 0; number < vectors; ++number) {
                Point<Real> point = take(number);
                transform<is_basic>(point, record, layout, palette, [](XformState<Real>&) {});
                give(number, point);
            }
            return;
        }
        // Each variation runs over all vectors between two calls of transform(). The compiler keeps what comes before
        // the variations from the first call, and what comes after them from the second.
        for (u32 number = 0; number < vectors; ++number) {
            Point<Real> point = take(number);
            if (is_basic)
                taken_[number].colour = point.colour;
            else
                taken_[number] = point;
            transform<is_basic>(point, record, layout, palette, [&](XformState<Real>& state) KILN_INLINED {
                XformState<Real>& kept = in_xform_[number].state;
                kept.input = state.input;
                kept.input_z = state.input_z;
                kept.sum = state.sum;
                kept.sum_z = state.sum_z;
                kept.colour = state.colour;
                kept.hidden = state.hidden;
                if (!is_basic) kept.has_rgb = state.has_rgb;
            });
            for (u32 word = 0; word < memory_size_; ++word)
                in_xform_[number].memory[word] = from_bits(vector(number).load(walkers_.state.memories[word]));
        }
        for (u32 i = 0; i < layout.operation_count; ++i)
            run_operation(tables_.operations[layout.first_operation + i], xform, vectors);
        for (u32 number = 0; number < vectors; ++number) {
            Point<Real> point{{Real(0), Real(0)}, Real(0), taken_[number].colour};
            if (!is_basic) point = taken_[number];
            transform<is_basic>(point, record, layout, palette,
                                [&](XformState<Real>& state) KILN_INLINED { state = in_xform_[number].state; });
            give(number, point);
        }
    }

    /// Keeps, in some lanes of a vector that has just run through an xform, what its variations remember.
    KILN_HD void remember(u32 xform, u32 number, auto vector, Mask where) const {
        if (memory_size_ == 0 || tables_.layouts[xform].operation_count == 0) return;
        for (u32 word = 0; word < memory_size_; ++word) {
            WalkerWords& kept = walkers_.state.memories[word];
            vector.store(kept, select(where, bits_of(in_xform_[number].memory[word]), vector.load(kept)));
        }
    }

private:
    /// Runs one of an xform's variations on the first vectors of in_xform_.
    KILN_HD void run_operation(const Operation& operation, u32 xform, u32 vectors) {
        const u32 offset = xform * tables_.record_size + operation.offset;
        const Real* const values = reinterpret_cast<const Real*>(tables_.values) + offset;
        const LaneVariation* const variation = lane_variations[operation.type];
        if (variation != nullptr && operation.placement.is_plain())
            variation->apply(values, operation.placement.form, operation.memory_offset, in_xform_, in_xform_ + vectors);
        else
            run_one_by_one(operation, offset, vectors);
    }

    [[gnu::noinline]] void run_one_by_one(const Operation& operation, u32 offset, u32 vectors) {
        const Real* const values = reinterpret_cast<const Real*>(tables_.values) + offset;
        const LaneVariation* const variation = lane_variations[operation.type];
        const Stage form = operation.placement.form;
        for (XformLanes* vector = in_xform_; vector != in_xform_ + vectors; ++vector) {
            run_placed(operation.placement, vector->state, [&](XformState<Real>& state) KILN_INLINED {
                if (variation != nullptr)
                    return variation->apply(values, form, operation.memory_offset, vector, vector + 1);
                const Storage<float> storage{reinterpret_cast<float*>(vector->memory + operation.memory_offset),
                                             tables_.variation_tables + operation.table_index};
                apply_in_double(operation.type, exact_values_ + offset, form,
                                {lanes, reinterpret_cast<float*>(&state), storage,
                                 reinterpret_cast<u32*>(&vector->random.stream), walkers_.box_muller});
            });
        }
    }

    XformLanes in_xform_[block_vectors];
    Point<Real> taken_[block_vectors];
    const EvaluatorTables<float> tables_;
    const double* const exact_values_;
    const u32 memory_size_;
    const Walkers walkers_;
};

} // namespace kiln::cpu::KILN_SIMD_SET
