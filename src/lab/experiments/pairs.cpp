#include "lab/experiments/experiments.hpp"

#include <algorithm>
#include <bit>

namespace kiln::lab {
namespace {

using Method = PairsKernel::Method;
constexpr std::array method_names{"interleaved scalars", "planar arrays",       "native vector",    "64-bit CAS loop",
                                  "fixed, 2 in 64 bits", "fixed, 2 in 32 bits", "Kiln's packed bin"};

const char* name_of(Method method) { return method_names[std::size_t(method)]; }

std::vector<Method> methods_for(const Hardware& hardware, u32 components) {
    std::vector methods{Method::interleaved,      Method::planar,  Method::native,
                        Method::compare_and_swap, Method::fixed64, Method::fixed32};
    if (!hardware.has_vector_atomics()) std::erase(methods, Method::native);
    if (components == 4) methods.push_back(Method::packed);
    return methods;
}

class PairsTimer {
public:
    PairsTimer(Context& context, u32 max_bins)
        : context_(context), bins_(context.allocate(max_bins * sizeof(Float4))),
          totals_(context.allocate(max_bins * sizeof(u64) * PlainBin::channels)) {}

    double run(PairsKernel kernel, const LaunchConfig& config) {
        kernel.memory = bins_.as<void>();
        kernel.totals = totals_.as<u64>();
        kernel.counters = context_.counters();
        if (kernel.method == Method::packed) context_.clear(totals_);
        context_.clear(bins_);
        return context_.runner.run({{kernel, config}});
    }

    /// Checks that the bins hold what was added. Fields that overflow carry into each other, so whole words are summed.
    void check(const PairsKernel& kernel, const LaunchConfig& config) {
        const u64 added = config.all_threads() * kernel.steps * kernel.components;
        const char* name = name_of(kernel.method);
        if (kernel.method == Method::fixed64)
            return check_sum(name, context_.sum(bins_, Element::uint64), added / 2 * 0x100000001);
        if (kernel.method == Method::fixed32)
            return check_sum(name, u32(context_.sum(bins_, Element::uint32)), u32(added / 2 * 0x10001));
        if (kernel.method == Method::packed)
            return check_sum(name, context_.sum(bins_, Element::uint16) + context_.sum(totals_, Element::uint64),
                             added);
        check_sum(name, context_.sum(bins_, Element::float32), added);
    }

    Figure rate(PairsKernel kernel, const LaunchConfig& config) {
        // A float stops counting at 2^24.
        kernel.steps = context_.choose_steps((u64(kernel.bins) << 23) / config.all_threads(), [&](u32 steps) {
            kernel.steps = steps;
            return run(kernel, config);
        });
        const Figure seconds = context_.time([&] { return run(kernel, config); });
        check(kernel, config);
        return giga_rate(double(config.all_threads() * kernel.steps), seconds);
    }

    /// Reads the first component of the first bin.
    double first_value(Method method) {
        const Memory bin = bins_.first(sizeof(Float4));
        if (!PairsKernel::is_fixed(method)) return context_.read<float>(bin)[0];
        u64 steps = method == Method::fixed64 ? context_.read<u32>(bin)[0] : context_.read<u16>(bin)[0];
        if (method == Method::packed) steps += context_.read<u64>(totals_.first(sizeof(u64)))[0];
        return double(steps) / PairsKernel::scale_of(method);
    }

private:
    Context& context_;
    Memory bins_, totals_;
};

/// On one address a CAS loop's work grows with the square of the threads, so a full card would take minutes.
constexpr LaunchConfig same_address_config{4, 256};
enum SpeedColumn : std::size_t { coalesced, strided, at_random };

const Table& measure_speeds(Context& context, PairsTimer& timer, u32 components, u32 bins) {
    Table& table = context.table({fmt::format("speed-float{}", components),
                                  fmt::format("Adding a float{} to {} bins", components, number_text(bins)),
                                  "method",
                                  Chart::bars,
                                  {{"coalesced", "G vectors/s"},
                                   {"strided", "G vectors/s"},
                                   {"random", "G vectors/s"},
                                   {"same address", "M vectors/s"}}});
    for (const Method method : methods_for(context.hardware, components)) {
        std::vector<Figure> rates;
        for (const Pattern pattern : {Pattern::coalesced, Pattern::strided, Pattern::random})
            rates.push_back(timer.rate({method, components, pattern, bins}, context.full_launch()));
        rates.push_back(scaled(timer.rate({method, components, Pattern::by_thread, 1}, same_address_config), 1000));
        table.rows.push_back({name_of(method), rates});
    }
    return table;
}

/// Measures each method's rounding error, and returns a clause of the finding.
std::string measure_errors(Context& context, PairsTimer& timer) {
    constexpr LaunchConfig config{1, 64};
    constexpr std::array methods{Method::interleaved, Method::fixed64, Method::fixed32, Method::packed};
    Table& table = context.table({"error",
                                  "Error in the sum of random fractions added to one bin",
                                  "adds",
                                  Chart::log_log_lines,
                                  {{"float", "relative error"}}});
    for (std::size_t i = 1; i < methods.size(); ++i) table.columns.push_back({name_of(methods[i]), "relative error"});

    for (u32 steps = 1; steps <= 1 << 16; steps *= 4) {
        double exact = 0;
        for (u32 id = 0; id < config.threads; ++id) {
            Random<float> random = Thread{0, id, id, config.threads}.random();
            for (u32 step = 0; step < steps; ++step) exact += random.uniform();
        }
        std::vector<Figure> errors;
        for (const Method method : methods) {
            const u32 components = method == Method::packed ? 4 : 2;
            timer.run({method, components, Pattern::by_thread, 1, steps, true}, config);
            errors.push_back({std::abs(timer.first_value(method) - exact) / exact});
        }
        table.add(steps * config.threads, errors);
    }
    context.result.notes.emplace_back(
        "Half of a fixed-point field's bits are its fraction, so 32-bit fields hold sums below 65,536 and 16-bit "
        "fields below 256. Kiln's bin has four 16-bit fields and credits their carries to wide totals. The float "
        "methods all make the same additions, so one stands for them in the errors.");

    const auto overflow = [&](std::size_t column) -> std::string {
        const auto row = std::ranges::find_if(table.rows, [&](const Row& r) { return r.figures[column].value > 0.1; });
        return row == table.rows.end() ? "never" : fmt::format("by {} adds", row->label);
    };
    return fmt::format("16-bit fields overflow {} and 32-bit fields {}", overflow(2), overflow(1));
}

/// Counts the adds that return components from different adds, and returns a clause of the finding.
std::string compare_returned(Context& context, PairsTimer& timer) {
    const LaunchConfig config{std::min(context.full_launch().blocks, 128U), 256};
    const u32 bins = u32(config.all_threads()) / 32, steps = 256;
    const auto adds = double(config.all_threads() * steps);
    Table& table =
        context.table({"returned",
                       fmt::format("Of {} adds, those that returned components from different adds", number_text(adds)),
                       "method",
                       Chart::none,
                       {{"float2", ""}, {"float4", ""}}});
    std::string clause = "the card has no native vector add";
    for (const Method method : methods_for(context.hardware, 2)) {
        std::vector<Figure> mixed;
        for (const u32 components : {2U, 4U}) {
            const PairsKernel kernel{method, components, Pattern::random, bins, steps, false, true};
            timer.run(kernel, config);
            mixed.push_back({double(context.take_counts()[0])});
            timer.check(kernel, config);
        }
        table.rows.push_back({name_of(method), mixed});
        if (method == Method::native)
            clause = fmt::format("{} of {} native vector adds returned mixed components",
                                 number_text(mixed[0].value + mixed[1].value), number_text(2 * adds));
    }
    return clause;
}

} // namespace

void run_pairs(Context& context) {
    // The bins take a third of L2 at most, so that this measures the atomics and not the cache.
    const u32 bins = std::bit_floor(u32(context.hardware.l2_bytes / 3 / sizeof(Float4)));
    context.result.settings.insert(context.result.settings.end(),
                                   {{"threads", double(context.hardware.threads())},
                                    {"same_address_threads", double(same_address_config.all_threads())}});
    if (!context.hardware.has_vector_atomics())
        context.result.notes.emplace_back("Native vector atomics need sm_90, so they were left out.");
    PairsTimer timer(context, bins);
    measure_speeds(context, timer, 2, bins);
    context.report_progress(0.35);
    const Table& speeds = measure_speeds(context, timer, 4, bins);
    context.report_progress(0.7);
    const std::string overflow = measure_errors(context, timer);
    context.report_progress(0.9);
    const std::string returned = compare_returned(context, timer);

    const Row& best =
        *std::ranges::max_element(speeds.rows, {}, [](const Row& row) { return row.figures[at_random].value; });
    const double fastest = best.figures[at_random].value;
    context.result.finding = fmt::format(
        "The fastest float4 add at random is {} ({} G/s, {} times interleaved scalars), and coalescing makes it {} "
        "times as fast; {}; {}.",
        best.label, number_text(fastest), number_text(fastest / speeds.at(0, at_random)),
        number_text(best.figures[coalesced].value / fastest), overflow, returned);
}

} // namespace kiln::lab
