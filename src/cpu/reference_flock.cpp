#include "cpu/flock.hpp"
#include "engine/interpreter.hpp"

namespace kiln::cpu {
namespace {

class ReferenceFlock final : public Flock {
public:
    explicit ReferenceFlock(const SamplePlan& plan) : plan_(plan), tables_(plan.program(plan.xforms.values.data())) {}

    void start(u64 first_orbit, u32 count) override {
        walkers_.clear();
        for (u32 i = 0; i < count; ++i)
            walkers_.push_back(start_walker(plan_.settings, plan_.orbits.stream_of(first_orbit + i)));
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
            for (Walker<double>& walker : walkers_)
                step(Interpreter<double>{tables_}, plan_.settings, walker, outlet != nullptr, deposit);
            if (outlet != nullptr) outlet->add(samples);
            deposits += samples.count;
        }
        return deposits;
    }

private:
    const SamplePlan& plan_;
    ProgramTables<double> tables_;
    std::vector<Walker<double>> walkers_;
};

} // namespace

FlockMaker reference_flocks(const SamplePlan& plan) {
    return [&plan] { return std::make_unique<ReferenceFlock>(plan); };
}

} // namespace kiln::cpu
