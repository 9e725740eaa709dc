#pragma once
// The end of a step over lanes: the final xforms, the camera and the samples.

#include "backends/cpu/simd/xform_runner.hpp"
#include "variations/kernel/functions.hpp"

namespace kiln::cpu::KILN_SIMD_SET {

class Plotter {
public:
    Plotter(const LaneTables& tables, const StepSettings<Real>& settings, const Walkers& walkers, XformRunner& runner,
            bool with_noise)
        : settings_(settings), tables_(tables.evaluator), walkers_(walkers), runner_(runner), with_noise_(with_noise),
          is_basic_(tables.is_basic) {}

    void plot_all(SampleRun& samples) {
        const StepFeatures& features = tables_.features;
        samples.count = 0;
        if (!is_basic_)
            plot_in_full<false>(samples);
        else if (features.final_count != 0 || features.has_depth_camera || features.antialiases || features.hides ||
                 features.jitters || features.wraps_colour || features.has_weight_classes)
            plot_in_full<true>(samples);
        else
            plot_plainly(samples);
    }

private:
    KILN_HD Bits weight_class_of(InOrder vector) const {
        return look_up(tables_.weight_classes, tables_.xform_count, vector.load(walkers_.state.active.xform));
    }

    void plot_plainly(SampleRun& samples) {
        const Walkers walkers = walkers_;
        u32 count = 0;
        for (InOrder vector{0}; vector.first < walkers.state.count; vector.first += lanes) {
            const Point<Real> point = walkers.point_of(vector, {});
            count = emit(samples, count, vector, ~0U, settings_.camera(point.position),
                         colour_position(settings_, point.colour, walkers.random_of(vector)), Bits(1U));
        }
        samples.count = count;
    }

    template <bool is_basic> [[gnu::noinline]] void plot_in_full(SampleRun& samples) {
        const StepFeatures features = tables_.features, moved = walkers_.moved_by_xforms<is_basic>();
        for (u32 first = 0; first < walkers_.state.count; first += block_walkers) {
            const u32 vectors = divide_up(at_most(walkers_.state.count - first, block_walkers), lanes);
            if (features.final_count != 0) apply_finals<is_basic>(first, vectors);
            for (u32 number = 0; number < vectors; ++number) {
                const InOrder vector{first + number * lanes};
                Point<Real> seen{};
                if (features.final_count != 0)
                    copy(moved, seen_[number], seen);
                else
                    seen = walkers_.point_of(vector, moved);
                plot<is_basic>(features, samples, vector, seen);
            }
        }
    }

    static KILN_HD void copy(const StepFeatures& features, const Point<Real>& from, Point<Real>& to) {
        const auto assign = [](Real given, Real& number) KILN_INLINED { number = given; };
        for_each_number(features, assign, from, to);
    }

    /// Leaves in seen_ where the final xforms take a block of walkers.
    template <bool is_basic> KILN_HD void apply_finals(u32 first, u32 vectors) {
        const StepFeatures& features = tables_.features;
        const StepFeatures used = walkers_.moved_by_xforms<is_basic>();
        const auto vector = [first](u32 number) KILN_INLINED { return InOrder{first + number * lanes}; };
        const bool always = !features.final_is_optional;
        Mask applies[block_vectors];
        for (u32 number = 0; number < vectors; ++number) {
            Random<Real>& random = runner_.random(number) = walkers_.random_of(vector(number));
            applies[number] = always ? Real(0) == Real(0) : random.uniform() < settings_.final_opacity;
            if (!always) walkers_.store(vector(number), random);
            if (features.unseen_skips_final)
                applies[number] = applies[number] && to_real(weight_class_of(vector(number))) > Real(0);
            copy(used, walkers_.point_of(vector(number), used), seen_[number]);
        }
        for (u32 xform = tables_.xform_count; xform < tables_.xform_count + features.final_count; ++xform) {
            const auto take = [&](u32 number) KILN_INLINED {
                Point<Real> point{};
                copy(used, seen_[number], point);
                return point;
            };
            runner_.run<is_basic>(xform, vectors, vector, take, [&](u32 number, const Point<Real>& moved) KILN_INLINED {
                const auto keep = [&](Real given, Real& kept)
                                      KILN_INLINED { kept = select(applies[number], given, kept); };
                for_each_number(used, keep, moved, seen_[number]);
                runner_.remember(xform, number, vector(number), applies[number]);
            });
        }
        for (u32 number = 0; number < vectors; ++number) {
            Random<Real> random = runner_.random(number);
            rewind(!applies[number], random, walkers_.random_of(vector(number)));
            if (!features.tests_periodically) replace_bad(seen_[number].position, applies[number], random);
            walkers_.store(vector(number), random);
        }
    }

    /// Deals with the bad points that the final xforms have given in some lanes.
    KILN_HD void replace_bad(Vec2<Real>& position, Mask applied, Random<Real>& random) const {
        const Mask bad = applied && !is_good(position, settings_.bad_limit);
        if (!any(bad)) [[likely]]
            return;
        const Random<Real> earlier = random;
        Vec2<Real> fresh = random.start(settings_.start_range);
        if (!settings_.restarts_bad_final) fresh.x = nowhere<Real>();
        position = variations::choose(bad, fresh, position);
        rewind(!bad, random, earlier);
    }

    template <bool is_basic>
    KILN_HD void plot(const StepFeatures& features, SampleRun& samples, InOrder vector, const Point<Real>& seen) {
        Random<Real> random = walkers_.random_of(vector);
        auto [position, colour] = splat_of<is_basic>(features, settings_, seen, random);
        u32 plotting = features.hides ? lanes_in(seen.hidden == Real(0)) : ~0U;
        Bits weight_class(1U);
        if (features.jitters)
            position = jittered(position, random, settings_.jitter, settings_.load_rounds, settings_.zero);
        if (features.wraps_colour) colour = select(colour <= settings_.wrap_colour_below, last_colour_, colour);
        if (features.has_weight_classes) {
            const Bits found = weight_class_of(vector);
            plotting &= lanes_in((features.thins ? random.uniform() * Real(full_weight) : Real(0)) < to_real(found));
            if (!features.thins) weight_class = found;
        }
        walkers_.store(vector, random);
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

    const StepSettings<Real>& settings_;
    const Vec2<Real> frame_{Real(settings_.columns), Real(settings_.first_row + settings_.rows)};
    const Real top_ = Real(settings_.first_row), last_colour_ = Real(settings_.last_colour);
    const Bits first_row_ = Bits(settings_.first_row), colour_page_ = Bits(settings_.colour_page);
    const Bits columns_ = Bits(settings_.columns), dither_mask_ = Bits(settings_.dither_mask);
    const EvaluatorTables<float> tables_;
    const Walkers walkers_;
    XformRunner& runner_;
    const bool with_noise_, is_basic_;
    Point<Real> seen_[block_vectors];
};

} // namespace kiln::cpu::KILN_SIMD_SET
