#include "flame/editing/controls.hpp"

#include "flame/editing/xforms.hpp"
#include "flame/limits.hpp"
#include "flame/settings.hpp"
#include "variations/catalog.hpp"
#include "variations/kernel/geometry.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::editing {
namespace {

using Kind = Control::Kind;
using Range = Control::Range;

constexpr Range any_number, not_negative{Kind::number, 0}, fraction{Kind::fraction, 0, 1},
    angle{Kind::degrees, -180, 180};
constexpr Range between(double minimum, double maximum) { return {Kind::slider, minimum, maximum}; }
constexpr Range logarithmic(double minimum, double maximum) { return {Kind::logarithmic, minimum, maximum}; }
constexpr Range whole(double minimum, double maximum) { return {Kind::whole, minimum, maximum}; }

/// Lists the controls of one flame. It has a public function for each group.
class ControlLister {
public:
    ControlLister(Flame& flame, Look look, Place place) : flame_(flame), look_(look), place_(place) {}

    std::vector<Control> controls;

    void frame() {
        Camera& camera = flame_.camera;
        add("Centre x", camera.centre[0], any_number);
        add("Centre y", camera.centre[1], any_number, "As in the file, y grows downwards.");
        add("Scale", camera.scale, any_number, "Pixels for each unit of the plane.");
        if (values_.has_zoom)
            add("Zoom", camera.zoom, values_.has_negative_zoom ? any_number : not_negative,
                "Each step doubles the scale, and takes four times the samples.");
        if (!values_.has_zoom || camera.magnification != 1)
            add("Magnification", camera.magnification, any_number, "A factor on the scale.");
        add("Rotation", std::remainder(camera.rotate, 360.0), angle, "Clockwise.",
            [&](double degrees) { camera.rotate = degrees; });
    }

    void camera_3d() {
        if (!values_.has_3d_camera) return;
        Camera3d& view = flame_.camera.view3d;
        add_radians("Pitch", view.pitch, "Tilts the plane away from the camera.");
        add_radians("Yaw", view.yaw, "Turns the plane before it is tilted.");
        if (values_.has_space_camera) add_radians("Bank", view.bank, "Tilts the plane to one side.");
        add("Perspective", view.perspective, any_number, "At 0, far things are as large as near ones.");
        if (values_.has_space_camera) {
            add("Camera x", view.position[0], any_number);
            add("Camera y", view.position[1], any_number);
            add("Camera height", view.position[2], any_number);
        } else {
            add("Camera height", view.zpos, any_number, "How far above the plane the camera aims.");
        }
        add("Depth of field", view.dof, any_number, "Blurs what is out of focus.");
        if (values_.has_space_camera) return;
        add("Blur curve", view.blur_curve, not_negative, "Above 0, that blur grows towards the frame's edges.");
        if (values_.app != SourceApp::fractorium)
            add("Keep depth", flame_.info.new_linear, "Without this, most xforms flatten their points.");
    }

    void focus() {
        if (!values_.has_space_camera) return;
        Camera3d& view = flame_.camera.view3d;
        DepthOfField& field = view.depth_of_field;
        add("Blur scale", field.scale, not_negative, "A factor on the depth of field.");
        add("Blur fill", field.fade, fraction, "At 0 a blurred point is a ring, and at 1 a disc.");
        add("Focus on a point", field.has_focus, "Otherwise all that is beyond one depth is blurred.");
        if (field.has_focus) {
            add("Focus x", field.focus[0], any_number);
            add("Focus y", field.focus[1], any_number);
            add("Focus z", field.focus[2], any_number);
            add("Sharp area", field.area, not_negative);
            add("Blur exponent", field.exponent, logarithmic(0.1, 10));
        } else {
            add("Sharp depth", view.zpos, any_number);
        }
        add("Fog", view.depth_fade.strength, not_negative, "Diminish z: far points fade to a colour.");
        add("Fog depth", view.depth_fade.depth, any_number, "The depth at which the fog begins.");
        add("Fog colour", view.depth_fade.colour);
    }

    void tone() {
        Tone& tone = flame_.tone;
        add("Brightness", tone.brightness, logarithmic(0.05, 1000));
        add("Gamma", tone.gamma, between(0.1, 10), "Higher values bring out the faint parts.");
        add("Gamma threshold", gamma_threshold_of(tone, look_), between(0, 0.2),
            "Below this density gamma eases off, which hides stray samples.",
            [&](double value) { tone.gamma_threshold = value; });
        add("Vibrancy", tone.vibrancy, between(0, 2), "At 1, gamma leaves saturation alone. At 0 it washes it out.");
        if (values_.has_highlight_power)
            add("Highlight power", highlight_power_of(tone, look_), between(-1, 2),
                "How the brightest parts fade to white. At -1 each channel just clips.",
                [&](double value) { tone.highlight_power = value; });
        if (values_.has_fixed_density_scale)
            add("Density scale", tone.logscale_k2, not_negative,
                "Fractorium's K2. Above 0, the picture brightens with its quality.");
        if (!values_.has_radial_filter) return;
        add("Contrast", tone.contrast, logarithmic(0.05, 10));
        add("Saturation", tone.saturation, between(0, 2));
        add("White level", tone.white_level, between(20, 500), "Lower values make colours stronger.");
        add("Faint brightness", tone.low_density_brightness, any_number, "Lifts the parts that have few samples.");
        add("Red balance", tone.balance[0], between(0, 3));
        add("Green balance", tone.balance[1], between(0, 3));
        add("Blue balance", tone.balance[2], between(0, 3));
    }

    void background() {
        Tone& tone = flame_.tone;
        if (!values_.has_radial_filter) return add("Background", tone.background);
        add("Flame opacity", tone.foreground_opacity, between(0, 2), "Higher values let more background through.");
        const int kind = !tone.gradient ? 0 : !tone.gradient->centre ? 1 : 2;
        add_choice("Kind", kind, {"One colour", "Four corners", "Corners and centre"}, "", [&](double chosen) {
            const Rgb plain = tone.background;
            if (chosen == 0) return tone.gradient.reset();
            if (!tone.gradient) tone.gradient = {{plain, plain, plain, plain}};
            tone.gradient->centre = chosen == 2 ? std::optional(tone.gradient->centre.value_or(plain)) : std::nullopt;
        });
        if (!tone.gradient) return add("Background", tone.background);
        const std::array corners{"Upper left", "Upper right", "Lower left", "Lower right"};
        for (std::size_t index = 0; index < corners.size(); ++index) add(corners[index], tone.gradient->corners[index]);
        if (tone.gradient->centre) add("Centre", *tone.gradient->centre);
    }

    void mixer() {
        if (values_.has_radial_filter)
            add_choice("Channel mixer", flame_.tone.mixer.mode, {"Off", "Brightness only", "Each channel", "Full mix"});
    }

    void filter() {
        Filter& filter = flame_.filter;
        add("Supersample", flame_.sampling.supersample, whole(1, limits::supersample),
            "Cells along each pixel of an exported picture. The live picture does not use it.");
        add("Filter radius", filter.radius, {Kind::fraction, 0, 3},
            "In pixels. A wider filter is smoother and softer.");
        if (values_.has_radial_filter) {
            add_keywords("Filter shape", filter.kernel);
            if (filter.kernel != RadialKernel::adaptive) return;
            add("Smooth below", filter.adaptive_density, fraction, "The density below which the filter widens.");
            add("Sharpen above", filter.adaptive_sharpness, not_negative, "How steep an edge must be to stay sharp.");
        } else if (values_.filter_names != FilterNames::all_gaussian) {
            add_keywords("Filter shape", filter.shape);
        }
        if (values_.estimation == Estimation::never) return;
        add("Estimator radius", filter.estimator_radius, {Kind::fraction, 0, 20},
            "Density estimation blurs the sparsest parts by this many pixels. 0 turns it off.");
        if (filter.estimator_radius == 0) return;
        add("Estimator minimum", filter.estimator_minimum, {Kind::fraction, 0, filter.estimator_radius},
            "The blur of the densest parts.");
        add("Estimator curve", filter.estimator_curve, {Kind::fraction, 0.25, 2},
            "Higher values end the blur at a lower density.");
    }

    void sampling() {
        Sampling& sampling = flame_.sampling;
        add("Final quality", sampling.quality, logarithmic(1, 1e6), "Samples per pixel that kiln render takes.");
        if (values_.has_passes) add("Passes", sampling.passes, whole(1, 16), "Exports filter each pass on its own.");
        add("Orbit length", sampling.orbit_length, not_negative, "The steps before an orbit starts afresh.");
        add("Warm-up", sampling.warm_up, not_negative, "The first steps of each orbit, which are not drawn.");
        if (values_.has_rand_range)
            add("Start range", sampling.rand_range, not_negative, "Orbits start within this distance of each axis.");
        add_keywords("Random numbers", sampling.randomness);
        if (values_.has_antialiasing) {
            add("Antialias amount", sampling.antialiasing.chance, fraction, "The share of samples that are shaken.");
            add("Antialias radius", sampling.antialiasing.radius, between(0, 2));
        }
        if (!values_.has_motion_curves) return;
        CurveAnimation& animation = flame_.animation;
        add("Motion copies", animation.blur_length, whole(0, 100), "Blurs what the motion curves move.");
        if (animation.blur_length == 0) return;
        add("Motion step", animation.blur_step, any_number, "The frames between two copies.");
        add("Motion decay", animation.blur_decay, fraction, "How quickly the copies darken.");
    }

    void post_symmetry() {
        if (!values_.has_antialiasing) return;
        PostSymmetry& symmetry = flame_.sampling.post_symmetry;
        add_choice("Symmetry", symmetry.kind, {"None", "Left and right", "Above and below", "Round a point"});
        if (symmetry.kind == PostSymmetry::Kind::none) return;
        add("Symmetry x", symmetry.centre[0], any_number);
        add("Symmetry y", symmetry.centre[1], any_number);
        if (symmetry.kind == PostSymmetry::Kind::point) return add("Order", symmetry.order, whole(1, 64));
        add("Gap", symmetry.distance, any_number, "The distance between the flame and its mirror image.");
        add("Lean", symmetry.rotation, angle);
    }

    void post_blur() {
        if (!values_.has_antialiasing) return;
        PostBlur& blur = flame_.sampling.post_blur;
        add("Blur radius", blur.radius, whole(0, 20), "In cells. 0 turns the blur off.");
        if (blur.radius == 0) return;
        add("Sharp share", blur.fade, fraction, "The share of the samples that are not blurred.");
        add("Falloff", blur.falloff, between(0, 10));
    }

    void layer() {
        Layer& layer = flame_.layers.at(place_.layer);
        add("Visible", layer.visible);
        add("Layer weight", layer.weight, {Kind::fraction, 0, 2}, "It multiplies the layer's colours.");
        add("Layer density", layer.density, between(0, 1), "Below 1, the layer leaves out some of its samples.");
    }

    void palette() {
        Layer& layer = flame_.layers.at(place_.layer);
        const char* help = "Blends neighbouring colours of the palette.";
        if (values_.has_smooth_gradient)
            add("Smooth palette", layer.smooth_gradient, help);
        else if (values_.has_palette_mode)
            add("Smooth palette", palette_mode_of(layer, look_) == PaletteMode::linear, {Kind::toggle}, help,
                [&](double on) { layer.palette_mode = on != 0 ? PaletteMode::linear : PaletteMode::step; });
    }

    void xform() {
        Xform& xform = chosen_xform();
        const bool is_final = place_.xform >= flame_.layers[place_.layer].xforms.size();
        if (!is_final)
            add("Weight", xform.weight, not_negative, "How often it is chosen, against the others' weights.");
        if (values_.has_colour_types) {
            const ColourType type = colour_type_of(xform, is_final, look_);
            add_choice("Colour type", int(type),
                       {"Diffusion", "None", "Distance", "Cyclic", "Target colour", "Target in the palette"},
                       "How it changes the colour of its points.",
                       [&](double chosen) { xform.colour_type = ColourType(int(chosen)); });
            if (type == ColourType::target) add("Target", xform.target_colour);
        }
        add("Colour index", xform.colour, fraction, "The place in the palette that it draws points towards.");
        add("Colour speed", xform.colour_speed, fraction,
            "How far it draws them: 0 leaves their colour, and 1 replaces it.");
        add("Opacity", xform.opacity, fraction, "At 0 it still moves points, but they leave no mark.");
        const auto writes_colour = [](const Variation& variation) { return variation.type->has(trait::writes_colour); };
        if (std::ranges::any_of(xform.variations, writes_colour))
            add("Direct colour", xform.direct_colour, fraction, "How much of the colour comes from its variations.");
    }

    void colour_modifiers() {
        if (!values_.has_colour_types) return;
        const auto add_modifier = [&](const char* label, const char* speed, ColourModifiers::Modifier& modifier) {
            add(label, modifier.value, {Kind::fraction, -1, 1},
                "The change towards which this xform draws its points.");
            add(speed, modifier.symmetry, between(-1, 1), "At -1 it replaces their change, and at 1 it leaves it.");
        };
        ColourModifiers& modifiers = chosen_xform().modifiers;
        add_modifier("Gamma change", "Gamma speed", modifiers.gamma);
        add_modifier("Contrast change", "Contrast speed", modifiers.contrast);
        add_modifier("Saturation change", "Saturation speed", modifiers.saturation);
        add_modifier("Hue change", "Hue speed", modifiers.hue);
    }

private:
    using Setter = std::function<void(double)>;

    Xform& chosen_xform() { return xform_at(flame_.layers.at(place_.layer), place_.xform); }

    void add(const char* label, double value, Range range, const char* help, const Setter& set) {
        controls.push_back(
            {label, help, range, value, [set](const Control::Value& given) { set(std::get<double>(given)); }});
    }
    void add(const char* label, double& setting, Range range, const char* help = "") {
        add(label, setting, range, help, [&](double value) { setting = value; });
    }
    void add(const char* label, int& setting, Range range, const char* help = "") {
        add(label, setting, range, help,
            [&](double value) { setting = int(std::clamp(std::round(value), -2e9, 2e9)); });
    }
    void add(const char* label, bool& setting, const char* help = "") {
        add(label, setting, {Kind::toggle}, help, [&](double value) { setting = value != 0; });
    }
    void add(const char* label, Rgb& setting) {
        controls.push_back(
            {label, "", {Kind::colour}, setting, [&](const Control::Value& given) { setting = std::get<Rgb>(given); }});
    }
    void add_radians(const char* label, double& setting, const char* help) {
        add(label, std::remainder(setting * 180 / pi, 360.0), angle, help,
            [&](double degrees) { setting = degrees * pi / 180; });
    }
    void add_choice(const char* label, int chosen, std::vector<std::string> choices, const char* help,
                    const Setter& set) {
        add(label, chosen, {Kind::choice}, help, set);
        controls.back().choices = std::move(choices);
    }
    template <class Enum> void add_choice(const char* label, Enum& setting, std::vector<std::string> choices) {
        add_choice(label, int(setting), std::move(choices), "", [&](double chosen) { setting = Enum(int(chosen)); });
    }
    /// Adds a choice among the words that files have for a setting.
    template <class Enum> void add_keywords(const char* label, Enum& setting) {
        std::vector<std::string> words;
        for (const std::string_view word : keywords(setting)) words.push_back(lower_case(word));
        add_choice(label, setting, std::move(words));
    }

    Flame& flame_;
    Look look_;
    Place place_;
    const LookValues& values_ = values_of(look_);
};

} // namespace

std::vector<Control> controls_of(ControlGroup group, Flame& flame, Look look, Place place) {
    ControlLister lister(flame, look, place);
    switch (group) {
    case ControlGroup::frame: lister.frame(); break;
    case ControlGroup::camera_3d: lister.camera_3d(); break;
    case ControlGroup::focus: lister.focus(); break;
    case ControlGroup::tone: lister.tone(); break;
    case ControlGroup::background: lister.background(); break;
    case ControlGroup::mixer: lister.mixer(); break;
    case ControlGroup::filter: lister.filter(); break;
    case ControlGroup::sampling: lister.sampling(); break;
    case ControlGroup::post_symmetry: lister.post_symmetry(); break;
    case ControlGroup::post_blur: lister.post_blur(); break;
    case ControlGroup::layer: lister.layer(); break;
    case ControlGroup::palette: lister.palette(); break;
    case ControlGroup::xform: lister.xform(); break;
    case ControlGroup::colour_modifiers: lister.colour_modifiers(); break;
    }
    return std::move(lister.controls);
}

void set_control(ControlGroup group, Flame& flame, Look look, Place place, std::string_view label,
                 const Control::Value& value) {
    for (const Control& control : controls_of(group, flame, look, place))
        if (control.label == label) return control.set(value);
}

} // namespace kiln::editing
