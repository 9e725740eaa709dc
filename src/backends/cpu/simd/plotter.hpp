#pragma once
// The end of a step over lanes: the final xform, the camera and the samples.

#include "backends/cpu/simd/xform_runner.hpp"
#include "variations/kernel/functions.hpp"

namespace kiln::cpu::KILN_SIMD_SET {

class Plotter {
public:
    Plotter(const LaneTables& tables, const StepSettings<Real>& settings, const Walkers& walkers, XformRunner& runner,
            bool with_noise)
        : settings_(settings), scalars_(*tables.settings), tables_(tables.evaluator), walkers_(walkers),
          runner_(runner), with_noise_(with_noise) {}

    void plot_all(SampleRun& samples) {
        samples.count = 0;
        if (tables_.has_final)
            plot_through_final(samples);
        else if (tables_.has_depth_camera || settings_.extras != 0 || walkers_.hides)
            plot_in_full(samples);
        else
            plot_plainly(samples);
    }

private:
    static KILN_HD Point<Real> choose(Mask condition, const Point<Real>& yes, const Point<Real>& no) {
        return {variations::choose(condition, yes.position, no.position), select(condition, yes.z, no.z),
                select(condition, yes.colour, no.colour), select(condition, yes.hidden, no.hidden)};
    }

    KILN_HD bool has(u32 extra) const { return (settings_.extras & extra) != 0; }
    KILN_HD Bits weight_class_of(InOrder vector) const {
        return look_up(tables_.weight_classes, tables_.xform_count, vector.load(walkers_.state.active.xform));
    }

    void plot_plainly(SampleRun& samples) {
        u32 count = 0;
        for (InOrder vector{0}; vector.first < walkers_.state.count; vector.first += lanes) {
            const Point<Real> point = walkers_.point_of(vector);
            count = emit(samples, count, vector, ~0U, settings_.camera(point.position),
                         colour_position(settings_, point.colour, walkers_.random_of(vector)), Bits(1U));
        }
        samples.count = count;
    }

    void plot_in_full(SampleRun& samples) {
        for (InOrder vector{0}; vector.first < walkers_.state.count; vector.first += lanes)
            plot(samples, vector, ~0U, walkers_.point_of(vector), walkers_.random_of(vector));
    }

    void plot_through_final(SampleRun& samples) {
        const bool always = scalars_.final_opacity >= 1;
        for (u32 first = 0; first < walkers_.state.count; first += block_walkers) {
            const u32 vectors = divide_up(at_most(walkers_.state.count - first, block_walkers), lanes);
            const auto vector = [first](u32 number) KILN_INLINED { return InOrder{first + number * lanes}; };
            for (u32 number = 0; number < vectors; ++number) {
                runner_.random(number) = walkers_.random_of(vector(number));
                if (!always) runner_.random(number).uniform();
            }
            runner_.run(tables_.xform_count, vectors, vector, [&](u32 number, Point<Real> seen) KILN_INLINED {
                Random<Real> random = runner_.random(number);
                Mask bad = !is_good(seen.position, settings_.bad_limit), applies = Real(0) == Real(0);
                if (!always || has(extra::unseen_skips_final)) {
                    Random<Real> untouched = walkers_.random_of(vector(number));
                    if (!always) applies = untouched.uniform() < settings_.final_opacity;
                    if (has(extra::unseen_skips_final))
                        applies = applies && to_real(weight_class_of(vector(number))) > Real(0);
                    seen = choose(applies, seen, walkers_.point_of(vector(number)));
                    rewind(!applies, random, untouched);
                    bad = bad && applies;
                }
                runner_.remember(tables_.xform_count, number, vector(number), applies);
                if (any(bad)) [[unlikely]] {
                    const Random<Real> earlier = random;
                    seen = choose(bad, {random.start(settings_.start_range), seen.z, seen.colour, seen.hidden}, seen);
                    rewind(!bad, random, earlier);
                }
                plot(samples, vector(number), settings_.restarts_bad_final ? ~0U : ~lanes_in(bad), seen, random);
            });
        }
    }

    KILN_HD void plot(SampleRun& samples, InOrder vector, u32 plotting, Point<Real> seen, Random<Real> random) {
        if (tables_.has_depth_camera) seen.position = settings_.depth_camera(seen, random, settings_.blurs_by_depth);
        walkers_.store(vector, random);
        if (walkers_.hides) plotting &= lanes_in(seen.hidden == Real(0));
        Vec2<Real> position = settings_.camera(seen.position);
        Real colour = colour_position(settings_, seen.colour, random);
        Bits weight_class(1U);
        if (has(extra::jitter))
            position = jittered(position, random, settings_.jitter, settings_.load_rounds, settings_.zero);
        if (has(extra::wraps_colour)) colour = select(colour <= settings_.wrap_colour_below, last_colour_, colour);
        if (has(extra::weight_classes)) {
            weight_class = weight_class_of(vector);
            plotting &= lanes_in(to_real(weight_class) > Real(0));
        }
        samples.count = emit(samples, samples.count, vector, plotting, position, colour, weight_class);
    }

    /// Appends those of the lanes in `plotting` that are in the frame, and returns the new count.
    KILN_HD u32 emit(SampleRun& samples, u32 count, InOrder vector, u32 plotting, Vec2<Real> position, Real colour,
                     Bits weight_class) const {
        const BatchState& state = walkers_.state;
        const auto [x, y] = position;
        const u32 own =
            occupied_lanes(state.end_plotted - vector.first) & (vector.first == 0 ? ~0U << state.first_plotted : ~0U);
        const u32 chosen = plotting & own & lanes_in(x >= Real(0) && y >= top_ && x < frame_.x && y < frame_.y);
        const Bits code = to_integer(max(min(colour, last_colour_), Real(0))) |
                          (vector.load(state.dithers) & dither_mask_) | colour_page_;
        compress((to_integer(y) - first_row_) * columns_ + to_integer(x), chosen)
            .store_unaligned(samples.cells + count);
        compress(join_codes(code, weight_class), chosen).store_unaligned(samples.codes + count);
        if (with_noise_) compress(vector.load(state.noises), chosen).store_unaligned(samples.noises + count);
        return count + u32(__builtin_popcount(chosen));
    }

    const StepSettings<Real> settings_;
    const Vec2<Real> frame_{Real(settings_.columns), Real(settings_.first_row + settings_.rows)};
    const Real top_ = Real(settings_.first_row), last_colour_ = Real(settings_.last_colour);
    const Bits first_row_ = Bits(settings_.first_row), colour_page_ = Bits(settings_.colour_page);
    const Bits columns_ = Bits(settings_.columns), dither_mask_ = Bits(settings_.dither_mask);
    const StepSettings<double>& scalars_;
    const EvaluatorTables<float> tables_;
    const Walkers walkers_;
    XformRunner& runner_;
    const bool with_noise_;
};

} // namespace kiln::cpu::KILN_SIMD_SET
