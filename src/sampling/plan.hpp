#pragma once
// A flame compiled into the tables that back ends run.

#include "accumulation/host/histogram.hpp"
#include "sampling/increment_tables.hpp"
#include "sampling/kernel/pair.hpp"
#include "sampling/precision.hpp"
#include "sampling/xform_tables.hpp"

namespace kiln {

/// Whether orbits run in pairs, which is faster. `automatic` pairs them unless that would add noise.
enum class Pairing { automatic, always, never };

/// What decides the samples, besides the flame and the look.
struct SampleOptions {
    u64 seed = 0;
    u64 frame = 0;
    int pass = 0;
    double jitter = 0;         ///< The standard deviation of a splat's offset, in pixels.
    u32 box_muller_rounds = 0; ///< Draws added to each iteration as arithmetic load. They change no sample.
    /// A plan settles `automatic` by the zoom alone. single_precision_shows() also looks at how the flame behaves.
    Precision precision = Precision::automatic;
    Pairing pairing = Pairing::automatic;
};

/// No total can wrap within this many iterations, since a sample adds at most 2^20.
inline constexpr u64 max_iterations = 1ULL << 44;

/// The numbers of a flame at one time, which a run of orbits follows.
struct TimeSample {
    u64 first_orbit = 0; ///< Counted over the whole pass. The run lasts until the next time sample's first orbit.
    std::vector<double> values; ///< One record for each xform.
    SharedChoices choices;
    std::vector<u32> weight_classes; ///< By xform.
    StepSettings<double> settings{};
};

/// Everything that decides what one component adds to the histogram of one pass over the whole picture. How the samples
/// are scheduled, cut into strips and ranges, and accumulated is not here, since that changes none of them.
struct SamplePlan {
    /// Throws InputError if the component cannot be rendered.
    SamplePlan(const Component& given, Look look, const Grid& grid, const SampleOptions& options);
    /// The plan of the flame's first component, whose format and `pass_samples` are those of all.
    SamplePlan(const Flame& flame, Look look, const Grid& grid, const SampleOptions& options)
        : SamplePlan(Components(flame, look)[0], look, grid, options) {}

    KernelStructure structure;
    std::vector<TimeSample> time_samples; ///< A still has one.
    ColourTable colours;
    std::vector<u32> class_weights; ///< What a sample of each weight class adds.
    HistogramFormat format;
    ComponentNumber component;
    /// The component's samples that the plan covers. That is all, unless the flame's structure changes while the
    /// shutter is open.
    Orbits orbits{};
    u64 pass_samples = 0;                     ///< Of all components together.
    Precision precision = Precision::float32; ///< Never automatic.
    std::vector<Warning> warnings;

    /// The index of the time sample that an orbit follows. The orbit is counted over the whole pass.
    std::size_t time_sample_of(u64 orbit) const;

    /// The steps that one walker takes before it plots, and that it then plots.
    u32 walker_warm_up() const { return orbits.warm_up / (structure.is_paired ? walkers_per_pair : 1); }
    u32 walker_length() const { return orbits.length / (structure.is_paired ? walkers_per_pair : 1); }

    /// A range of the pass's samples whose ends are multiples of this holds only whole orbits.
    u64 round_length() const { return u64(orbits.length) * component.count; }

    IncrementTables increment_tables() const { return {colours.entries.data(), class_weights.data()}; }

    /// A time sample's tables on the host, with `values` standing for its own in a back end's precision.
    template <class Real> EvaluatorTables<Real> tables_at(const TimeSample& time_sample, const Real* values) const {
        return {values,
                structure.layouts.data(),
                structure.operations.data(),
                structure.tables.views.data(),
                time_sample.choices.data(),
                time_sample.weight_classes.data(),
                structure.record_size,
                structure.column_bits,
                structure.xform_count,
                structure};
    }
    EvaluatorTables<double> tables_at(const TimeSample& time_sample) const {
        return tables_at(time_sample, time_sample.values.data());
    }

    /// Whether two stills follow the same orbits into the same cells, given one seed. Nothing counts that plays no part
    /// in a histogram, such as a name, a tone or a spelling, and nor does the number of samples.
    bool draws_same_samples_as(const SamplePlan& other) const;
};

/// About the memory that a plan takes.
std::size_t plan_bytes(const SamplePlan& plan);

/// Those of the orbits' samples that are in the range.
Orbits within(Orbits orbits, const SampleRange& range);

HistogramFormat make_format(const Grid& grid, const ColourTable& colours, const WeightTable& weights);

/// Converts settings to a back end's number type, with `to(double)` for each number.
template <class Real, class Convert> StepSettings<Real> convert_settings(const StepSettings<double>& from, Convert to) {
    constexpr std::size_t count = sizeof(StepNumbers<double>) / sizeof(double);
    struct Given {
        double of[count];
    };
    struct Converted {
        Real of[count];
    };
    const auto given = __builtin_bit_cast(Given, static_cast<const StepNumbers<double>&>(from));
    Converted converted;
    for (std::size_t i = 0; i < count; ++i) converted.of[i] = to(given.of[i]);
    return {__builtin_bit_cast(StepNumbers<Real>, converted), from};
}

/// The samples that each unit of the flame's quality stands for, over all passes. The grid is the whole picture's.
double samples_per_quality(const Flame& flame, Look look, const Grid& grid);

/// Pixels per unit of the flame's plane.
double pixels_per_unit(const Flame& flame, Look look);

/// The degrees by which the picture is turned about its centre. JWildfire's 3D camera turns about the origin instead,
/// before it projects, so with that camera this is 0.
double turn_about_centre(const Flame& flame, Look look);

} // namespace kiln
