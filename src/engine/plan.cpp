#include "engine/plan.hpp"

#include "flame/validate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

double zoom_of(const Flame& flame, Look look) {
    return look == Look::fractorium ? std::max(flame.zoom, 0.0) : flame.zoom;
}

bool tilts(const Camera3d& view) { return view.pitch != 0 || view.yaw != 0 || view.perspective != 0 || view.dof != 0; }

Orbits make_orbits(const Flame& flame, Look look, const Sampling& sampling) {
    const double samples = flame.quality * std::exp2(2 * zoom_of(flame, look)) * flame.width * flame.height;
    if (!(samples < double(most_iterations)))
        throw InputError(flame.location, "quality and zoom ask for {:.3g} iterations; the limit is {:.3g}", samples,
                         double(most_iterations));
    const u64 key = derive_key(derive_key(scramble(sampling.seed), sampling.frame), u64(sampling.pass));
    return {key, std::max(u64(std::llround(samples / flame.passes)), u64(1)), u32(flame.orbit_length),
            u32(flame.warm_up)};
}

Affine<double> make_camera(const Flame& flame, Look look, const Grid& grid) {
    const double zoom = grid.supersample * pixels_per_unit(flame, look), turn = flame.rotate * pi / 180;
    Affine<double> camera{zoom * cos(turn), -zoom * sin(turn), 0, zoom * sin(turn), zoom * cos(turn), 0};
    const Vec2<double> centre = camera({flame.centre[0], flame.centre[1]});
    camera.c = grid.columns() / 2.0 - centre.x;
    camera.f = grid.rows() / 2.0 - centre.y;
    return camera;
}

DepthCamera<double> make_depth_camera(const Flame& flame, Look look) {
    const Camera3d& view = flame.camera3d;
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
    camera.blur_by_x = growth(flame.width);
    camera.blur_by_y = growth(flame.height);
    return camera;
}

/// What the picture will not show as the file asks, though it can be drawn.
std::vector<std::string> doubts_about(const Flame& flame, Look look, const Grid& grid) {
    std::vector<std::string> doubts;
    const double reach = std::max(std::abs(flame.centre[0]), std::abs(flame.centre[1]));
    if (reach * std::numeric_limits<float>::epsilon() * std::abs(pixels_per_unit(flame, look)) * grid.supersample >
        0.25)
        doubts.emplace_back("the zoom is too deep for single precision, so the picture may show stripes or blocks");
    if (look == Look::flam3 && tilts(flame.camera3d))
        doubts.emplace_back("the flam3 look has no 3D camera; --look apophysis or --look fractorium uses it");
    if (std::ranges::any_of(flame.palette, [](const Rgba& colour) {
            return std::min({colour.r, colour.g, colour.b, colour.a}) < 0;
        }))
        doubts.emplace_back("negative palette values count as 0");
    return doubts;
}

HistogramFormat make_format(const Grid& grid, const ColourTable& colours, const WeightTable& weights) {
    const double visibility = weights.full_visibility;
    if (!colours.has_alpha && weights.weights.size() <= 2)
        return {grid, PlainBin::channels, visibility * colours.full_colour / 255, visibility, visibility};
    const double weight_unit = visibility / full_weight, byte_unit = weight_unit * 256 / 255;
    return {grid, WeightedBin::channels, byte_unit * colours.full_colour, byte_unit * colours.full_alpha, weight_unit};
}

} // namespace

double pixels_per_unit(const Flame& flame, Look look) { return flame.scale * std::exp2(zoom_of(flame, look)); }

SamplePlan::SamplePlan(const Flame& flame, Look look, const Grid& grid, const Sampling& sampling) {
    validate(flame);
    if (grid.cells() >= std::numeric_limits<u32>::max())
        throw InputError(flame.location,
                         "{}x{} at supersample {} does not fit in memory: it has {} cells, and the limit is 2^32",
                         grid.width, grid.height, grid.supersample, grid.cells());
    orbits = make_orbits(flame, look, sampling);
    const Camera3d& view = flame.camera3d;
    has_depth_camera = look != Look::flam3 && tilts(view);
    xforms = make_xform_tables(flame, look, has_depth_camera);
    for (const std::string& doubt : doubts_about(flame, look, grid))
        xforms.warnings.push_back(flame.location.prefix(doubt));
    choices = make_choice_table(flame.xforms);
    colours = make_colour_table(flame, look);
    weights = make_weight_table(flame, look);
    format = make_format(grid, colours, weights);

    const bool fractorium = look == Look::fractorium;
    const bool final_is_optional = flame.final_xform && look != Look::apophysis;
    settings = {
        .camera = make_camera(flame, look, grid),
        .depth_camera = make_depth_camera(flame, look),
        .colour_scale = colours.scale,
        .colour_spread = colours.spread,
        .colour_bias = colours.bias - colours.spread,
        .last_colour = double(colours.last_position),
        .wrap_colour_below = colours.wrap_below,
        .bad_limit = fractorium ? std::numeric_limits<double>::infinity() : 1e10,
        .start_range = fractorium ? flame.rand_range : 1,
        .final_opacity = final_is_optional ? flame.final_xform->opacity : 1,
        .jitter = sampling.jitter * grid.supersample,
        .zero = 0,
        .load_rounds = sampling.box_muller_rounds,
        .columns = u32(grid.columns()),
        .rows = u32(grid.rows()),
        .dither_mask = colours.dither_mask,
        .box_muller = flame.randomness == Randomness::box_muller,
        .blurs_by_depth = view.dof != 0,
        .restarts_bad_final = !fractorium,
        .has_weight_classes = std::ranges::any_of(weights.class_of_xform, [](u32 found) { return found != 1; }),
    };
    settings.has_extras = settings.jitter != 0 || settings.load_rounds != 0 || settings.has_weight_classes ||
                          settings.final_opacity < 1 || fractorium || has_depth_camera;
}

} // namespace kiln
