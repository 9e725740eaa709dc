#include "backends/cpu/simd_batch.hpp"

#include "backends/cpu/simd/kernel.hpp"
#include "sampling/flush_to_zero.hpp"

#include <algorithm>

namespace kiln::cpu {
namespace {

/// Owns what a LaneTables points to.
class LaneStorage {
public:
    LaneStorage(const PlanPart& part, const TimeSample& time_sample, u32 lanes)
        : settings_(part.settings_at(time_sample)),
          values_(divide_up(time_sample.values.size() * lanes, std::size_t(vector_slack))),
          weight_classes_(with_slack(time_sample.weight_classes)) {
        auto* const values = reinterpret_cast<float*>(values_.data());
        for (std::size_t i = 0; i < time_sample.values.size(); ++i)
            std::fill_n(values + i * lanes, lanes, float(time_sample.values[i]));
        const KernelStructure& structure = part.plan->structure;
        tables = {part.plan->tables_at<float>(time_sample, values),
                  &settings_,
                  time_sample.values.data(),
                  part.orbits.warm_up,
                  structure.is_paired,
                  structure.is_basic()};
        // Only a table that fits in one vector is loaded whole, and so needs the slack.
        if (time_sample.choices.size() < vector_slack) choices_ = with_slack(time_sample.choices);
        tables.evaluator.choices = choices_.empty() ? time_sample.choices.data() : choices_.data();
        tables.evaluator.weight_classes = weight_classes_.data();
    }

    LaneTables tables{};

private:
    struct alignas(64) WidestVector {
        float of[vector_slack];
    };

    static std::vector<u32> with_slack(std::vector<u32> table) {
        table.resize(table.size() + vector_slack);
        return table;
    }

    StepSettings<double> settings_;
    std::vector<WidestVector> values_;
    std::vector<u32> choices_, weight_classes_;
};

/// Owns what an XformLists points to.
class ListStorage {
public:
    // The spare ends keep other batches' ends, which other threads write, off these cache lines.
    explicit ListStorage(u32 xform_count)
        : entries_(std::size_t(xform_count) * batch_stride), ends_(xform_count + 2 * vector_slack) {
        for (u32 xform = 0; xform < xform_count; ++xform)
            lists().ends[xform] = &entries_[std::size_t(xform) * batch_stride];
    }

    XformLists lists() { return {entries_.data(), ends_.data() + vector_slack}; }

private:
    std::vector<u16> entries_;
    std::vector<u16*> ends_;
};

class SimdBatch final : public WalkerBatch {
public:
    SimdBatch(const PlanPart& part, const TimeSample& time_sample, const Kernel& kernel)
        : orbits_(part.orbits), kernel_(kernel), storage_(part, time_sample, kernel.lanes),
          singles_(part.plan->structure.xform_count), vectors_(part.plan->structure.xform_count) {
        state_.singles = singles_.lists();
        state_.vectors = vectors_.lists();
    }

    void start(u64 first_orbit, u32 count) override {
        // A vector of pairs must lie within one group, so it runs whatever neighbours fill it.
        const u32 alignment = storage_.tables.is_paired ? kernel_.lanes : 1;
        state_.first_plotted = u32((orbits_.first_orbit + first_orbit) % alignment);
        state_.end_plotted = state_.first_plotted + count;
        state_.count = round_up(state_.end_plotted, alignment);
        state_.step = 0;
        first_orbit -= state_.first_plotted;
        state_.first_lane = u32((orbits_.first_orbit + first_orbit) % pairs_per_group);
        for (u32 group = 0; group * pairs_per_group < state_.first_lane + state_.count; ++group)
            state_.groups[group] = GroupDraws::of(orbits_, first_orbit + u64(group) * pairs_per_group);
        for (u32 word = 0; word < storage_.tables.evaluator.features.memory_size; ++word)
            state_.memories[word] = state_.resting_memories[word] = {};
        for (u32 i = 0; i < state_.count; ++i) {
            const Stream<u32> stream = orbits_.stream_of(first_orbit + i);
            state_.states.of[i] = stream.state;
            state_.increments.of[i] = stream.increment;
        }
        [[maybe_unused]] const FlushToZero flushing;
        kernel_.start(storage_.tables, state_);
    }

    u64 run(u32 steps, ThreadAccumulator* accumulator) override {
        [[maybe_unused]] const FlushToZero flushing;
        return kernel_.run(storage_.tables, state_, steps, accumulator);
    }

private:
    BatchState state_{};
    Orbits orbits_;
    const Kernel& kernel_;
    const LaneStorage storage_;
    ListStorage singles_, vectors_;
};

} // namespace

std::vector<InstructionSet> instruction_sets() {
    std::vector<InstructionSet> sets;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        sets.push_back({"AVX-512", &avx512::kernel});
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        sets.push_back({"AVX2", &avx2::kernel});
#endif
    sets.push_back({"portable", &portable::kernel});
    return sets;
}

BatchFactory simd_batches(const InstructionSet& set) {
    return [kernel = set.kernel](const PlanPart& part, const TimeSample& time_sample) -> std::unique_ptr<WalkerBatch> {
        if (part.plan->precision == Precision::float64) return make_reference_batch(part, time_sample);
        return std::make_unique<SimdBatch>(part, time_sample, *kernel);
    };
}

} // namespace kiln::cpu
