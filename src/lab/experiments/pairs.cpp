#include "lab/experiments/experiments.hpp"

#include <algorithm>
#include <bit>

namespace kiln::lab {
namespace {

using Method = PairsJob::Method;
constexpr std::array method_names{"interleaved scalars", "planar arrays",       "native vector",    "64-bit CAS loop",
                                  "fixed, 2 in 64 bits", "fixed, 2 in 32 bits", "Kiln's packed bin"};

const char* name_of(Method method) { return method_names[std::size_t(method)]; }

std::vector<Method> methods_for(const Card& card, u32 components) {
    std::vector methods{Method::interleaved,      Method::planar,  Method::native,
                        Method::compare_and_swap, Method::fixed64, Method::fixed32};
    if (!card.has_vector_atomics()) std::erase(methods, Method::native);
    if (components == 4) methods.push_back(Method::packed);
    return methods;
}

class PairsRunner {
public:
    PairsRunner(Trial& trial, u32 max_bins)
        : trial_(trial), bins_(trial.allocate(max_bins * sizeof(Float4))),
          totals_(trial.allocate(max_bins * sizeof(u64) * PlainBin::channels)) {}

    double run(PairsJob job, const Shape& shape) {
        job.memory = bins_.as<void>();
        job.totals = totals_.as<u64>();
        job.tally = trial_.tally();
        if (job.method == Method::packed) trial_.clear(totals_);
        trial_.clear(bins_);
        return trial_.bench.run({{job, shape}});
    }

    /// Overflow does not spoil this check: the fields of a word carry into each other, but the word's sum is kept.
    void check(const PairsJob& job, const Shape& shape) {
        const u64 added = shape.all_threads() * job.steps * job.components;
        const char* name = name_of(job.method);
        if (job.method == Method::fixed64)
            return check_sum(name, trial_.sum(bins_, Element::uint64), added / 2 * 0x100000001);
        if (job.method == Method::fixed32)
            return check_sum(name, u32(trial_.sum(bins_, Element::uint32)), u32(added / 2 * 0x10001));
        if (job.method == Method::packed)
            return check_sum(name, trial_.sum(bins_, Element::uint16) + trial_.sum(totals_, Element::uint64), added);
        check_sum(name, trial_.sum(bins_, Element::float32), added);
    }

    Figure rate(PairsJob job, const Shape& shape) {
        // A float stops counting at 2^24.
        job.steps = trial_.choose_steps((u64(job.bins) << 23) / shape.all_threads(), [&](u32 steps) {
            job.steps = steps;
            return run(job, shape);
        });
        const Figure seconds = trial_.time([&] { return run(job, shape); });
        check(job, shape);
        return giga_rate(double(shape.all_threads() * job.steps), seconds);
    }

    /// The first component of the first bin.
    double first_value(Method method) {
        const Memory bin = bins_.first(sizeof(Float4));
        if (!PairsJob::is_fixed(method)) return trial_.read<float>(bin)[0];
        u64 steps = method == Method::fixed64 ? trial_.read<u32>(bin)[0] : trial_.read<u16>(bin)[0];
        if (method == Method::packed) steps += trial_.read<u64>(totals_.first(sizeof(u64)))[0];
        return double(steps) / PairsJob::scale_of(method);
    }

private:
    Trial& trial_;
    Memory bins_, totals_;
};

/// On one address a CAS loop's work grows with the square of the threads, so a full card would take minutes.
constexpr Shape same_address_shape{4, 256};
enum SpeedColumn : std::size_t { coalesced, strided, at_random };

const Table& measure_speeds(Trial& trial, PairsRunner& runner, u32 components, u32 bins) {
    Table& table = trial.table({fmt::format("speed-float{}", components),
                                fmt::format("Adding a float{} to {} bins", components, number_text(bins)),
                                "method",
                                Chart::bars,
                                {{"coalesced", "G vectors/s"},
                                 {"strided", "G vectors/s"},
                                 {"random", "G vectors/s"},
                                 {"same address", "M vectors/s"}}});
    for (const Method method : methods_for(trial.card, components)) {
        std::vector<Figure> rates;
        for (const Pattern pattern : {Pattern::coalesced, Pattern::strided, Pattern::random})
            rates.push_back(runner.rate({method, components, pattern, bins}, trial.full_launch()));
        rates.push_back(scaled(runner.rate({method, components, Pattern::by_thread, 1}, same_address_shape), 1000));
        table.rows.push_back({name_of(method), rates});
    }
    return table;
}

/// Returns the clause of the finding.
std::string measure_errors(Trial& trial, PairsRunner& runner) {
    constexpr Shape shape{1, 64};
    constexpr std::array methods{Method::interleaved, Method::fixed64, Method::fixed32, Method::packed};
    Table& table = trial.table({"error",
                                "Error in the sum of random fractions added to one bin",
                                "adds",
                                Chart::log_log_lines,
                                {{"float", "relative error"}}});
    for (std::size_t i = 1; i < methods.size(); ++i) table.columns.push_back({name_of(methods[i]), "relative error"});

    for (u32 steps = 1; steps <= 1 << 16; steps *= 4) {
        double exact = 0;
        for (u32 id = 0; id < shape.threads; ++id) {
            Random<float> random = Thread{0, id, id, shape.threads}.random();
            for (u32 step = 0; step < steps; ++step) exact += random.uniform();
        }
        std::vector<Figure> errors;
        for (const Method method : methods) {
            const u32 components = method == Method::packed ? 4 : 2;
            runner.run({method, components, Pattern::by_thread, 1, steps, true}, shape);
            errors.push_back({std::abs(runner.first_value(method) - exact) / exact});
        }
        table.add(steps * shape.threads, errors);
    }
    trial.result.notes.emplace_back(
        "Half of a fixed-point field's bits are its fraction, so 32-bit fields hold sums below 65,536 and 16-bit "
        "fields "
        "below 256. Kiln's bin has four 16-bit fields and credits their carries to wide totals. The float methods all "
        "make the same additions, so one stands for them in the errors.");

    const auto overflow = [&](std::size_t column) -> std::string {
        const auto row = std::ranges::find_if(table.rows, [&](const Row& r) { return r.figures[column].value > 0.1; });
        return row == table.rows.end() ? "never" : fmt::format("by {} adds", row->label);
    };
    return fmt::format("16-bit fields overflow {} and 32-bit fields {}", overflow(2), overflow(1));
}

/// Returns the clause of the finding.
std::string compare_returned(Trial& trial, PairsRunner& runner) {
    const Shape shape{std::min(trial.full_launch().blocks, 128U), 256};
    const u32 bins = u32(shape.all_threads()) / 32, steps = 256;
    const auto adds = double(shape.all_threads() * steps);
    Table& table =
        trial.table({"returned",
                     fmt::format("Of {} adds, those that returned components from different adds", number_text(adds)),
                     "method",
                     Chart::none,
                     {{"float2", ""}, {"float4", ""}}});
    std::string clause = "the card has no native vector add";
    for (const Method method : methods_for(trial.card, 2)) {
        std::vector<Figure> mixed;
        for (const u32 components : {2U, 4U}) {
            const PairsJob job{method, components, Pattern::random, bins, steps, false, true};
            runner.run(job, shape);
            mixed.push_back({double(trial.take_tally()[0])});
            runner.check(job, shape);
        }
        table.rows.push_back({name_of(method), mixed});
        if (method == Method::native)
            clause = fmt::format("{} of {} native vector adds returned mixed components",
                                 number_text(mixed[0].value + mixed[1].value), number_text(2 * adds));
    }
    return clause;
}

} // namespace

void run_pairs(Trial& trial) {
    // A third of L2 at most, so that this measures the atomics and not the cache.
    const u32 bins = std::bit_floor(u32(trial.card.l2_bytes / 3 / sizeof(Float4)));
    trial.result.settings.insert(trial.result.settings.end(),
                                 {{"threads", double(trial.card.threads())},
                                  {"same_address_threads", double(same_address_shape.all_threads())}});
    if (!trial.card.has_vector_atomics())
        trial.result.notes.emplace_back("Native vector atomics need sm_90, so they were left out.");
    PairsRunner runner(trial, bins);
    measure_speeds(trial, runner, 2, bins);
    trial.reach(0.35);
    const Table& speeds = measure_speeds(trial, runner, 4, bins);
    trial.reach(0.7);
    const std::string overflow = measure_errors(trial, runner);
    trial.reach(0.9);
    const std::string returned = compare_returned(trial, runner);

    const Row& best =
        *std::ranges::max_element(speeds.rows, {}, [](const Row& row) { return row.figures[at_random].value; });
    const double fastest = best.figures[at_random].value;
    trial.result.finding = fmt::format(
        "The fastest float4 add at random is {} ({} G/s, {} times interleaved scalars), and coalescing makes it {} "
        "times as fast; {}; {}.",
        best.label, number_text(fastest), number_text(fastest / speeds.at(0, at_random)),
        number_text(best.figures[coalesced].value / fastest), overflow, returned);
}

} // namespace kiln::lab
