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
    void apply_final(Point<double>& point, Random<double>& random, double* memory) const {
        Interpreter::apply_final(point, random, memory);
        seen = point;
    }
    bool has_depth_camera() const { return false; }
};

} // namespace

PointSample sample_points(const Flame& flame, Look look, int iterations) {
    constexpr int max_orbit_length = 5000, max_warm_up = 200;
    constexpr double max_distance = 1e10;
    const SamplePlan plan(flame, look, Grid{1, 1}, {});
    const EvaluatorTables<double> tables = plan.tables_at(plan.time_samples[0]);
    // With no camera, every visible point falls in the one cell.
    StepSettings<double> settings = plan.time_samples[0].settings;
    settings.camera = {0, 0, 0, 0, 0, 0};

    PointSample sample;
    sample.points.reserve(iterations);
    Point<double> seen{};
    const Recorder recorder{{tables}, seen};
    Random<double> random{make_stream(scramble(1)), false};
    const auto keep = [&](const Sample& drawn) {
        if (random.uniform() * full_weight >= plan.class_weights[drawn.weight_class]) return;
        const Vec2<double> position =
            plan.structure.has_depth_camera ? settings.depth_camera(seen, random, false) : seen.position;
        if (is_good(position, max_distance))
            sample.points.push_back({float(position.x), float(position.y), float(seen.colour)});
    };
    const int warm_up = std::min(flame.sampling.warm_up, max_warm_up),
              length = std::min(flame.sampling.orbit_length, max_orbit_length);
    for (u64 orbit = 0; sample.iterations < iterations; ++orbit, sample.iterations += length) {
        Walker<double> walker = start_walker(settings, make_stream(derive_key(0, orbit)));
        for (int i = 0; i < warm_up + length; ++i) step(recorder, settings, walker, i >= warm_up, keep);
    }
    return sample;
}

} // namespace kiln::breeding
