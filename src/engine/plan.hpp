#pragma once

#include "engine/amount_tables.hpp"
#include "engine/choice_table.hpp"
#include "engine/histogram.hpp"
#include "engine/walker.hpp"
#include "engine/xform_tables.hpp"

namespace kiln {

/// What, besides the flame, decides the samples.
struct Sampling {
    u64 seed = 0;
    u64 frame = 0;
    int pass = 0;
    double jitter = 0;         ///< The standard deviation of a splat's offset, in pixels.
    u32 box_muller_rounds = 0; ///< Draws added to each iteration as arithmetic load. They change no sample.
};

/// No total can wrap within this many iterations: 2^44 times the largest amount, 2^20.
inline constexpr u64 most_iterations = 1ULL << 44;

/// Everything that decides one pass's histogram, in the form that back ends run. How it is scheduled and
/// accumulated is not here, since that changes no sample.
struct SamplePlan {
    /// Throws InputError if the flame cannot be rendered.
    SamplePlan(const Flame& flame, Look look, const Grid& grid, const Sampling& sampling);

    bool has_depth_camera = false;
    XformTables xforms;
    ChoiceTable choices;
    ColourTable colours;
    WeightTable weights;
    HistogramFormat format;
    Orbits orbits{};
    StepSettings<double> settings{};

    AmountTables amount_tables() const { return {colours.entries.data(), weights.weights.data()}; }

    /// The host's tables, with `values` standing for xforms.values in the back end's precision.
    template <class Real> ProgramTables<Real> program(const Real* values) const {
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
};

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
            to(from.last_colour),
            to(from.wrap_colour_below),
            to(from.bad_limit),
            to(from.start_range),
            to(from.final_opacity),
            to(from.jitter),
            to(from.zero),
            from.load_rounds,
            from.columns,
            from.rows,
            from.dither_mask,
            from.box_muller,
            from.blurs_by_depth,
            from.restarts_bad_final,
            from.has_weight_classes,
            from.has_extras};
}

/// Pixels per unit of the flame's plane.
double pixels_per_unit(const Flame& flame, Look look);

} // namespace kiln
