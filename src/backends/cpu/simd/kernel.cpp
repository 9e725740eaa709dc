// step() of sampling/kernel for a whole WalkerBatch: every walker chooses, those that chose alike move together, the
// bad ones try again, all are plotted, and pairs swap.

#include "backends/cpu/simd/chooser.hpp"
#include "backends/cpu/simd/plotter.hpp"
#include "sampling/plan.hpp"

namespace kiln::cpu::KILN_SIMD_SET {
namespace {

class Stepper {
public:
    Stepper(const LaneTables& tables, BatchState& state, bool with_noise)
        : settings_(convert_settings<Real>(*tables.settings, [](double value) { return Real(value); })),
          tables_(tables), state_(state), walkers_(tables, state), chooser_(tables, state), runner_(tables, walkers_),
          plotter_(tables, settings_, walkers_, runner_, with_noise) {}

    void start() {
        for (InOrder vector{0}; vector.first < state_.count; vector.first += lanes) {
            Random<Real> random = walkers_.random_of(vector);
            for (u32 walker = 0; walker < (tables_.is_paired ? walkers_per_pair : 1); ++walker) {
                // The first walker of a pair rests first.
                walkers_.swap_if(Real(0) == Real(0), vector);
                walkers_.store(vector, starting_point(random, settings_.start_range, settings_.test_period),
                               walkers_.features);
                // The row after this xform is row 0.
                vector.store(state_.active.xform, Bits(~0U));
            }
            walkers_.store(vector, random);
            vector.store(state_.rows, Bits(0U));
        }
    }

    void step(SampleRun& samples) {
        chooser_.choose_all();
        move_listed();
        if (walkers_.features.tests_periodically)
            test_points();
        else
            retry_bad();
        plotter_.plot_all(samples);
        if (tables_.is_paired) swap_pairs();
        ++state_.step;
    }

private:
    void retry_bad() {
        for (int attempt = 1; bad_count_ != 0; ++attempt) {
            restart_bad();
            for (u32 i = 0; attempt < attempts_per_step && i < bad_count_; ++i) chooser_.choose_again(bad_[i]);
            bad_count_ = 0;
            move_listed();
        }
    }

    /// passes_test() for every walker. Those whose test is due take it one by one.
    void test_points() {
        for (InOrder vector{0}; vector.first < state_.count; vector.first += lanes) {
            const Real clock = from_bits(vector.load(state_.active.clock));
            const Mask is_due = clock >= Real(-1);
            vector.store(state_.active.clock, bits_of(select(is_due, clock, clock + Real(1))));
            note_bad(vector, lanes_in(is_due) & occupied_lanes(state_.count - vector.first));
        }
        while (bad_count_ != 0) {
            const u32 tested = bad_count_;
            bad_count_ = 0;
            for (u32 i = 0; i < tested; ++i) {
                if (test_walker(bad_[i])) continue;
                chooser_.choose_again(bad_[i]);
                bad_[bad_count_++] = bad_[i];
            }
            move_listed();
        }
    }

    bool test_walker(u16 walker) {
        const StepFeatures& features = walkers_.features;
        const StepSettings<double>& settings = *tables_.settings;
        Point<float> point = walkers_.point_of_one(walker);
        Random<float> random{{state_.states.of[walker], state_.increments.of[walker]}, settings.box_muller};
        const bool passes = passes_test(features, float(settings.test_period), float(settings.start_range), point,
                                        state_.active.xform.of[walker], state_.rows.of[walker], random);
        walkers_.store_one(walker, point);
        state_.states.of[walker] = random.stream.state;
        return passes;
    }

    KILN_HD void note_bad(auto vector, u32 chosen_lanes) {
        for (; chosen_lanes != 0; chosen_lanes &= chosen_lanes - 1)
            bad_[bad_count_++] = u16(vector.walker(__builtin_ctz(chosen_lanes)));
    }

    void restart_bad() {
        pad(bad_ + bad_count_);
        for (Listed vector{bad_}; vector.indices < bad_ + bad_count_; vector.indices += lanes) {
            Random<Real> random = walkers_.random_of(vector);
            Point<Real> point = walkers_.point_of(vector, walkers_.features);
            point.position = random.start(settings_.start_range);
            point.z = Real(0);
            walkers_.store(vector, point, walkers_.features);
            walkers_.store(vector, random);
        }
    }

    /// Moves the walkers of every list, empties the lists, and notes who went bad.
    void move_listed() {
        for (u32 xform = 0; xform < tables_.evaluator.xform_count; ++xform) {
            u16 *const singles = list_of(state_.singles, xform), *const vectors = list_of(state_.vectors, xform);
            if (u16* const end = state_.singles.ends[xform]; end != singles) {
                state_.singles.ends[xform] = singles;
                pad(end);
                for (const u16* first = singles; first < end; first += block_walkers)
                    move(xform, at_most(u32(end - first), block_walkers),
                         [first](u32 number) KILN_INLINED { return Listed{first + number * lanes}; });
            }
            if (u16* const end = state_.vectors.ends[xform]; end != vectors) {
                state_.vectors.ends[xform] = vectors;
                for (const u16* first = vectors; first < end; first += block_vectors)
                    move(xform, at_most(u32(end - first), block_vectors) * lanes,
                         [first](u32 number) KILN_INLINED { return InOrder{first[number]}; });
            }
        }
    }

    /// Moves a block of `count` walkers, whose vectors are vector(0), vector(1) and so on.
    KILN_HD void move(u32 xform, u32 count, const auto vector) {
        if (walkers_.features.has_extended_xforms)
            move<false>(xform, count, vector);
        else
            move<true>(xform, count, vector);
    }

    template <bool is_basic> [[gnu::noinline]] void move(u32 xform, u32 count, const auto vector) {
        const Walkers walkers = walkers_;
        const StepFeatures moved = walkers.moved_by_xforms<is_basic>();
        const u32 vectors = divide_up(count, lanes);
        const bool draws = runner_.may_draw(xform);
        for (u32 number = 0; draws && number < vectors; ++number)
            runner_.random(number) = walkers.random_of(vector(number));
        const Real limit = settings_.bad_limit;
        const auto take = [&](u32 number) KILN_INLINED { return walkers.point_of(vector(number), moved); };
        runner_.run<is_basic>(xform, vectors, vector, take, [&](u32 number, const Point<Real>& point) KILN_INLINED {
            walkers.store(vector(number), point, moved);
            const u32 good = lanes_in(is_good(point.position, limit));
            if (good != all_lanes && !walkers.features.tests_periodically)
                note_bad(vector(number), ~good & occupied_lanes(count - number * lanes));
        });
        for (u32 number = 0; tables_.evaluator.features.memory_size != 0 && number < vectors; ++number)
            runner_.remember(xform, number, vector(number), Real(0) == Real(0));
        for (u32 number = 0; draws && number < vectors; ++number) walkers.store(vector(number), runner_.random(number));
    }

    void swap_pairs() {
        const Walkers walkers = walkers_;
        const SwapRule rule = SwapRule::make(settings_.swap_rows, state_.step < tables_.warm_up);
        const bool has_xaos = walkers.features.has_xaos;
        const u32 count = state_.count;
        for (InOrder vector{0}; vector.first < count; vector.first += lanes) {
            const auto row_of = [&](const PointWords& words)
                                    KILN_INLINED { return (vector.load(words.xform) + Bits(1U)) & Bits(31U); };
            const Bits vote = rule.vote(has_xaos, row_of(walkers.state.active), row_of(walkers.state.resting),
                                        vector.load(walkers.state.states));
            walkers.swap_if(Lanes<Real>::top_bit(vote | Bits(~rule.threshold)), vector);
        }
    }

    const StepSettings<Real> settings_;
    const LaneTables& tables_;
    BatchState& state_;
    const Walkers walkers_;
    Chooser chooser_;
    XformRunner runner_;
    Plotter plotter_;
    u32 bad_count_ = 0;
    u16 bad_[batch_stride];
};

void start(const LaneTables& tables, BatchState& walkers) { Stepper(tables, walkers, false).start(); }

u64 run(const LaneTables& tables, BatchState& walkers, u32 steps, ThreadAccumulator* accumulator) {
    Stepper stepper(tables, walkers, accumulator != nullptr && accumulator->needs_noise);
    SampleRun samples;
    u64 deposits = 0;
    for (u32 taken = 0; taken < steps; ++taken) {
        stepper.step(samples);
        if (accumulator == nullptr) continue;
        accumulator->add(samples);
        deposits += samples.count;
    }
    return deposits;
}

} // namespace

const Kernel kernel{lanes, start, run};

} // namespace kiln::cpu::KILN_SIMD_SET
