#pragma once
// The iterated function system: one orbit, one step at a time. The GPU and the double-precision reference run this
// as it stands; the SIMD back end runs its parts over lanes.
//
// An `Evaluator` supplies a flame's xforms: features(), choose(row, draw), apply(xform, point, random, memory),
// apply_finals(point, random, memory), weight_class(xform), may_move() and may_be_strip(). If it
// `is_basic`, only the code for StepFeatures::basic() is compiled. Its constants `may_test_periodically` and
// `memory_bound` likewise spare NVRTC code that it would first optimise and then drop.

#include "accumulation/bins.hpp"
#include "sampling/kernel/camera.hpp"

namespace kiln {

/// The real numbers that a step needs besides the xforms. It holds nothing but Reals.
template <class Real> struct StepNumbers {
    Affine<Real> camera; ///< From the flame's plane to cells.
    DepthCamera<Real> depth_camera;
    Real colour_scale, colour_spread, colour_bias; ///< From the colour coordinate to a position in the colour table.
    Real wrap_colour_below;                        ///< Positions up to this take the last colour, as in Fractorium.
    Real bad_limit;                                ///< A coordinate beyond this, or NaN, restarts the walker.
    Real test_period;                              ///< See passes_test().
    Real start_range;
    Real final_opacity; ///< The chance that the final xforms apply.
    Real jitter;        ///< In cells.
    Real zero;          ///< Always 0, which the compiler cannot know.
    Antialiaser<Real> antialiaser;
    SpaceCamera<Real> space_camera;
    Symmetry<Real> symmetry;
    Spreader<Real> spreader;
    Fade<Real> fade;
    Real rgb_scale; ///< From a point's RGB to the channels of rgb_code().
};

/// The rest of what a step needs, which is the same in every precision.
struct StepIntegers {
    u32 last_colour;
    u32 load_rounds;
    u32 columns, rows;
    u32 first_row; ///< Of the whole picture's cells, if the histogram is a strip of them.
    u32 dither_mask;
    u32 colour_page; ///< Takes the place of the dither bits if the palette changes while the shutter is open.
    u32 swap_rows;   ///< Bit 31 - row % 32 is set for each row of the choice table at which a pair may swap.
    bool box_muller, restarts_bad_final;
};

template <class Real> struct StepSettings : StepNumbers<Real>, StepIntegers {};

/// Which samples a plan consists of. Sample n of a pass is step n % length of orbit n / length, whatever runs it.
/// In a paired plan an orbit is a Pair, with the steps of both its walkers. The functions count from `first_orbit`.
struct Orbits {
    u64 key;
    u64 samples;
    u32 length, warm_up;
    u64 first_orbit = 0;
    u32 skipped = 0; ///< The steps of the first orbit that belong to an earlier range.

    KILN_HD u64 count() const { return divide_up(skipped + samples, u64(length)); }
    KILN_HD u32 skipped_in(u64 orbit) const { return orbit == 0 ? skipped : 0; }
    /// The plotted steps. The first and last orbits may be short, and those after them are empty.
    KILN_HD u32 length_of(u64 orbit) const {
        const u64 first = orbit * length, end = skipped + samples;
        return first >= end ? 0 : (end - first < length ? u32(end - first) : length) - skipped_in(orbit);
    }
    KILN_HD Stream<u32> stream_of(u64 orbit) const { return make_stream(derive_key(key, first_orbit + orbit)); }
};

template <class Real> struct Walker {
    Point<Real> point;
    Stream<u32> stream;
    u32 row;                           ///< The row of the choice table that picks the next xform.
    Real memory[max_memory_size] = {}; ///< What variations keep from one step to the next.
};

/// The steps that JWildfire takes before an orbit plots.
inline constexpr int jwildfire_warm_up = 44;

template <class Real> KILN_HD Point<Real> starting_point(Random<Real>& random, Real range, Real test_period) {
    const Vec2<Real> position = random.start(range);
    return {position, Real(0), random.uniform(), Real(0), Real(-jwildfire_warm_up) - test_period};
}

template <class Real> KILN_HD Walker<Real> start_walker(const StepSettings<Real>& settings, Stream<u32> stream) {
    Random<Real> random{stream, settings.box_muller};
    const Point<Real> point = starting_point(random, settings.start_range, settings.test_period);
    return {point, random.stream, 0};
}

template <class Real> KILN_HD auto is_good(Vec2<Real> position, Real limit) {
    const auto across = abs(position.x) <= limit, down = abs(position.y) <= limit;
    return across && down;
}

/// A blended palette rounds to one of its two nearest positions at random, so that flat colours come out unshifted.
template <class Real>
KILN_HD Real colour_position(const StepSettings<Real>& settings, Real colour, const Random<Real>& random) {
    const Real offset = fma(Lanes<Real>::one_to_two(random.stream.state), settings.colour_spread, settings.colour_bias);
    return fma(colour, settings.colour_scale, offset);
}

/// A step is tried again after a bad point, but the last of this many tries is accepted.
inline constexpr int attempts_per_step = 5;
inline constexpr double flam3_bad_limit = 1e10;

#ifdef __CUDA_ARCH__
/// The bits of a number below 2^-125 count its multiples of 2^-149, so this rounds down to an integer without the
/// conversion unit, which the variations' sines and roots keep busy. It holds up to 2^24; more gives more, NaN gives
/// 2^31 - 1, and a negative number gives one.
KILN_HD int floor_by_underflow(float x) {
    float bits = 0;
    asm("mul.rm.f32 %0, %1, 0f00000001;" : "=f"(bits) : "f"(x));
    return __builtin_bit_cast(int, bits);
}
#endif

/// Rounds down; anything outside [0, 2^24) gives 2^24 or more.
KILN_HD u32 to_cell(double x) { return x >= 0 && x < 0x1p24 ? u32(x) : ~0U; }
KILN_HD u32 to_cell(float x) { return KILN_DEVICE_OR_HOST(u32(floor_by_underflow(x)), to_cell(double(x))); }

/// Rounds down, into [0, last].
KILN_HD u32 to_index(double x, u32 last) { return u32(max(min(x, double(last)), 0.0)); }
KILN_HD u32 to_index(float x, u32 last) {
    return KILN_DEVICE_OR_HOST(u32(::max(::min(floor_by_underflow(x), int(last)), 0)), to_index(double(x), last));
}

/// Counts an orbit's steps, and the bad points that hold one up.
struct StepCounter {
    int step = 0;
    int failed_step = step - 1;
    int bad_run = 0; ///< Bad points in a row at that step.

    KILN_HD int failures() const { return failed_step == step ? bad_run : 0; }
};

/// Moves `seen` by the final xforms, if they apply after this xform, and returns whether the result is good.
template <class Real, class Evaluator>
KILN_HD bool apply_any_final(const Evaluator& evaluator, const StepSettings<Real>& settings, Real bad_limit, u32 xform,
                             Point<Real>& seen, Random<Real>& random, Real* memory) {
    const StepFeatures features = evaluator.features();
    if (features.final_count == 0) return true;
    bool applies = !features.unseen_skips_final || evaluator.weight_class(xform) != 0;
    if (features.final_is_optional) applies &= random.uniform() < settings.final_opacity;
    if (applies) evaluator.apply_finals(seen, random, memory);
    return is_good(seen.position, bad_limit);
}

/// JWildfire's way with bad points, for a point that `xform` has just moved. A point that is not finite goes on,
/// unseen, until its next test, and is then replaced by a new one. Returns false while that one warms up, and then sets
/// `row`.
///
/// Point::clock counts up to 0, where the test is due, and on through the warm-up if the point fails it.
template <class Real>
KILN_HD bool passes_test(const StepFeatures& features, Real period, Real start_range, Point<Real>& point, u32 xform,
                         u32& row, Random<Real>& random) {
    point.clock += 1;
    if (point.clock < 0) [[likely]]
        return true;
    const bool is_finite = (point.position.x + point.position.y + (features.has_depth ? point.z : 0)) * 0 == 0;
    if (point.clock == 0 ? is_finite : point.clock > jwildfire_warm_up) {
        point.clock = -period;
        return true;
    }
    if (features.has_xaos) row = point.clock == 0 ? 0 : xform + 1;
    if (point.clock == 0) {
        point = starting_point(random, start_range, period);
        point.clock = 0;
    }
    return false;
}

/// Where the camera sees a point in the flame's plane, and at what depth.
template <bool is_basic = false, class Real>
KILN_HD Vec3<Real> view_of(const StepFeatures& features, const StepSettings<Real>& settings, Point<Real> seen,
                           Random<Real>& random) {
    if constexpr (!is_basic) {
        if (features.has_symmetry) seen.position = settings.symmetry(seen.position, random.uniform());
        if (features.has_space_camera)
            return settings.space_camera(seen, random, features.blurs_by_depth, features.has_focus);
    }
    if (features.has_depth_camera) seen.position = settings.depth_camera(seen, random, features.blurs_by_depth);
    return {seen.position, seen.z};
}

/// A sample before it is rounded down to a cell and to a position in the colour table.
template <class Real> struct Splat {
    Vec2<Real> position;
    Real colour;
};

/// Gives a splat the colour code of a point's RGB, and moves it by the post blur, on which that colour depends.
template <class Real>
KILN_HD void take_rgb(const StepFeatures& features, const StepSettings<Real>& settings, const Point<Real>& seen,
                      Real depth, Random<Real>& random, Splat<Real>& splat) {
    Vec3<Real> rgb = features.modifies_colours ? modified(seen.rgb, seen.modifiers) : seen.rgb;
    if (features.fades) rgb = settings.fade(rgb, depth);
    if (features.spreads) {
        const Vec2<Real> offset = settings.spreader.offset(random);
        splat.position = splat.position + offset;
        rgb = exp(settings.spreader.decay * variations::length(offset)) * rgb;
    }
    splat.colour = rgb_code(settings.rgb_scale * rgb, random.uniform());
}

template <bool is_basic, class Real>
KILN_HD Splat<Real> splat_of(const StepFeatures& features, const StepSettings<Real>& settings, const Point<Real>& seen,
                             Random<Real>& random) {
    const Vec3<Real> view = view_of<is_basic>(features, settings, seen, random);
    Splat<Real> splat{settings.camera(view.xy), features.blends_colours
                                                    ? colour_position(settings, seen.colour, random)
                                                    : fma(seen.colour, settings.colour_scale, settings.colour_bias)};
    if (features.antialiases) splat.position = settings.antialiaser(splat.position, random);
    if constexpr (!is_basic)
        if (features.plots_rgb) take_rgb(features, settings, seen, view.z, random, splat);
    return splat;
}

/// The random bits that go with a step's sample.
struct StepBits {
    u32 dither; ///< Those of StepSettings::dither_mask are used.
    u32 noise;  ///< For Sample::noise.
};

/// Calls deposit(Sample) if the point is visible and in the frame.
template <class Real, class Evaluator, class Deposit>
KILN_HD void plot(const Evaluator& evaluator, const StepSettings<Real>& settings, Point<Real> seen,
                  Random<Real>& random, u32 xform, StepBits bits, const Deposit& deposit) {
    const StepFeatures features = evaluator.features();
    auto [position, colour] = splat_of<Evaluator::is_basic>(features, settings, seen, random);
    if (features.jitters) position = jittered(position, random, settings.jitter, settings.load_rounds, settings.zero);
    if (features.wraps_colour && colour <= settings.wrap_colour_below) colour = Real(settings.last_colour);
    u32 weight_class = features.has_weight_classes ? evaluator.weight_class(xform) : 1;
    if (features.thins) weight_class = random.uniform() * full_weight < Real(weight_class) ? 1 : 0;

    const u32 column = to_cell(position.x),
              row = to_cell(position.y) - (evaluator.may_be_strip() ? settings.first_row : 0);
    if (weight_class != 0 && seen.hidden == 0 && column < settings.columns && row < settings.rows) {
        const u32 page = evaluator.may_move() ? settings.colour_page : 0;
        const u32 dither = features.dithers ? bits.dither & settings.dither_mask : 0;
        const u32 code = to_index(colour, settings.last_colour) | dither | page;
        deposit(Sample{row * settings.columns + column, code, weight_class, bits.noise});
    }
}

/// Moves a walker by an xform, and sets `seen` to the point to plot. Returns false if the walker went bad, and so must
/// try the step again.
template <class Real, class Evaluator>
KILN_HD bool try_move(const Evaluator& evaluator, const StepSettings<Real>& settings, Walker<Real>& walker,
                      StepCounter& counter, u32 xform, Random<Real>& random, Point<Real>& seen) {
    const StepFeatures features = evaluator.features();
    const Real bad_limit = features.has_own_bad_limit ? settings.bad_limit : Real(flam3_bad_limit);
    evaluator.apply(xform, walker.point, random, walker.memory);
    if constexpr (Evaluator::may_test_periodically) {
        if (features.tests_periodically) {
            if (!passes_test(features, settings.test_period, settings.start_range, walker.point, xform, walker.row,
                             random))
                return false;
            seen = walker.point;
            apply_any_final(evaluator, settings, bad_limit, xform, seen, random, walker.memory);
            return true;
        }
    }

    // The final xform goes ahead as if the point were good, so that a step has one branch for all that can go wrong.
    const u32 state_after_xform = random.stream.state;
    seen = walker.point;
    bool seen_is_good = apply_any_final(evaluator, settings, bad_limit, xform, seen, random, walker.memory);
    const bool point_is_good = is_good(walker.point.position, bad_limit);
    if (point_is_good & seen_is_good) [[likely]]
        return true;

    if (!point_is_good) {
        random.stream.state = state_after_xform;
        walker.point.position = random.start(settings.start_range);
        walker.point.z = 0;
        counter.bad_run = counter.failures() + 1;
        counter.failed_step = counter.step;
        if (counter.bad_run != attempts_per_step) return false;
        seen = walker.point;
        seen_is_good = apply_any_final(evaluator, settings, bad_limit, xform, seen, random, walker.memory);
    }
    if (!seen_is_good) {
        seen.position = random.start(settings.start_range);
        // A point that is no number falls in no cell.
        if (!settings.restarts_bad_final) seen.position.x = nowhere<Real>();
    }
    return true;
}

/// Tries one step of a walker that chooses its xforms alone, and counts it if it is taken. With 0 for settings.rows,
/// nothing is plotted.
template <class Real, class Evaluator, class Deposit>
KILN_HD void try_step(const Evaluator& evaluator, const StepSettings<Real>& settings, Walker<Real>& walker,
                      StepCounter& counter, const Deposit& deposit) {
    Random<Real> random{walker.stream, settings.box_muller};
    const u32 draw = computed_once(random.stream.next()), xform = evaluator.choose(walker.row, draw);
    Point<Real> seen{};
    if (try_move(evaluator, settings, walker, counter, xform, random, seen)) [[likely]] {
        if (evaluator.features().has_xaos) walker.row = xform + 1;
        plot(evaluator, settings, seen, random, xform, {draw, draw}, deposit);
        ++counter.step;
    }
    walker.stream.state = random.stream.state;
}

/// Calls try_step() until the step is taken.
template <class Real, class Evaluator, class Deposit>
KILN_HD void step(const Evaluator& evaluator, const StepSettings<Real>& settings, Walker<Real>& walker, bool plotting,
                  const Deposit& deposit) {
    for (StepCounter counter; counter.step == 0;)
        try_step(evaluator, settings, walker, counter, [&](const Sample& sample) {
            if (plotting) deposit(sample);
        });
}

} // namespace kiln
