#pragma once
// Patterns that the host grows once. The variations then draw their points at random.

#include "variations/formulas/common/pick.hpp"

#ifdef KILN_CATALOG
#include "variations/growth.hpp"
#endif

namespace kiln::variations {

struct GrownPoint {
    float x, y;
    float jitter_x, jitter_y; ///< The direction in which jitter moves the point.
    float level;

    template <class Real> Vec2<Real> placed(Real scale, Real jitter) const {
        return scale * Vec2<Real>{x, y} + clamp(jitter, 0, 1) * Vec2<Real>{jitter_x, jitter_y};
    }
};

/// Diffusion-limited aggregation.
template <class Real> struct DlaWf {
    KILN_VARIATION("dla_wf", from::jwildfire, (buffer_size, 800, .limits = integers(16), .at_most = 4096),
                   (max_iter, 6000, .limits = integers(), .at_most = 1000000),
                   (seed, 666, .kind = Kind::seed, .limits = integers()), (scale, 10),
                   (jitter, 0.01, .limits = reals(0.01)));
    KILN_TRAITS(trait::flat);
    KILN_TABLE(grow_aggregate, buffer_size, max_iter, seed);

    Vec2<Real> operator()(Vec2<Real>, auto& random, Table points) const {
        return weight * random_entry<GrownPoint>(points, random).placed(scale, jitter);
    }
};

template <class Real> struct SnowflakeWf {
    KILN_VARIATION("snowflake_wf", from::jwildfire, (buffer_size, 128, .limits = integers(2), .at_most = 900),
                   (max_iter, 500, .limits = integers()), (bg_freeze_level, 0.5), (fg_freeze_speed, 0.0005),
                   (diffusion_speed, 0.01), (diffusion_asymmetry, 1), (rnd_bg_noise, 0.25), (threshold, 0.65),
                   (seed, 12345, .kind = Kind::seed, .limits = integers()), (scale, 1), (jitter, 0.001),
                   (dc_color, 1, .kind = Kind::toggle, .limits = integers()), (dc_color_scale, 2),
                   (dc_color_offset, 0.1));
    KILN_TRAITS(trait::flat | trait::writes_colour);
    KILN_TABLE(grow_snowflake, SnowflakeSettings{buffer_size, max_iter, seed, bg_freeze_level, rnd_bg_noise,
                                                 fg_freeze_speed, diffusion_speed, diffusion_asymmetry, threshold});

    void apply(Stage stage, XformState<Real>& state, auto& random, Table table) const {
        const int count = table.size / int(sizeof(GrownPoint) / sizeof(float));
        if (count == 0) return;
        // JWildfire rounds the index, which halves the chance of the first and the last point.
        const GrownPoint point =
            reinterpret_cast<const GrownPoint*>(table.values)[int(random.uniform() * (count - 1) + 0.5)];
        if (dc_color > 0) state.colour = dc_color_offset + dc_color_scale * point.level;
        state.write(stage, weight * point.placed(scale, jitter));
    }
};

} // namespace kiln::variations
