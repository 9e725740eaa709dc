#include "backends/cpu/walker_batch.hpp"
#include "sampling/interpreter.hpp"

namespace kiln::cpu {
namespace {

class ReferenceBatch final : public WalkerBatch {
public:
    ReferenceBatch(const PlanPart& part, const TimeSample& time_sample)
        : orbits_(part.orbits),
          settings_(part.settings_at(time_sample)), evaluator_{part.plan->tables_at(time_sample)} {}

    void start(u64 first_orbit, u32 count) override {
        walkers_.clear();
        for (u32 i = 0; i < count; ++i) walkers_.push_back(start_walker(settings_, orbits_.stream_of(first_orbit + i)));
    }

    u64 run(u32 steps, ThreadAccumulator* accumulator) override {
        SampleRun samples;
        const auto deposit = [&samples](const Sample& sample) {
            samples.cells[samples.count] = sample.cell;
            samples.codes[samples.count] = join_codes(sample.colour_code, sample.weight_class);
            samples.noises[samples.count++] = sample.noise;
        };
        u64 deposits = 0;
        for (u32 taken = 0; taken < steps; ++taken) {
            samples.count = 0;
            for (Walker<double>& walker : walkers_)
                step(evaluator_, settings_, walker, accumulator != nullptr, deposit);
            if (accumulator != nullptr) accumulator->add(samples);
            deposits += samples.count;
        }
        return deposits;
    }

private:
    Orbits orbits_;
    StepSettings<double> settings_;
    Interpreter<double> evaluator_;
    std::vector<Walker<double>> walkers_;
};

} // namespace

std::unique_ptr<WalkerBatch> make_reference_batch(const PlanPart& part, const TimeSample& time_sample) {
    return std::make_unique<ReferenceBatch>(part, time_sample);
}

} // namespace kiln::cpu
