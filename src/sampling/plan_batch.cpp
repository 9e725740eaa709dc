#include "sampling/plan_batch.hpp"

#include "util/stopwatch.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// A plan's one time sample holds most of its tables a second time.
void add_still(PlanBatch& batch, const std::shared_ptr<const SamplePlan>& plan) {
    batch.plans.push_back(plan);
    batch.bytes += 2 * plan_bytes(*plan);
}

/// Plans the components from `index` on, as far as the batch has room and time for them.
PlanBatch add_components(PlanBatch batch, const std::shared_ptr<const Components>& components, u32 index, Look look,
                         const Grid& grid, const SampleOptions& options) {
    const Stopwatch stopwatch;
    do {
        add_still(batch, std::make_shared<const SamplePlan>((*components)[index++], look, grid, options));
    } while (index < components->size() && batch.bytes < max_batch_bytes && stopwatch.seconds() < max_batch_seconds);
    if (index < components->size())
        batch.next = [=] { return add_components({}, components, index, look, grid, options); };
    return batch;
}

/// The batches with each plan cut down to a range of its own samples.
PlanBatch narrowed(PlanBatch batch, const SampleRange& range) {
    for (auto& plan : batch.plans) {
        const auto part = std::make_shared<SamplePlan>(*plan);
        part->orbits = within(plan->orbits, range);
        plan = part;
    }
    if (batch.next) batch.next = [next = batch.next, range] { return narrowed(next(), range); };
    return batch;
}

PlanBatch turns_from(const PlanBatch& still, u64 first) {
    const SamplePlan& plan = *still.plans.front();
    const u64 shortest = divide_up(u64(plan.format.grid.cells()), u64(plan.component.count));
    const u64 end = round_up(first + std::max(first / 2, shortest), u64(plan.walker_length()) * walkers_per_pair);
    const PlanBatch turn = narrowed(still, {first, end});
    return end >= plan.orbits.samples ? turn : followed_by(turn, [=] { return turns_from(still, end); });
}

} // namespace

PlanBatch followed_by(PlanBatch first, const std::function<PlanBatch()>& rest) {
    if (first.next)
        first.next = [next = first.next, rest] { return followed_by(next(), rest); };
    else
        first.next = rest;
    return first;
}

PlanBatch plan_still(const Flame& flame, Look look, const SampleOptions& options,
                     const std::shared_ptr<const SamplePlan>& first) {
    PlanBatch batch;
    add_still(batch, first);
    if (first->component.count == 1) return batch;
    return add_components(batch, std::make_shared<const Components>(flame, look), 1, look, first->format.grid, options);
}

PlanBatch in_turns(const PlanBatch& still) {
    return still.plans.front()->component.count == 1 ? still : turns_from(still, 0);
}

} // namespace kiln
