#include "lab/trial.hpp"

#include <algorithm>
#include <numeric>

namespace kiln::lab {
namespace {

/// Clearing and summing need no more threads than there are Quads.
Shape sweep_shape(const Card& card, u64 quads) {
    if (!card.is_gpu) return {1, 1};
    return {u32(std::clamp<u64>(quads / 256, 1, card.threads() / 256)), 256};
}

Element element_of(Operation operation) {
    switch (operation) {
    case Operation::add_u64: return Element::uint64;
    case Operation::add_float:
    case Operation::add_float4: return Element::float32;
    case Operation::add_double: return Element::float64;
    default: return Element::uint32;
    }
}

} // namespace

Memory Memory::first(std::size_t wanted) const {
    wanted = round_up(wanted, sizeof(Quad));
    if (wanted > bytes) throw make_error("an experiment asked for {} bytes of an allocation of {}", wanted, bytes);
    return {owner, wanted};
}

Trial::Trial(Bench& on, Device& renderers, Result& into, const Effort& effort, std::stop_token stop,
             std::function<void(double)> progress)
    : bench(on), card(on.card()), device(renderers), result(into), effort_(effort), stop_(std::move(stop)),
      progress_(std::move(progress)), tally_(allocate(sizeof(u64) * Tally::counters * Tally::slots)) {
    clear(tally_);
    result.settings = {{"warm_up_runs", 1}, {"least_runs", double(effort.min_runs)}};
}

void Trial::throw_if_stopped() const {
    if (stop_.stop_requested()) throw Cancelled{};
}

void Trial::reach(double share) const {
    if (progress_) progress_(share);
    throw_if_stopped();
}

Memory Trial::allocate(std::size_t bytes) {
    bytes = round_up(bytes, sizeof(Quad));
    return {bench.allocate(bytes), bytes};
}

double Trial::clear(const Memory& memory) {
    const u64 quads = memory.bytes / sizeof(Quad);
    return bench.run({{ClearJob{memory.as<Quad>(), quads}, sweep_shape(card, quads)}});
}

Launch Trial::summing(const Memory& memory, Element element) const {
    const u64 quads = memory.bytes / sizeof(Quad);
    return {SumJob{memory.as<Quad>(), quads, element, tally()}, sweep_shape(card, quads)};
}

u64 Trial::sum(const Memory& memory, Element element) {
    clear(tally_);
    bench.run({summing(memory, element)});
    return take_tally()[0];
}

std::array<u64, Tally::counters> Trial::take_tally() {
    const std::vector<u64> words = read<u64>(tally_);
    clear(tally_);
    std::array<u64, Tally::counters> counts{};
    for (std::size_t i = 0; i < words.size(); ++i) counts[i / Tally::slots] += words[i];
    return counts;
}

Figure Trial::sample(const std::function<double()>& run, int max_runs) const {
    constexpr double quiet = 0.01, patience_seconds = 0.02;
    run();
    std::vector<double> values;
    for (int runs = 1;; ++runs) {
        throw_if_stopped();
        values.push_back(run());
        const Figure figure = summarise(values);
        const bool is_enough = runs >= max_runs || figure.spread < quiet * figure.value;
        if (runs >= effort_.min_runs && (is_enough || figure.value * runs > patience_seconds)) return figure;
    }
}

Figure Trial::repeat(const std::function<double()>& run) const { return sample(run, effort_.min_runs); }
Figure Trial::time(const std::function<double()>& run) const { return sample(run, effort_.max_runs); }

u32 Trial::choose_steps(u64 most, const std::function<double(u32)>& run) const {
    most = std::clamp<u64>(most, 1, 1 << 16);
    // The first launch of a kernel also loads it.
    run(1);
    for (u64 steps = 1;; steps = std::min(steps * 4, most)) {
        const double seconds = run(u32(steps));
        if (steps == most || seconds > effort_.run_seconds / 5)
            return u32(std::clamp(std::ceil(double(steps) * effort_.run_seconds / seconds), 1.0, double(most)));
    }
}

void check_sum(std::string_view variant, u64 held, u64 added) {
    if (held != added) throw make_error("{} should have summed to {}, but holds {}", variant, added, held);
}

Figure scatter_rate(Trial& trial, const Memory& memory, ScatterJob job, const Shape& shape) {
    const Memory used = memory.first(std::size_t(job.bins) * job.spacing);
    const u64 threads = shape.all_threads() / warp_lanes * job.lanes;
    const Element element = element_of(job.operation);
    const bool is_lock = job.operation == Operation::try_lock;
    job.memory = used.as<char>();

    u64 operations = 0;
    const auto run = [&](u32 steps) {
        job.steps = steps;
        trial.clear(used);
        const double seconds = trial.bench.run({{is_lock ? Job(LockJob{job, trial.tally()}) : Job(job), shape}});
        operations = is_lock ? trial.take_tally()[0] : threads * steps;
        return seconds / double(operations);
    };
    // A float stops counting at 2^24.
    const u64 max_in_bin = element == Element::float32 ? 1 << 23 : 1 << 30;
    const u32 steps = trial.choose_steps(max_in_bin * job.bins / threads, [&](u32 tried) {
        const double each = run(tried);
        return each * double(operations);
    });
    const auto nominal = double(threads * steps);
    const Figure seconds = trial.time([&] { return run(steps) * nominal; });

    const u64 added_each = is_lock ? 2 : job.operation == Operation::add_float4 ? 4 : 1;
    check_sum(fmt::format("{} bins {} bytes apart", job.bins, job.spacing), trial.sum(used, element),
              operations * added_each);
    return giga_rate(nominal, seconds);
}

} // namespace kiln::lab
