#include "sampling/step_settings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

Affine<double> make_camera(const Flame& flame, Look look, const Grid& grid) {
    const double zoom = grid.supersample * pixels_per_unit(flame, look), turn = flame.camera.rotate * pi / 180;
    Affine<double> camera{zoom * cos(turn), -zoom * sin(turn), 0, zoom * sin(turn), zoom * cos(turn), 0};
    const Vec2<double> centre = camera({flame.camera.centre[0], flame.camera.centre[1]});
    camera.c = grid.columns() / 2.0 - centre.x;
    camera.f = grid.rows() / 2.0 - centre.y;
    return camera;
}

DepthCamera<double> make_depth_camera(const Flame& flame, Look look) {
    const Camera3d& view = flame.camera.view3d;
    DepthCamera<double> camera{cos(view.yaw),   sin(view.yaw), cos(view.pitch),
                               sin(view.pitch), view.zpos,     view.perspective};
    const double blur = 0.1 * view.dof;
    if (view.blur_curve == 0) {
        camera.blur = blur;
        return camera;
    }
    // Fractorium's blur grows towards the edges of its histogram, whose gutter is ten pixels.
    const auto growth = [&](int pixels) {
        return blur * 25 / view.blur_curve / std::pow((pixels / 2.0 + 10) / pixels_per_unit(flame, look), 2);
    };
    camera.blur_by_x = growth(flame.camera.width);
    camera.blur_by_y = growth(flame.camera.height);
    return camera;
}

} // namespace

double zoom_of(const Flame& flame, Look look) {
    if (!values_of(look).has_zoom) return 0;
    return values_of(look).has_negative_zoom ? flame.camera.zoom : std::max(flame.camera.zoom, 0.0);
}

double pixels_per_unit(const Flame& flame, Look look) {
    return flame.camera.scale * flame.camera.magnification * std::exp2(zoom_of(flame, look));
}

bool has_depth_camera(const Flame& flame, Look look) {
    return values_of(look).has_3d_camera && flame.camera.view3d.is_in_use();
}

u32 opacity_extras(const WeightTable& weights, const KernelStructure& structure) {
    const std::vector<u32>& classes = weights.class_of_xform;
    if (std::ranges::count(classes, 1U) == std::ssize(classes)) return 0;
    // A final xform that remembers points has to see them all.
    const bool may_skip = structure.has_final && structure.memory_size == 0 && std::ranges::count(classes, 0U) != 0;
    return extra::weight_classes | (may_skip ? extra::unseen_skips_final : 0);
}

StepSettings<double> make_step_settings(const Flame& flame, Look look, const Grid& grid, const SampleOptions& options,
                                        const ColourTable& colours) {
    const LookValues& values = values_of(look);
    const bool final_is_optional = !flame.first_layer().final_xforms.empty() && values.has_final_opacity;
    StepSettings<double> settings{
        .camera = make_camera(flame, look, grid),
        .depth_camera = make_depth_camera(flame, look),
        .colour_scale = colours.scale,
        .colour_spread = colours.spread,
        .colour_bias = colours.bias - colours.spread,
        .wrap_colour_below = colours.wrap_below,
        .bad_limit = values.has_bad_limit ? flam3_bad_limit : std::numeric_limits<double>::infinity(),
        .start_range = values.has_rand_range ? flame.sampling.rand_range : 1,
        .final_opacity = final_is_optional ? flame.first_layer().final_xforms[0].opacity : 1,
        .jitter = options.jitter * grid.supersample,
        .zero = 0,
        .last_colour = colours.last_position,
        .load_rounds = options.box_muller_rounds,
        .columns = u32(grid.columns()),
        .rows = u32(grid.rows()),
        .first_row = 0,
        .dither_mask = colours.dither_mask,
        .colour_page = 0,
        .box_muller = flame.sampling.randomness == Randomness::box_muller,
        .blurs_by_depth = flame.camera.view3d.dof != 0,
        .restarts_bad_final = values.restarts_bad_final,
    };
    if (settings.jitter != 0 || settings.load_rounds != 0) settings.extras |= extra::jitter;
    if (settings.final_opacity < 1) settings.extras |= extra::final_opacity;
    if (values.wraps_negative_colour) settings.extras |= extra::wraps_colour;
    if (!values.has_bad_limit) settings.extras |= extra::other_bad_limit;
    return settings;
}

} // namespace kiln
