#include "backends/cpu/walker_batch.hpp"
#include "sampling/interpreter.hpp"

namespace kiln::cpu {
namespace {

class ReferenceFlock final : public Flock {
public:
    ReferenceFlock(const SamplePlan& plan, const TimeSample& time_sample)
        : orbits_(plan.orbits), settings_(time_sample.settings), program_{plan.program_at(time_sample)} {}

    void start(u64 first_orbit, u32 count) override {
        walkers_.clear();
        for (u32 i = 0; i < count; ++i) walkers_.push_back(start_walker(settings_, orbits_.stream_of(first_orbit + i)));
    }

    u64 run(u32 steps, Outlet* outlet) override {
        SampleRun samples;
        const auto deposit = [&samples](const Sample& sample) {
            samples.cells[samples.count] = sample.cell;
            samples.shades[samples.count] = shade_of(sample.colour_code, sample.weight_class);
            samples.noises[samples.count++] = sample.noise;
        };
        u64 deposits = 0;
        for (u32 taken = 0; taken < steps; ++taken) {
            samples.count = 0;
            for (Walker<double>& walker : walkers_) step(program_, settings_, walker, outlet != nullptr, deposit);
            if (outlet != nullptr) outlet->add(samples);
            deposits += samples.count;
        }
        return deposits;
    }

private:
    const Orbits& orbits_;
    const StepSettings<double>& settings_;
    Interpreter<double> program_;
    std::vector<Walker<double>> walkers_;
};

} // namespace

FlockMaker reference_flocks(const SamplePlan& plan) {
    return [&plan](const TimeSample& time_sample) { return std::make_unique<ReferenceFlock>(plan, time_sample); };
}

} // namespace kiln::cpu
