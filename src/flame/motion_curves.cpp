#include "flame/motion_curves.hpp"

#include "flame/limits.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <initializer_list>
#include <map>
#include <numbers>
#include <utility>

namespace kiln {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr std::string_view curve_suffix = "curve";

/// A number that a curve can replace. The curve's name is this name followed by "Curve".
struct CurveTarget {
    std::string_view name;
    double& number;
    double unit = 1;
};

bool set_target(std::initializer_list<CurveTarget> targets, std::string_view name, double value) {
    if (!name.ends_with(curve_suffix)) return false;
    name.remove_suffix(curve_suffix.size());
    const auto* found = std::ranges::find(targets, name, &CurveTarget::name);
    if (found != targets.end()) found->number = value * found->unit;
    return found != targets.end();
}

/// While one of these curves is enabled, JWildfire works out its tone anew for each frame.
bool apply_tone_curve(Flame& flame, std::string_view name, double value) {
    Tone& tone = flame.tone;
    if (name == "gammathresholdcurve") {
        tone.gamma_threshold = value;
        return true;
    }
    return set_target({{"brightness", tone.brightness},
                       {"contrast", tone.contrast},
                       {"gamma", tone.gamma},
                       {"vibrancy", tone.vibrancy},
                       {"saturation", tone.saturation},
                       {"whitelevel", tone.white_level},
                       {"lowdensitybrightness", tone.low_density_brightness},
                       {"balancered", tone.balance[0]},
                       {"balancegreen", tone.balance[1]},
                       {"balanceblue", tone.balance[2]},
                       {"pixelsperunit", flame.camera.scale},
                       {"camzoom", flame.camera.magnification}},
                      name, value);
}

bool apply_camera_curve(Camera& camera, std::string_view name, double value) {
    Camera3d& view = camera.view3d;
    DepthOfField& blur = view.depth_of_field;
    return set_target({{"centrex", camera.centre[0]},
                       {"centrey", camera.centre[1]},
                       {"camroll", camera.rotate},
                       {"campitch", view.pitch, radians_per_degree},
                       {"camyaw", view.yaw, radians_per_degree},
                       {"cambank", view.bank, radians_per_degree},
                       {"camperspective", view.perspective},
                       {"camposx", view.position[0]},
                       {"camposy", view.position[1]},
                       {"camposz", view.position[2]},
                       {"dimishz", view.depth_fade.strength},
                       {"dimzdistance", view.depth_fade.depth},
                       {"camdof", view.dof},
                       {"camz", view.zpos},
                       {"focusx", blur.focus[0]},
                       {"focusy", blur.focus[1]},
                       {"focusz", blur.focus[2]},
                       {"camdofscale", blur.scale},
                       {"camdoffade", blur.fade},
                       {"camdofexponent", blur.exponent},
                       {"camdofarea", blur.area}},
                      name, value);
}

/// `name` is what follows the plane and any "post" in the curve's name.
bool apply_affine_curve(Affine<double>& map, std::string_view name, double value) {
    const bool turns = name == "rotatecurve";
    if (!turns && name != "scalecurve")
        return set_target({{"coeff00", map.a},
                           {"coeff01", map.d},
                           {"coeff10", map.b},
                           {"coeff11", map.e},
                           {"coeff20", map.c},
                           {"coeff21", map.f}},
                          name, value);
    const std::complex<double> factor = turns ? std::polar(1.0, -value * radians_per_degree) : value;
    const std::complex first = factor * std::complex(map.a, map.d), second = factor * std::complex(map.b, map.e);
    map = {first.real(), second.real(), map.c, first.imag(), second.imag(), map.f};
    return true;
}

bool apply_variation_curve(Xform& xform, std::string_view name, double value) {
    constexpr std::string_view weight_suffix = "_amountcurve";
    const bool is_weight = name.ends_with(weight_suffix);
    if (is_weight) name.remove_suffix(weight_suffix.size());
    const auto [key, use] = split_use(std::string(name));
    const auto meaning = variation_attribute(key, SourceApp::jwildfire);
    if (!meaning || meaning->text >= 0 || is_weight != meaning->is_weight()) return false;
    int earlier_uses = 0;
    for (Variation& variation : xform.variations) {
        if (variation.type != meaning->type || variation.stage != meaning->stage) continue;
        if (use != use_mark(earlier_uses++)) continue;
        if (is_weight)
            variation.weight = value;
        else
            variation.parameters.at(meaning->parameter) =
                variation.type->parameters[meaning->parameter].clamped(value, Dialect::jwildfire);
    }
    return true;
}

struct CurveValue {
    std::string name; ///< In lower case.
    double value;
};

/// Takes the curves out of their list, and gives the values of the enabled ones in the order in which they act.
std::vector<CurveValue> take_values(std::vector<MotionCurve>& list, double frame) {
    const std::vector<MotionCurve> curves = std::exchange(list, {});
    std::map<std::string_view, std::pair<double, std::string_view>> value_and_parent;
    for (const MotionCurve& curve : curves) value_and_parent[curve.name] = {curve.spline(frame), curve.parent};
    std::vector<CurveValue> values;
    for (const MotionCurve& curve : curves) {
        if (!curve.enabled) continue;
        double sum = 0;
        auto term = value_and_parent.find(curve.name);
        for (std::size_t parents = 0; term != value_and_parent.end() && parents <= limits::curve_parents; ++parents) {
            sum += term->second.first;
            term = value_and_parent.find(term->second.second);
        }
        values.push_back({lower_case(curve.name), sum});
    }
    // Turning and scaling act on the coefficients that the other curves have set.
    std::stable_partition(values.begin(), values.end(), [](const CurveValue& one) {
        return !one.name.ends_with("rotatecurve") && !one.name.ends_with("scalecurve");
    });
    return values;
}

void apply_flame_curves(Flame& flame, const std::vector<CurveValue>& values) {
    const double plain_opacity = flame.tone.foreground_opacity;
    const PostSymmetry& symmetry = flame.sampling.post_symmetry;
    const int plain_order = symmetry.order;
    bool tone_is_renewed = false;
    for (const auto& [name, value] : values) {
        tone_is_renewed |= apply_tone_curve(flame, name, value);
        apply_curve(flame, name, value);
    }
    if (tone_is_renewed) return;
    // JWildfire keeps the tone of the plain values, in which brightness is divided by the order of symmetry.
    flame.tone.foreground_opacity = plain_opacity;
    if (symmetry.kind == PostSymmetry::Kind::point && symmetry.order != plain_order && plain_order > 0)
        flame.tone.brightness *= double(symmetry.order) / plain_order;
}

} // namespace

bool apply_curve(Flame& flame, std::string_view name, double value) {
    PostSymmetry& symmetry = flame.sampling.post_symmetry;
    if (name == "postsymmetryordercurve") {
        symmetry.order = value > 1 ? int(std::min(value + 0.5, 1e9)) : 1;
        return true;
    }
    return apply_tone_curve(flame, name, value) || apply_camera_curve(flame.camera, name, value) ||
           set_target({{"foregroundopacity", flame.tone.foreground_opacity},
                       {"postsymmetrycentrex", symmetry.centre[0]},
                       {"postsymmetrycentrey", symmetry.centre[1]},
                       {"postsymmetrydistance", symmetry.distance},
                       {"postsymmetryrotation", symmetry.rotation}},
                      name, value);
}

bool apply_curve(Layer& layer, std::string_view name, double value) {
    // A spline can overshoot its points, and no weight or chance may be negative.
    return set_target({{"weight", layer.weight}, {"density", layer.density}}, name, std::max(value, 0.0));
}

bool apply_curve(Xform& xform, std::string_view name, double value) {
    // JWildfire decides by the plain opacity whether an xform is hidden, opaque or drawn by chance.
    if (name == "opacitycurve" && (xform.opacity == 0 || xform.opacity == 1)) return true;
    if (set_target({{"weight", xform.weight}, {"opacity", xform.opacity}}, name, std::max(value, 0.0)) ||
        set_target({{"color", xform.colour}}, name, value) ||
        set_target({{"colorsymmetry", xform.colour_speed}}, name, (1 - value) / 2))
        return true;
    const std::pair<std::string_view, Affine<double>&> maps[] = {
        {"xy", xform.affine},   {"yz", xform.affine3d.yz},   {"zx", xform.affine3d.xz},
        {"xypost", xform.post}, {"yzpost", xform.post3d.yz}, {"zxpost", xform.post3d.xz}};
    for (const auto& [start, map] : maps)
        if (name.starts_with(start) && apply_affine_curve(map, name.substr(start.size()), value)) return true;
    return apply_variation_curve(xform, name, value);
}

std::vector<const MotionCurve*> motion_curves_of(const Flame& flame) {
    std::vector<const MotionCurve*> all;
    const auto add_curves_of = [&](const auto& part) {
        for (const MotionCurve& curve : part.motion_curves) all.push_back(&curve);
    };
    add_curves_of(flame.animation);
    for (const Layer& layer : flame.layers) {
        add_curves_of(layer);
        for_each_xform(layer, add_curves_of);
    }
    return all;
}

bool has_motion_curves(const Flame& flame, Look look) {
    return values_of(look_of(flame, look)).has_motion_curves && !motion_curves_of(flame).empty();
}

void multiply_scale(Flame& flame, double factor) {
    flame.camera.scale *= factor;
    std::vector<MotionCurve>& curves = flame.animation.motion_curves;
    std::string name = "pixelsperunitcurve";
    for (std::size_t parents = 0; parents <= limits::curve_parents; ++parents) {
        const auto curve = std::ranges::find(curves, name, [](const MotionCurve& one) { return lower_case(one.name); });
        if (curve == curves.end()) return;
        for (auto& [frame, scale] : curve->spline.points) scale *= factor;
        name = lower_case(curve->parent);
    }
}

Flame at_frame(Flame flame, double frame, Look look) {
    const auto values_in = [&](std::vector<MotionCurve>& curves) {
        if (!values_of(look).has_motion_curves) curves.clear();
        return take_values(curves, frame);
    };
    const auto apply_own_curves = [&](auto& part) {
        for (const auto& [name, value] : values_in(part.motion_curves)) apply_curve(part, name, value);
    };
    flame.animation.frame = frame;
    apply_flame_curves(flame, values_in(flame.animation.motion_curves));
    for (Layer& layer : flame.layers) {
        apply_own_curves(layer);
        for_each_xform(layer, apply_own_curves);
    }
    return flame;
}

int blur_copy_count(const Flame& flame, Look look) {
    return values_of(look).has_motion_curves ? std::max(flame.animation.blur_length, 0) + 1 : 1;
}

Flame blur_copy(const Flame& flame, int index, Look look) {
    if (index == 0) return at_own_frame(flame, look);
    const CurveAnimation& animation = flame.animation;
    const double length = animation.blur_length;
    Flame copy = at_frame(flame, animation.frame + (length / 2 - index) * animation.blur_step, look);
    for (Layer& layer : copy.layers)
        layer.weight *= std::max(0.01, 1 - 0.07 * index * index * animation.blur_decay / length);
    return copy;
}

} // namespace kiln
