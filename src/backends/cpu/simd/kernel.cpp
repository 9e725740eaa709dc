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
                walkers_.store(vector, starting_point(random, settings_.start_range));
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
        for (int attempt = 1; bad_count_ != 0; ++attempt) {
            restart_bad();
            for (u32 i = 0; attempt < attempts_per_step && i < bad_count_; ++i) chooser_.choose_again(bad_[i]);
            bad_count_ = 0;
            move_listed();
        }
        plotter_.plot_all(samples);
        if (tables_.is_paired) swap_pairs();
        ++state_.step;
    }

private:
    void restart_bad() {
        pad(bad_ + bad_count_);
        for (Listed vector{bad_}; vector.indices < bad_ + bad_count_; vector.indices += lanes) {
            Random<Real> random = walkers_.random_of(vector);
            const Point<Real> point = walkers_.point_of(vector);
            walkers_.store(vector,
                           Point<Real>{random.start(settings_.start_range), Real(0), point.colour, point.hidden});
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
    [[gnu::noinline]] void move(u32 xform, u32 count, const auto vector) {
        const Walkers walkers = walkers_;
        const u32 vectors = divide_up(count, lanes);
        const bool draws = runner_.may_draw(xform);
        for (u32 number = 0; draws && number < vectors; ++number)
            runner_.random(number) = walkers.random_of(vector(number));
        const Real limit = settings_.bad_limit;
        runner_.run(xform, vectors, vector, [&](u32 number, const Point<Real>& point) KILN_INLINED {
            walkers.store(vector(number), point);
            if (const u32 good = lanes_in(is_good(point.position, limit)); good != all_lanes)
                for (u32 bad = ~good & occupied_lanes(count - number * lanes); bad != 0; bad &= bad - 1)
                    bad_[bad_count_++] = vector(number).walker(__builtin_ctz(bad));
        });
        for (u32 number = 0; tables_.memory_size != 0 && number < vectors; ++number)
            runner_.remember(xform, number, vector(number), Real(0) == Real(0));
        for (u32 number = 0; draws && number < vectors; ++number) walkers.store(vector(number), runner_.random(number));
    }

    /// SwapRule over lanes.
    void swap_pairs() {
        const Walkers walkers = walkers_;
        const SwapRule rule = SwapRule::make(settings_.swap_rows, state_.step < tables_.warm_up);
        const bool has_xaos = tables_.evaluator.has_xaos;
        const u32 count = state_.count;
        for (InOrder vector{0}; vector.first < count; vector.first += lanes) {
            const auto is_at_swap_row = [&](const PointWords& words) KILN_INLINED {
                const Bits row = (vector.load(words.xform) + Bits(1U)) & Bits(31U);
                return to_real(Bits(rule.rows) >> row & Bits(1U)) != Real(0);
            };
            Mask swaps = Lanes<Real>::top_bit(vector.load(walkers.state.states) | Bits(~rule.min_state & 1U << 31));
            if (has_xaos)
                swaps = is_at_swap_row(walkers.state.active) && (swaps || !is_at_swap_row(walkers.state.resting));
            walkers.swap_if(swaps, vector);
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
