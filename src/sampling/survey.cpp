#include "sampling/survey.hpp"

#include "sampling/interpreter.hpp"

#include <algorithm>
#include <functional>

namespace kiln {
namespace {

/// Appends the cells that some orbits hit to `cells`, and returns the number of bad points.
u32 walk(const SamplePlan& plan, const auto& settings_at, u32 orbits, u32 warm_up, u32 steps, std::vector<u32>& cells) {
    u32 bad_points = 0;
    for (u32 orbit = 0; orbit < orbits; ++orbit) {
        const TimeSample& time_sample = plan.time_samples[(2 * orbit + 1) * plan.time_samples.size() / (2 * orbits)];
        const EvaluatorTables<double> tables = plan.tables_at(time_sample);
        StepSettings<double> settings = settings_at(time_sample);
        settings.load_rounds = 0;
        Walker<double> walker = start_walker(settings, plan.orbits.stream_of(orbit));
        for (u32 i = 0; i < warm_up + steps; ++i) {
            StepCounter counter;
            do {
                try_step(Interpreter<double>{tables}, settings, walker, counter, [&](const Sample& sample) {
                    if (i >= warm_up) cells.push_back(sample.cell);
                });
            } while (counter.step == 0);
            bad_points += counter.bad_run;
        }
    }
    return bad_points;
}

} // namespace

double bad_point_rate(const SamplePlan& plan) {
    constexpr u32 orbits = 8, steps = 2000;
    std::vector<u32> cells;
    return walk(plan, std::mem_fn(&TimeSample::settings), orbits, 0, steps, cells) / double(orbits * steps);
}

Survey survey(const PlanPart& part) {
    const SamplePlan& plan = *part.plan;
    constexpr u32 orbits = 8, max_steps = 160, max_warm_up = 64, min_hits = 4;
    const u32 warm_up = std::min(plan.walker_warm_up(), max_warm_up), steps = std::min(plan.walker_length(), max_steps);

    std::vector<u32> cells;
    walk(plan, std::bind_front(&PlanPart::settings_at, &part), orbits, warm_up, steps, cells);

    const double iterations = orbits * steps;
    Survey found{double(cells.size()) / iterations};
    std::ranges::sort(cells);
    for (auto run = cells.begin(); run != cells.end();) {
        const auto next = std::find_if(run, cells.end(), [&](u32 cell) { return cell != *run; });
        if (next - run >= min_hits) found.hot_cells.push_back({*run, double(next - run) / iterations});
        run = next;
    }
    std::ranges::sort(found.hot_cells, std::greater{}, &Survey::HotCell::share);
    return found;
}

} // namespace kiln
