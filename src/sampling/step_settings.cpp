#include "sampling/step_settings.hpp"

#include "flame/motion_curves.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace kiln {
namespace {

/// The cells of JWildfire's histogram, which is the grid without its padding.
Vec2<double> unpadded_size(const Grid& grid) {
    return {grid.columns() - 2.0 * grid.padding, grid.rows() - 2.0 * grid.padding};
}

bool has_space_camera(const Flame& flame, Look look) {
    const Camera3d& view = flame.camera.view3d;
    const auto [x, y, z] = view.position;
    const std::array settings{view.pitch, view.yaw, view.bank, view.perspective, view.dof, view.depth_fade.strength,
                              x,          y,        z};
    return values_of(look).has_space_camera &&
           std::ranges::any_of(settings, [](double value) { return std::abs(value) > 1e-8; });
}

Affine<double> make_camera(const Flame& flame, Look look, const Grid& grid) {
    Vec2<double> cells_per_pixel{double(grid.supersample), double(grid.supersample)};
    Vec2<double> middle{grid.columns() / 2.0, grid.rows() / 2.0};
    if (values_of(look).has_antialiasing) {
        // JWildfire counts its gutter in pixels when it places a sample, and then rounds to the nearest cell.
        const Vec2<double> size = unpadded_size(grid);
        const int gutters = 2 * (grid.gutter - grid.padding);
        cells_per_pixel = {size.x / (grid.width + gutters), size.y / (grid.height + gutters)};
        middle = middle + Vec2<double>{0.5, 0.5};
    }
    const auto [across, down] = pixels_per_unit(flame, look) * cells_per_pixel;
    const double turn = turn_about_centre(flame, look) * pi / 180;
    Affine<double> camera{across * cos(turn), -across * sin(turn), 0, down * sin(turn), down * cos(turn), 0};
    const Vec2<double> centre = camera({flame.camera.centre[0], flame.camera.centre[1]});
    camera.c = middle.x - centre.x;
    camera.f = middle.y - centre.y;
    return camera;
}

/// One over a chance, which for a chance of 0 is still a number in single precision.
double inverse_chance(double chance) { return 1 / std::clamp(chance, 1e-30, 1.0); }

SpaceCamera<double> make_space_camera(const Camera& camera) {
    const Camera3d& view = camera.view3d;
    Vec3<double> x{{1, 0}, 0}, y{{0, 1}, 0}, z{{0, 0}, 1};
    const auto turn = [](Vec3<double>& real, Vec3<double>& imaginary, double angle) {
        const Vec3<double> turned = cos(angle) * real - sin(angle) * imaginary;
        imaginary = sin(angle) * real + cos(angle) * imaginary;
        real = turned;
    };
    turn(x, y, -view.yaw);
    turn(x, z, -view.bank);
    turn(y, z, view.pitch);
    turn(x, y, camera.rotate * pi / 180);
    const DepthOfField& field = view.depth_of_field;
    return {.view = {x, y, z, {{view.position[0], view.position[1]}, view.position[2]}},
            .perspective = view.perspective,
            .distance = 1 + view.position[2],
            .blur = 0.1 * view.dof * field.scale,
            .inverse_fade = inverse_chance(field.fade),
            .sharp_depth = view.zpos,
            .focus = {{field.focus[0], field.focus[1]}, field.focus[2]},
            .focus_exponent = 1 / field.exponent,
            .focus_ramp = 2.25 / std::max(field.area, 1e-20)};
}

Fade<double> make_fade(const DepthFade& fade) {
    const auto level = [&](int channel) { return std::round(255 * fade.colour[channel]); };
    return {{{level(0), level(1)}, level(2)}, fade.depth, fade.strength};
}

Antialiaser<double> make_antialiaser(const Antialiasing& antialiasing, const Grid& grid) {
    const bool acts = antialiasing.chance > 0 && antialiasing.radius > 0;
    return {{grid.columns() / 2.0 + 0.5, grid.rows() / 2.0 + 0.5},
            0.5 * unpadded_size(grid),
            acts ? inverse_chance(antialiasing.chance) : 1,
            acts ? antialiasing.radius : 0};
}

Symmetry<double> make_symmetry(const PostSymmetry& given) {
    constexpr int max_turned_copies = 64;
    const Vec2<double> centre{given.centre[0], given.centre[1]};
    const double gap = given.distance / 2, lean = -given.rotation * pi / 180;
    const int turned = std::clamp(given.order, 1, max_turned_copies);
    switch (given.kind) {
    case PostSymmetry::Kind::x_axis: return {centre, centre - Vec2<double>{gap, 0}, 2, lean, 0, {-2, 0}};
    case PostSymmetry::Kind::y_axis: return {centre, centre - Vec2<double>{0, gap}, 2, lean, 0, {0, -2}};
    // JWildfire plots the sample itself besides a whole circle of copies.
    case PostSymmetry::Kind::point: return {centre, centre, turned > 1 ? turned + 1.0 : 1, 0, tau / turned, {0, 0}};
    default: return {.copies = 1};
    }
}

/// The mean number of cells that post blur adds one sample to, counting only the samples that it spreads.
double spread_cells(const PostBlur& blur) {
    return (1 - std::clamp(blur.fade, 0.0, 1.0)) * std::pow(2 * blur.radius + 1, 2);
}

double blurred_cells(const PostBlur& blur) { return std::clamp(blur.fade, 0.0, 1.0) + spread_cells(blur); }

Spreader<double> make_spreader(const PostBlur& blur) {
    if (blur.radius == 0) return {};
    return {spread_cells(blur) / blurred_cells(blur), double(blur.radius), -std::log(2.0) * blur.falloff / blur.radius};
}

/// JWildfire tests its points once in 1000 steps of all its layers together, and counts the steps that it leaves out.
double test_period(const Component& component) {
    const double density = std::clamp(component.flame.first_layer().density, 0.0, 1.0);
    const u32 steps = 1000 / std::gcd(component.layers, 1000U);
    return std::max(std::round(steps * density * density), 1.0);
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

double turn_about_centre(const Flame& flame, Look look) {
    return has_space_camera(flame, look) ? 0 : flame.camera.rotate;
}

double pixels_per_unit(const Flame& flame, Look look) {
    return flame.camera.scale * flame.camera.magnification * std::exp2(zoom_of(flame, look));
}

StepFeatures features_of_flame(const Flame& flame, Look look) {
    const LookValues& values = values_of(look);
    const Camera3d& view = flame.camera.view3d;
    const std::vector<Xform>& finals = flame.first_layer().final_xforms;
    StepFeatures features{.final_is_optional = values.has_final_opacity && !finals.empty() && finals[0].opacity < 1,
                          .has_own_bad_limit = !values.has_bad_limit,
                          .tests_periodically = values.tests_periodically,
                          .has_depth_camera = values.has_3d_camera && !values.has_space_camera && view.is_in_use(),
                          .antialiases = values.has_antialiasing,
                          .has_space_camera = has_space_camera(flame, look),
                          .has_symmetry =
                              values.has_antialiasing && flame.sampling.post_symmetry.kind != PostSymmetry::Kind::none,
                          .spreads = has_post_blur(flame, look)};
    features.has_focus = features.has_space_camera && view.dof != 0 && view.depth_of_field.has_focus;
    features.fades = features.has_space_camera && view.depth_fade.strength > 0;
    features.has_depth = features.has_depth_camera || features.has_space_camera;
    features.blurs_by_depth = features.has_depth && view.dof != 0;
    features.plots_rgb = features.fades || features.spreads;
    return features;
}

void add_features(KernelStructure& structure, const SampleOptions& options, const ColourTable& colours,
                  const WeightTable& weights) {
    const std::vector<u32>& classes = weights.class_of_xform;
    structure.jitters = options.jitter != 0 || options.box_muller_rounds != 0;
    structure.blends_colours = colours.spread != 0;
    structure.dithers = colours.dither_mask != 0;
    structure.wraps_colour = std::isfinite(colours.wrap_below);
    structure.thins = weights.thins;
    structure.has_weight_classes = weights.thins || std::ranges::count(classes, 1U) != std::ssize(classes);
    // A final xform that remembers points has to see them all.
    structure.unseen_skips_final =
        structure.final_count != 0 && structure.memory_size == 0 && std::ranges::count(classes, 0U) != 0;
}

double cells_per_sample(const Flame& flame, Look look) {
    if (!values_of(look).has_antialiasing) return 1;
    const Sampling sampling = at_own_frame(flame, look).sampling;
    return make_symmetry(sampling.post_symmetry).copies * blurred_cells(sampling.post_blur);
}

double samples_per_quality(const Flame& flame, Look look, const Grid& grid) {
    if (!values_of(look).has_antialiasing)
        return std::exp2(2 * zoom_of(flame, look)) * flame.camera.width * flame.camera.height;
    const Vec2<double> size = unpadded_size(grid);
    return size.x * size.y / grid.supersample * cells_per_sample(flame, look);
}

StepSettings<double> make_step_settings(const Flame& flame, const Component& component, Look look, const Grid& grid,
                                        const SampleOptions& options, const ColourTable& colours) {
    const LookValues& values = values_of(look);
    const StepFeatures features = features_of_flame(flame, look);
    const StepNumbers<double> numbers{
        .camera = make_camera(flame, look, grid),
        .depth_camera = make_depth_camera(flame, look),
        .colour_scale = colours.scale,
        .colour_spread = colours.spread,
        .colour_bias = colours.bias - colours.spread,
        .wrap_colour_below = colours.wrap_below,
        .bad_limit = values.has_bad_limit ? flam3_bad_limit : std::numeric_limits<double>::infinity(),
        .test_period = test_period(component),
        .start_range = values.has_rand_range ? flame.sampling.rand_range : 1,
        .final_opacity = features.final_is_optional ? flame.first_layer().final_xforms[0].opacity : 1,
        .jitter = options.jitter * grid.supersample,
        .zero = 0,
        .rgb_scale = layer_weight(flame, look) * (rgb_steps - 1) / component.full_level,
    };
    StepSettings<double> settings{numbers,
                                  {
                                      .last_colour = colours.last_position,
                                      .load_rounds = options.box_muller_rounds,
                                      .columns = u32(grid.columns()),
                                      .rows = u32(grid.rows()),
                                      .first_row = 0,
                                      .dither_mask = colours.dither_mask,
                                      .colour_page = 0,
                                      .box_muller = flame.sampling.randomness == Randomness::box_muller,
                                      .restarts_bad_final = values.restarts_bad_final,
                                  }};
    // What is not in use stays 0, so that it does not tell two plans apart.
    if (features.antialiases) settings.antialiaser = make_antialiaser(flame.sampling.antialiasing, grid);
    if (features.has_space_camera) settings.space_camera = make_space_camera(flame.camera);
    if (features.has_symmetry) settings.symmetry = make_symmetry(flame.sampling.post_symmetry);
    if (features.spreads) settings.spreader = make_spreader(flame.sampling.post_blur);
    if (features.fades) settings.fade = make_fade(flame.camera.view3d.depth_fade);
    return settings;
}

} // namespace kiln
