#include "sampling/sub_flame.hpp"

#include "flame/io/read.hpp"
#include "flame/limits.hpp"
#include "sampling/interpreter.hpp"
#include "sampling/plan.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"
#include "variations/formulas/fractals/sub_flame.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

using variations::SubFlamePoint;

/// Counts the sub-flames that a thread is inside, and those that it has sampled since it entered the outermost.
class SubFlameNesting {
public:
    SubFlameNesting() {
        constexpr int max_count = 16;
        count_ = depth_ == 0 ? 1 : count_ + 1;
        if (depth_ == limits::sub_flame_depth || count_ > max_count)
            throw make_error("sub-flames are limited to {} levels, and to {} within one", limits::sub_flame_depth,
                             max_count);
        ++depth_;
    }
    SubFlameNesting(const SubFlameNesting&) = delete;
    SubFlameNesting& operator=(const SubFlameNesting&) = delete;
    ~SubFlameNesting() { --depth_; }

private:
    static inline thread_local int depth_ = 0, count_ = 0;
};

/// All of a flame that counts when it is a sub-flame: its first layer, and preserve_z.
Flame as_sub_flame(const Flame& whole) {
    Flame flame;
    flame.info = whole.info;
    const Layer& layer = whole.first_layer();
    flame.layers = {{.xforms = layer.xforms,
                     .final_xforms = layer.final_xforms,
                     .palette = layer.palette,
                     .smooth_gradient = layer.smooth_gradient}};
    for (Xform& xform : flame.first_layer().final_xforms)
        xform.colour_type = xform.colour_type.value_or(ColourType::diffusion);
    // A plan works out z only if its camera can show it. That camera is not used here.
    flame.camera.view3d.pitch = 1;
    return flame;
}

Component with_rgb(const Flame& flame) {
    Component component = Components(flame, Look::jwildfire)[0];
    component.plots_rgb = true;
    return component;
}

/// Runs a sub-flame as JWildfire does within a variation, which is not quite how it runs a flame.
class SubFlameWalker {
public:
    explicit SubFlameWalker(const Flame& flame)
        : layer_(flame.first_layer()),
          plan_(with_rgb(flame), Look::jwildfire, Grid{1, 1}, {}), evaluator_{
                                                                       plan_.tables_at(plan_.time_samples.front())} {
        restart();
    }

    SubFlamePoint next() {
        constexpr int max_steps = 1000;
        for (int steps = 1; step().opacity <= random_.uniform() && steps < max_steps;) ++steps;
        Point<double> seen = walker_.point;
        evaluator_.apply_finals(seen, random_, walker_.memory);
        if (!std::isfinite(walker_.point.position.x + walker_.point.position.y + walker_.point.z)) restart();
        const auto& palette =
            Record<double>{evaluator_.tables.values}.view<RgbPalette<double>>(evaluator_.tables.palette_offset());
        const float rgb = packed(seen.rgb);
        // A point does not say where its RGB came from, so one that is not the palette's is taken for a variation's.
        const bool is_own = may_set_rgb_ && rgb != packed(palette.at_coordinate(seen.colour));
        const auto kind = seen.hidden != 0 ? SubFlamePoint::hidden
                          : is_own         ? SubFlamePoint::with_own_rgb
                                           : SubFlamePoint::from_palette;
        return {float(seen.position.x), float(seen.position.y), float(seen.z), float(seen.colour), rgb, float(kind)};
    }

    u64 steps_taken() const { return steps_taken_; }

private:
    void restart() {
        constexpr int warm_up = 42;
        walker_ = {{{random_.uniform() - 0.5, random_.uniform() - 0.5}, 0, random_.uniform()},
                   {},
                   plan_.structure.has_xaos ? 1U : 0U};
        for (int steps = 0; steps < warm_up; ++steps) step();
    }

    /// Takes one step, and returns the xform that it took.
    const Xform& step() {
        ++steps_taken_;
        const u32 xform = evaluator_.choose(walker_.row, random_.stream.next());
        evaluator_.apply(xform, walker_.point, random_, walker_.memory);
        if (plan_.structure.has_xaos) walker_.row = xform + 1;
        return layer_.xforms[xform];
    }

    static float packed(Vec3<double> rgb) {
        const auto level = [](double channel) { return int(variations::clamp(channel + 0.5, 0.0, 255.0)); };
        return float(level(rgb.xy.x) << 16 | level(rgb.xy.y) << 8 | level(rgb.z));
    }

    const Layer& layer_;
    SamplePlan plan_;
    Interpreter<double> evaluator_;
    bool may_set_rgb_ = std::ranges::any_of(plan_.structure.operations, [](const Operation& operation) {
        return variation_types()[operation.type].has(trait::sets_rgb);
    });
    Random<double> random_{make_stream(scramble(1)), false};
    Walker<double> walker_{};
    u64 steps_taken_ = 0;
};

} // namespace

std::vector<float> sample_sub_flame(const std::string& text) {
    const SubFlameNesting nesting;
    const Flame flame = as_sub_flame(read_sub_flame(text, {}));
    SubFlameWalker walker(flame);
    std::vector<float> table;
    table.reserve(sub_flame_points * sizeof(SubFlamePoint) / sizeof(float));
    // A flame whose points are mostly invisible or bad gets fewer of them, so that it takes no more than some seconds.
    for (std::size_t i = 0; i < sub_flame_points && walker.steps_taken() < 16 * sub_flame_points; ++i) {
        const auto [x, y, z, colour, rgb, kind] = walker.next();
        table.insert(table.end(), {x, y, z, colour, rgb, kind});
    }
    return table;
}

} // namespace kiln
