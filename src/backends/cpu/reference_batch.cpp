#include "backends/cpu/walker_batch.hpp"
#include "sampling/interpreter.hpp"

namespace kiln::cpu {
namespace {

class ReferenceBatch final : public WalkerBatch {
public:
    ReferenceBatch(const PlanPart& part, const TimeSample& time_sample)
        : orbits_(part.orbits), is_paired_(part.plan->structure.is_paired),
          settings_(part.settings_at(time_sample)), evaluator_{part.plan->tables_at(time_sample)} {}

    void start(u64 first_orbit, u32 count) override {
        first_orbit_ = first_orbit;
        step_ = 0;
        pairs_.clear();
        for (u32 i = 0; i < count; ++i) {
            const Stream<u32> stream = orbits_.stream_of(first_orbit + i);
            pairs_.push_back(is_paired_ ? start_pair(settings_, stream)
                                        : Pair<double>{start_walker(settings_, stream)});
        }
    }

    u64 run(u32 steps, ThreadAccumulator* accumulator) override {
        SampleRun samples;
        const auto deposit = [&samples](const Sample& sample) {
            samples.cells[samples.count] = sample.cell;
            samples.codes[samples.count] = join_codes(sample.colour_code, sample.weight_class);
            samples.noises[samples.count++] = sample.noise;
        };
        u64 deposits = 0;
        for (const u32 end = step_ + steps; step_ < end; ++step_) {
            samples.count = 0;
            const SwapRule rule = SwapRule::make(settings_.swap_rows, step_ < orbits_.warm_up);
            for (u64 orbit = first_orbit_; Pair<double> & pair : pairs_) {
                if (StepCounter counter; is_paired_)
                    step(evaluator_, settings_, pair, counter,
                         evaluator_.choose(pair.active.row, GroupDraws::of(orbits_, orbit++).at(step_)), rule, deposit);
                else
                    step(evaluator_, settings_, pair.active, accumulator != nullptr, deposit);
            }
            if (accumulator == nullptr) continue;
            accumulator->add(samples);
            deposits += samples.count;
        }
        return deposits;
    }

private:
    Orbits orbits_;
    bool is_paired_;
    StepSettings<double> settings_;
    Interpreter<double> evaluator_;
    std::vector<Pair<double>> pairs_; ///< Only the active walkers are used unless the plan is paired.
    u64 first_orbit_ = 0;
    u32 step_ = 0; ///< Counted from the start of the warm-up.
};

} // namespace

std::unique_ptr<WalkerBatch> make_reference_batch(const PlanPart& part, const TimeSample& time_sample) {
    return std::make_unique<ReferenceBatch>(part, time_sample);
}

} // namespace kiln::cpu
