#pragma once

#include "accumulation/host/histogram.hpp"
#include "sampling/choice_table.hpp"
#include "sampling/increment_tables.hpp"
#include "sampling/kernel/walker.hpp"
#include "sampling/xform_tables.hpp"

#include <array>
#include <string_view>

namespace kiln {

/// The numbers that walkers are moved in. A plan takes `automatic` for float64 if the zoom is too deep for float32, and
/// otherwise for float32. settle_precision() also looks at how the flame behaves.
enum class Precision { automatic, float32, float64 };

constexpr std::string_view name_of(Precision precision) {
    return std::array<std::string_view, 3>{"auto", "single", "double"}[int(precision)];
}

/// Some of a pass's samples, by number. The histograms of ranges that do not overlap add up to that of their union.
struct SampleRange {
    u64 first = 0, end = ~0ULL;

    bool operator==(const SampleRange&) const = default;
};

/// What, besides the flame, decides the samples.
struct SampleOptions {
    u64 seed = 0;
    u64 frame = 0;
    int pass = 0;
    double jitter = 0;         ///< The standard deviation of a splat's offset, in pixels.
    u32 box_muller_rounds = 0; ///< Draws added to each iteration as arithmetic load. They change no sample.
    Precision precision = Precision::automatic;
    SampleRange range{}; ///< Clipped to what the flame's quality asks for.
};

/// No total can wrap within this many iterations: 2^44 times the largest amount, 2^20.
inline constexpr u64 max_iterations = 1ULL << 44;

/// The numbers of a flame at one instant, which a run of orbits follows.
struct TimeSample {
    u64 first_orbit = 0; ///< Counted over the whole pass. The run lasts until the next moment's.
    std::vector<double> values;
    SharedChoices choices;
    std::vector<u32> weight_classes;
    StepSettings<double> settings{};
};

/// Everything that decides one pass's histogram, in the form that back ends run. How it is scheduled and
/// accumulated is not here, since that changes no sample.
struct SamplePlan {
    /// Throws InputError if the flame cannot be rendered.
    SamplePlan(const Flame& flame, Look look, const Grid& grid, const SampleOptions& sampling);

    bool has_depth_camera = false;
    XformTables xforms;
    ChoiceTable choices;
    ColourTable colours;
    WeightTable weights;
    HistogramFormat format;
    Orbits orbits{};
    StepSettings<double> settings{};
    Precision precision = Precision::float32; ///< Never automatic.
    u64 pass_samples = 0;                     ///< Of the whole pass, whatever the range.
    /// One for a still. Under motion blur all have the structure of the tables above, which hold the first's numbers.
    std::vector<TimeSample> time_samples;

    /// The index of the moment that an orbit follows, counted as in `orbits`.
    std::size_t time_sample_of(u64 orbit) const;

    IncrementTables increment_tables() const { return {colours.entries.data(), weights.weights.data()}; }

    /// The host's tables, with `values` standing for xforms.values in the back end's precision.
    template <class Real> EvaluatorTables<Real> evaluator(const Real* values) const {
        return {values,
                xforms.layouts.data(),
                xforms.operations.data(),
                choices.entries.data(),
                weights.class_of_xform.data(),
                xforms.record_size,
                choices.column_bits,
                xforms.xform_count,
                xforms.has_final,
                choices.has_xaos,
                has_depth_camera};
    }

    /// The same at one moment.
    EvaluatorTables<double> program_at(const TimeSample& time_sample) const;
};

/// About the memory that a plan takes, without its moments.
std::size_t plan_bytes(const SamplePlan& plan);

/// The part of a whole pass's orbits that is in the range.
Orbits within(Orbits pass, const SampleRange& range);

/// Throws Error unless totals of the two formats can be added.
void require_same_format(const HistogramFormat& held, const HistogramFormat& added);

HistogramFormat make_format(const Grid& grid, const ColourTable& colours, const WeightTable& weights);

/// The same settings for a back end's number type, through `convert(double)`.
template <class Real, class Convert> StepSettings<Real> convert_settings(const StepSettings<double>& from, Convert to) {
    const auto& [a, b, c, d, e, f] = from.camera;
    const DepthCamera<double>& view = from.depth_camera;
    return {{to(a), to(b), to(c), to(d), to(e), to(f)},
            {to(view.yaw_cos), to(view.yaw_sin), to(view.pitch_cos), to(view.pitch_sin), to(view.height),
             to(view.perspective), to(view.blur), to(view.blur_by_x), to(view.blur_by_y)},
            to(from.colour_scale),
            to(from.colour_spread),
            to(from.colour_bias),
            to(from.wrap_colour_below),
            to(from.bad_limit),
            to(from.start_range),
            to(from.final_opacity),
            to(from.jitter),
            to(from.zero),
            from.last_colour,
            from.load_rounds,
            from.columns,
            from.rows,
            from.first_row,
            from.dither_mask,
            from.colour_page,
            from.box_muller,
            from.blurs_by_depth,
            from.restarts_bad_final,
            from.has_weight_classes,
            from.has_extras};
}

/// Pixels per unit of the flame's plane.
double pixels_per_unit(const Flame& flame, Look look);

} // namespace kiln
