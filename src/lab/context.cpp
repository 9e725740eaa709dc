#include "lab/context.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

/// Clearing and summing need no more threads than there are Quads.
LaunchConfig sweep_config(const Hardware& hardware, u64 quads) {
    if (!hardware.is_gpu) return {1, 1};
    return {u32(std::clamp<u64>(quads / 256, 1, hardware.threads() / 256)), 256};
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

Context::Context(KernelRunner& on_runner, Device& on_device, Result& into, const RunLimits& limits,
                 std::stop_token stop, std::function<void(double)> progress)
    : runner(on_runner), hardware(on_runner.hardware), device(on_device), result(into), limits_(limits),
      stop_(std::move(stop)), progress_(std::move(progress)),
      counters_(allocate(sizeof(u64) * StripedCounters::count * StripedCounters::slots)) {
    clear(counters_);
    result.settings = {{"warm_up_runs", 1}, {"least_runs", double(limits.min_runs)}};
}

void Context::throw_if_stopped() const {
    if (stop_.stop_requested()) throw Cancelled{};
}

void Context::report_progress(double fraction) const {
    if (progress_) progress_(fraction);
    throw_if_stopped();
}

Memory Context::allocate(std::size_t bytes) {
    bytes = round_up(bytes, sizeof(Quad));
    return {device.allocate(bytes, "an experiment's memory"), bytes};
}

void Context::clear(const Memory& memory) {
    const u64 quads = memory.bytes / sizeof(Quad);
    runner.run({{ClearKernel{memory.as<Quad>(), quads}, sweep_config(hardware, quads)}});
}

Launch Context::summing(const Memory& memory, Element element) const {
    const u64 quads = memory.bytes / sizeof(Quad);
    return {SumKernel{memory.as<Quad>(), quads, element, counters()}, sweep_config(hardware, quads)};
}

u64 Context::sum(const Memory& memory, Element element) {
    clear(counters_);
    runner.run({summing(memory, element)});
    return take_counts()[0];
}

std::array<u64, StripedCounters::count> Context::take_counts() {
    const std::vector<u64> words = read<u64>(counters_);
    clear(counters_);
    std::array<u64, StripedCounters::count> counts{};
    for (std::size_t i = 0; i < words.size(); ++i) counts[i / StripedCounters::slots] += words[i];
    return counts;
}

Figure Context::sample(const std::function<double()>& run, int max_runs) const {
    constexpr double max_spread = 0.01, max_seconds = 0.02;
    run();
    std::vector<double> values;
    for (int runs = 1;; ++runs) {
        throw_if_stopped();
        values.push_back(run());
        const Figure figure = summarise(values);
        const bool is_enough = runs >= max_runs || figure.spread < max_spread * figure.value;
        if (runs >= limits_.min_runs && (is_enough || figure.value * runs > max_seconds)) return figure;
    }
}

Figure Context::repeat(const std::function<double()>& run) const { return sample(run, limits_.min_runs); }
Figure Context::time(const std::function<double()>& run) const { return sample(run, limits_.max_runs); }

u32 Context::choose_steps(u64 max, const std::function<double(u32)>& run) const {
    max = std::clamp<u64>(max, 1, 1 << 16);
    // The first launch of a kernel also loads it.
    run(1);
    for (u64 steps = 1;; steps = std::min(steps * 4, max)) {
        const double seconds = run(u32(steps));
        if (steps == max || seconds > limits_.run_seconds / 5)
            return u32(std::clamp(std::ceil(double(steps) * limits_.run_seconds / seconds), 1.0, double(max)));
    }
}

void check_sum(std::string_view variant, u64 held, u64 added) {
    if (held != added) throw make_error("{} should have summed to {}, but holds {}", variant, added, held);
}

Figure scatter_rate(Context& context, const Memory& memory, ScatterKernel kernel, const LaunchConfig& config) {
    const Memory used = memory.first(std::size_t(kernel.bins) * kernel.spacing);
    const u64 threads = config.all_threads() / warp_lanes * kernel.lanes;
    const Element element = element_of(kernel.operation);
    const bool is_lock = kernel.operation == Operation::try_lock;
    kernel.memory = used.as<char>();

    u64 operations = 0;
    const auto run = [&](u32 steps) {
        kernel.steps = steps;
        context.clear(used);
        const double seconds =
            context.runner.run({{is_lock ? Kernel(LockKernel{kernel, context.counters()}) : Kernel(kernel), config}});
        operations = is_lock ? context.take_counts()[0] : threads * steps;
        return seconds / double(operations);
    };
    // A float stops counting at 2^24.
    const u64 max_in_bin = element == Element::float32 ? 1 << 23 : 1 << 30;
    const u32 steps = context.choose_steps(max_in_bin * kernel.bins / threads, [&](u32 tried) {
        const double each = run(tried);
        return each * double(operations);
    });
    const auto nominal = double(threads * steps);
    const Figure seconds = context.time([&] { return run(steps) * nominal; });

    const u64 added_each = is_lock ? 2 : kernel.operation == Operation::add_float4 ? 4 : 1;
    check_sum(fmt::format("{} bins {} bytes apart", kernel.bins, kernel.spacing), context.sum(used, element),
              operations * added_each);
    return giga_rate(nominal, seconds);
}

} // namespace kiln::lab
