#pragma once
// Small flames whose pictures can be worked out, and the shortest way from one to its histogram.

#include "backends/device.hpp"
#include "flame/io/read.hpp"
#include "sampling/plan_batch.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <fmt/format.h>

namespace kiln::test {

/// A 64x64 view of the unit square, whose palette runs from (255, 0, 51) to (0, 255, 51).
inline Flame flame_of(std::string_view xforms, std::string_view attributes = "") {
    return FlameFile::parse(fmt::format(R"(<flame size="64 64" center="0.5 0.5" scale="64" {}>{}
        <color index="0" rgb="255 0 51"/><color index="255" rgb="0 255 51"/></flame>)",
                                        attributes, xforms),
                            "test.flame")
        .flame(0);
}

/// Sierpinski's gasket: xform 0 fills the top left quarter, 1 the top right and 2 the bottom left, each in one colour.
inline Flame gasket(std::string_view attributes = "") {
    return flame_of(R"(
        <xform weight="5" color="0" color_speed="1" linear="1" coefs="0.5 0 0 0.5 0 0"/>
        <xform weight="3" color="1" color_speed="1" linear="1" coefs="0.5 0 0 0.5 0.5 0"/>
        <xform weight="2" color="0.5" color_speed="1" linear="1" coefs="0.5 0 0 0.5 0 0.5"/>)",
                    attributes);
}

/// Half of the samples fall in cell (20, 20), in the first colour; the others are spread over the frame.
inline Flame hot_pixel() {
    return flame_of(R"(
        <xform weight="1" color="0" color_speed="1" linear="1" coefs="0 0 0 0 0.32 0.32"/>
        <xform weight="1" color="0" color_speed="1" square="0.99" post="1 0 0 1 0.5 0.5"/>)");
}

/// Something of everything: random and transcendental variations, posts, xaos, bad points and a final xform.
inline Flame busy(std::string_view attributes = "") {
    return flame_of(R"(
        <xform weight="2" color="0.1" julian="0.8" julian_power="3" julian_dist="-1" coefs="0.9 0.2 -0.2 0.9 0.1 0" chaos="1 2 1 1 1"/>
        <xform weight="1" color="0.9" spherical="0.4" swirl="0.2" coefs="0.7 -0.3 0.3 0.7 0.4 0.2" post="1 0 0.1 1 0 0.2"/>
        <xform weight="1" color="0.4" spherical="0.3" swirl="0.4" coefs="0.6 0.1 0.1 0.8 -0.4 0.2" post="1 0 0 0.9 0.3 0"/>
        <xform weight="0.5" color="0.6" pre_blur="0.3" bubble="0.7" chaos="1 1 1 0 1"/>
        <xform weight="0.05" color="0.3" perspective="1"/>
        <finalxform color="0" color_speed="0" opacity="0.8" eyefish="0.5" post="1 0 0 1 0.5 0.5"/>)",
                    attributes);
}

/// A variation in JWildfire's form, with its defaults but for the named parameters.
inline Variation jwildfire_variation(std::string_view name, double weight,
                                     std::initializer_list<std::pair<std::string_view, double>> parameters = {}) {
    const VariationAttribute form = resolve_attribute(name, Dialect::jwildfire).value();
    Variation variation{form.type, form.stage, weight, default_parameters(*form.type, Dialect::jwildfire)};
    for (const auto& [key, value] : parameters)
        variation.parameters.at(find_parameter(*form.type, key).value()) = value;
    return variation;
}

/// The gasket with what few flames have: a formula, a variation that keeps state, a moved one and hidden points.
inline Flame rare() {
    Flame flame = gasket();
    std::vector<Xform>& xforms = flame.first_layer().xforms;
    xforms[0].variations.push_back(jwildfire_variation("polarplot2d_wf", 0.1));
    xforms[1].variations.push_back(jwildfire_variation("mandelbrot", 0.1));
    xforms[1].variations.emplace_back(jwildfire_variation("swirl", 0.1)).moved_to = Stage::post;
    xforms[2].variations.push_back(jwildfire_variation("post_circlecrop", 1));
    return flame;
}

/// The same flame with samples that the jwildfire look puts in the cells that the other looks do.
inline Flame on_plain_cells(Flame flame) {
    flame.sampling.antialiasing.chance = 0;
    for (double& coordinate : flame.camera.centre) coordinate += 0.5 / flame.camera.scale;
    return flame;
}

/// All that the GPU's general kernel has of the jwildfire look: bad points, xaos, opacity and two final xforms.
inline Flame jwildfire_basics(std::string_view attributes = "") {
    return flame_of(R"(
        <xform weight="500" color="0" linear="1" coefs="0.5 0.1 0 0.5 0 0" chaos="1 2 1 1"/>
        <xform weight="300" color="1" symmetry="0.4" linear="1" coefs="0.5 0 0 0.5 0.5 0" opacity="0.6"/>
        <xform weight="200" color="0.5" linear="1" coefs="0.5 0 0 0.5 0 0.5" opacity="0"/>
        <xform weight="1" color="0.2" linear="1e200" coefs="1e200 0 0 1 0 0" post="1e200 0 0 1 0 0"/>
        <finalxform sinusoidal="1"/>
        <finalxform linear="0.9" color="1" color_type="DIFFUSION" post="1 0 0 1 0.1 0.1"/>)",
                    fmt::format(R"(version="JWildfire" {})", attributes));
}

/// The same with all the rest: 3D affines and camera, colour types and modifiers, post symmetry and post blur.
inline Flame jwildfire_in_full() {
    Flame flame = jwildfire_basics(R"(preserve_z="1" cam_pitch="0.3" cam_roll="0.1" cam_persp="0.2" cam_dof="0.3"
        new_dof="1" cam_zdimish="2" cam_zdimdist="0.4" cam_zdimcolor="0 0.5 1" post_blur_radius="1"
        post_symmetry_type="POINT" post_symmetry_centre_x="0.5" post_symmetry_centre_y="0.5")");
    Layer& layer = flame.first_layer();
    layer.xforms[0].affine3d.yz = {0.9, 0.1, 0, 0.2, 0.5, 0.1};
    layer.xforms[1].post3d.xz = {0.9, 0.1, 0, 0.2, 0.5, 0.1};
    layer.xforms[0].colour_type = ColourType::distance;
    layer.xforms[1].colour_type = ColourType::target_gradient;
    layer.xforms[1].modifiers = {{0.2, 0}, {0.3, 0.5}, {-0.5, 0}, {0.2, -1}};
    layer.final_xforms[1].colour_type = ColourType::target;
    return flame;
}

/// The same flame with weighted bins.
inline Flame translucent(Flame flame) {
    flame.first_layer().xforms[1].opacity = 0.6;
    return flame;
}

inline Flame enlarged(Flame flame, int width, int height) {
    flame.camera.scale *= double(width) / flame.camera.width;
    flame.camera.width = width;
    flame.camera.height = height;
    return flame;
}

/// One cell for each pixel, and no gutter.
inline std::shared_ptr<const SamplePlan> plan_of(Flame flame, u64 samples, const SampleOptions& sampling = {},
                                                 Look look = Look::flam3) {
    flame.sampling.quality = double(samples) / flame.camera.width / flame.camera.height;
    return std::make_shared<SamplePlan>(flame, look, Grid{flame.camera.width, flame.camera.height}, sampling);
}

inline PlanPart range_of(const std::shared_ptr<const SamplePlan>& plan, const SampleRange& range) {
    return {plan, plan->format.grid, range};
}

struct Rendered {
    Statistics statistics;
    Histogram histogram;

    /// A channel's sum over the cells from (left, top) up to (right, bottom).
    double sum(int channel, int left, int top, int right, int bottom) const {
        u64 total = 0;
        for (int row = top; row < bottom; ++row)
            for (int column = left; column < right; ++column) total += histogram.at(column, row, channel);
        return double(total);
    }
    double sum(int channel) const {
        return sum(channel, 0, 0, histogram.format.grid.columns(), histogram.format.grid.rows());
    }

    /// Of a 64x64 picture: 0 is the top left, 1 the top right, 2 the bottom left.
    double quarter(int channel, int which) const {
        return sum(channel, which % 2 * 32, which / 2 * 32, which % 2 * 32 + 32, which / 2 * 32 + 32);
    }
    double share_of_quarter(int which) const { return quarter(channel::count, which) / double(statistics.iterations); }
};

inline Rendered accumulate(Device& device, const PlanPart& part, const Accumulation& accumulation = {},
                           u64 slice = ~0ULL >> 8) {
    const auto builder = device.make_histogram_builder();
    builder->start(part, accumulation);
    while (builder->progress() < 1) builder->advance(slice);
    const Statistics statistics = builder->flush();
    return {statistics, builder->histogram()};
}

inline Plans all_plans(PlanBatch batch) {
    Plans plans;
    for (;; batch = batch.next()) {
        plans.insert(plans.end(), batch.plans.begin(), batch.plans.end());
        if (!batch.next) return plans;
    }
}

Rendered accumulate_all(Device& device, const auto& plans, const Accumulation& accumulation = {}) {
    const auto builder = device.make_histogram_builder();
    for (const auto& plan : plans) {
        if (&plan == plans.data())
            builder->start(plan, accumulation);
        else
            builder->extend(plan);
        while (builder->progress() < 1) builder->advance(1ULL << 40);
    }
    const Statistics statistics = builder->flush();
    return {statistics, builder->histogram()};
}

} // namespace kiln::test
