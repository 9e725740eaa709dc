#pragma once
// The iterated function system: one orbit, one step at a time. The GPU and the double-precision reference run this
// as it stands; the SIMD back end runs its parts over lanes.
//
// A `Program` supplies a flame's xforms: choose(row, draw), apply(xform, point, random), apply_final(point, random),
// weight_class(xform), has_final(), has_xaos(), has_depth_camera(), may_blend_colours(), may_move() and
// has_extras(settings).

#include "engine/bins.hpp"
#include "engine/camera.hpp"

namespace kiln {

/// What a step needs to know besides the xforms.
template <class Real> struct StepSettings {
    Affine<Real> camera; ///< To cells.
    DepthCamera<Real> depth_camera;
    Real colour_scale, colour_spread, colour_bias,
        last_colour;        ///< From the colour coordinate to a position in the colour table.
    Real wrap_colour_below; ///< Positions up to this take the last colour, as in Fractorium.
    Real bad_limit;         ///< A coordinate beyond this, or NaN, restarts the walker.
    Real start_range;
    Real final_opacity;
    Real jitter; ///< In cells.
    Real zero;
    u32 load_rounds;
    u32 columns, rows;
    u32 first_row; ///< Of the whole picture's cells, if the histogram is a band of them.
    u32 dither_mask;
    u32 colour_page; ///< Takes the place of the dither bits if the palette changes while the shutter is open.
    bool box_muller, blurs_by_depth;
    bool restarts_bad_final;
    bool has_weight_classes; ///< False if all xforms are in class 1.
    /// Whether there is jitter, load, a weight class, a final opacity, a depth camera, a band or Fractorium's look. A
    /// plain flame's kernel leaves out the code for them all.
    bool has_extras;
};

/// Which samples a plan consists of. Sample n of a pass is step n % length of orbit n / length, whatever runs it.
/// The functions count orbits from `first_orbit`.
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
    u32 row; ///< Of the choice table.
};

template <class Real> KILN_HD Point<Real> starting_point(Random<Real>& random, Real range) {
    const Vec2<Real> position = random.start(range);
    return {position, Real(0), random.uniform()};
}

template <class Real> KILN_HD Walker<Real> start_walker(const StepSettings<Real>& settings, Stream<u32> stream) {
    Random<Real> random{stream, settings.box_muller};
    const Point<Real> point = starting_point(random, settings.start_range);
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

/// The fifth bad point in a row is accepted.
inline constexpr int attempts_per_step = 5;

/// Rounds down; anything outside [0, 2^31) gives 2^31 - 1 or more. Must not be NaN.
KILN_HD u32 to_cell(float x) {
    return KILN_DEVICE_OR_HOST(u32(__float2int_rd(x)), x >= 0 && x < 0x1p31F ? u32(x) : ~0U);
}
KILN_HD u32 to_cell(double x) { return x >= 0 && x < 0x1p31 ? u32(x) : ~0U; }

/// Rounds down, into [0, last].
template <class Real> KILN_HD u32 to_index(Real x, Real last) {
    return KILN_DEVICE_OR_HOST(u32(min(x, last)), u32(max(min(x, last), Real(0))));
}

struct Tries {
    u32 taken = 1;   ///< 0 if the last try went bad and the walker restarted, so that it was not a step.
    int bad_run = 0; ///< Bad points in a row, as of the last one.
};

/// Tries one step. If it is taken, and `plotting`, and the sample is visible and in the frame, calls deposit(Sample).
template <class Real, class Program, class Deposit>
KILN_HD void try_step(const Program& program, const StepSettings<Real>& settings, Walker<Real>& walker, Tries& tries,
                      bool plotting, const Deposit& deposit) {
    Random<Real> random{walker.stream, settings.box_muller};
    const u32 draw = computed_once(random.stream.next()), xform = program.choose(walker.row, draw);
    program.apply(xform, walker.point, random);
    u32 counts = 1;
    if (!is_good(walker.point.position, settings.bad_limit)) [[unlikely]] {
        walker.point.position = random.start(settings.start_range);
        walker.point.z = 0;
        tries.bad_run = tries.taken != 0 ? 1 : tries.bad_run + 1;
        counts = tries.bad_run == attempts_per_step;
    }
    tries.taken = computed_once(counts);
    // A failed try runs on as a step that does nothing, so that the threads of a warp stay together.
    const bool taken = tries.taken != 0, has_extras = program.has_extras(settings);
    plotting = plotting & taken;
    if (program.has_xaos() && taken) walker.row = xform + 1;

    const u32 state_after_xform = random.stream.state;
    Point<Real> seen = walker.point;
    const bool final_is_sure = !has_extras || settings.final_opacity >= 1;
    if (program.has_final() && (final_is_sure || random.uniform() < settings.final_opacity)) {
        program.apply_final(seen, random);
        if (taken) walker.point.memory = seen.memory;
        if (!is_good(seen.position, settings.bad_limit)) [[unlikely]] {
            seen.position = random.start(settings.start_range);
            if (has_extras) plotting = plotting && settings.restarts_bad_final;
        }
    }
    if (program.has_depth_camera()) seen.position = settings.depth_camera(seen, random, settings.blurs_by_depth);
    walker.stream.state = taken ? random.stream.state : state_after_xform;

    Vec2<Real> position = settings.camera(seen.position);
    Real colour = program.may_blend_colours() ? colour_position(settings, seen.colour, random)
                                              : fma(seen.colour, settings.colour_scale, settings.colour_bias);
    u32 weight_class = 1;
    if (has_extras) {
        if (settings.jitter != 0 || settings.load_rounds != 0)
            position = shake(position, random, settings.jitter, settings.load_rounds, settings.zero);
        if (colour <= settings.wrap_colour_below) colour = settings.last_colour;
        if (settings.has_weight_classes) weight_class = program.weight_class(xform);
        // Only the depth camera and looks without a bad limit can bring a NaN this far.
        plotting = plotting && weight_class != 0 && abs(position.x + position.y) >= 0;
    }

    const u32 column = to_cell(position.x), row = to_cell(position.y) - (has_extras ? settings.first_row : 0);
    if (plotting && column < settings.columns && row < settings.rows) {
        const u32 page = program.may_move() ? settings.colour_page : 0;
        const u32 code = to_index(colour, settings.last_colour) | (draw & settings.dither_mask) | page;
        deposit(Sample{row * settings.columns + column, code, weight_class, draw});
    }
}

/// Tries until the step is taken.
template <class Real, class Program, class Deposit>
KILN_HD void step(const Program& program, const StepSettings<Real>& settings, Walker<Real>& walker, bool plotting,
                  const Deposit& deposit) {
    Tries tries;
    do {
        try_step(program, settings, walker, tries, plotting, deposit);
    } while (tries.taken == 0);
}

} // namespace kiln
