#include "breeding/point_sample.hpp"

#include "sampling/interpreter.hpp"
#include "sampling/plan.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

/// Records the point that a step is about to plot.
struct Recorder : Interpreter<double> {
    Point<double>& seen;

    void apply(u32 xform, Point<double>& point, Random<double>& random, double* memory) const {
        Interpreter::apply(xform, point, random, memory);
        // Rounding to float hides the last bit, in which maths libraries differ and which chaos would magnify.
        point.position = {float(point.position.x), float(point.position.y)};
        seen = point;
    }
    void apply_finals(Point<double>& point, Random<double>& random, double* memory) const {
        Interpreter::apply_finals(point, random, memory);
        seen = point;
    }
    /// The features of the orbit, without those that move a sample after the final xforms.
    StepFeatures features() const {
        StepFeatures kept = tables.features.basic();
        kept.has_depth_camera = kept.antialiases = false;
        return kept;
    }
};

/// Adds the points of whole orbits of one layer, until the sample has at least this many iterations.
void sample_layer(const Component& layer, Look look, int iterations, PointSample& sample) {
    constexpr int max_orbit_length = 5000, max_warm_up = 200;
    constexpr double max_distance = 1e10;
    const SamplePlan plan(layer, look, Grid{1, 1}, {});
    const EvaluatorTables<double> tables = plan.tables_at(plan.time_samples[0]);
    // With no camera, every visible point falls in the one cell.
    StepSettings<double> settings = plan.time_samples[0].settings;
    settings.camera = {0, 0, 0, 0, 0, 0};
    StepFeatures view = plan.structure;
    view.blurs_by_depth = false;

    Point<double> seen{};
    const Recorder recorder{{tables}, seen};
    Random<double> random{make_stream(scramble(1)), false};
    const auto keep = [&](const Sample& drawn) {
        if (random.uniform() * full_weight >= plan.class_weights[drawn.weight_class]) return;
        const Vec2<double> position = view_of(view, settings, seen, random).xy;
        if (is_good(position, max_distance))
            sample.points.push_back({float(position.x), float(position.y), float(seen.colour)});
    };
    const int warm_up = std::min(int(plan.walker_warm_up()), max_warm_up),
              length = std::min(int(plan.walker_length()), max_orbit_length);
    for (u64 orbit = 0; sample.iterations < iterations; ++orbit, sample.iterations += length) {
        Walker<double> walker = start_walker(settings, make_stream(derive_key(0, orbit)));
        for (int i = 0; i < warm_up + length; ++i) step(recorder, settings, walker, i >= warm_up, keep);
    }
}

} // namespace

PointSample sample_points(const Flame& flame, Look look, int iterations) {
    const Components components(flame, look);
    PointSample sample;
    sample.points.reserve(iterations);
    for (u32 layer = 0; layer < components.layers(); ++layer)
        sample_layer(components[layer], look, sample.iterations + divide_up(iterations, int(components.layers())),
                     sample);
    return sample;
}

} // namespace kiln::breeding
