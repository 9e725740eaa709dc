// The model of a flame. Members whose names start with an underscore give and take copies of a struct's parts, from
// which the classes in kiln/_flame.py are taken apart and put together.

#include "apps/python/values.hpp"

#include <nanobind/operators.h>
#include <nanobind/stl/variant.h>

#include <cstring>

namespace kiln::python {
namespace {

using Affine = kiln::Affine<double>;

template <class Owner, class Part> void copied_part(nb::class_<Owner>& type, const char* name, Part Owner::*member) {
    type.def_prop_rw(
        name, [member](const Owner& owner) { return owner.*member; },
        [member](Owner& owner, const Part& part) { owner.*member = part; });
}

/// Binds a struct whose repr lists its properties.
template <class T> nb::class_<T> settings_class(nb::module_& module, const char* name, const char* doc) {
    nb::class_<T> type = value_class<T>(module, name, doc);
    type.def(
        "__eq__",
        [](const T& self, nb::handle other) { return nb::isinstance<T>(other) && self == nb::cast<T>(other); },
        "other"_a.none());
    type.def("__repr__", [name](nb::pointer_and_handle<T> self) {
        std::string text;
        for (const nb::handle key : nb::type<T>().attr("__dict__"))
            if (const std::string word = nb::str(key).c_str();
                word[0] != '_' && !PyCallable_Check(self.h.attr(key).ptr()))
                text += (text.empty() ? "" : ", ") + word + '=' + nb::repr(self.h.attr(key)).c_str();
        return name + ('(' + text) + ')';
    });
    return type;
}

void bind_affine(nb::module_& module) {
    auto affine =
        settings_class<Affine>(module, "Affine", "The map x' = a x + b y + c, y' = d x + e y + f. y points down.");
    using Number = Given<double>;
    affine.def(
        "__init__",
        [](Affine* self, Number a, Number b, Number c, Number d, Number e, Number f) {
            new (self) Affine{a("a"), b("b"), c("c"), d("d"), e("e"), f("f")};
        },
        "a"_a = 1.0, "b"_a = 0.0, "c"_a = 0.0, "d"_a = 0.0, "e"_a = 1.0, "f"_a = 0.0);
    field(affine, "a", "The factor from x to x.", &Affine::a);
    field(affine, "b", "The factor from y to x.", &Affine::b);
    field(affine, "c", "The offset in x.", &Affine::c);
    field(affine, "d", "The factor from x to y.", &Affine::d);
    field(affine, "e", "The factor from y to y.", &Affine::e);
    field(affine, "f", "The offset in y.", &Affine::f);
    affine.def("__iter__", [](const Affine& m) -> nb::typed<nb::iterator, double> {
        return nb::iter(nb::make_tuple(m.a, m.b, m.c, m.d, m.e, m.f));
    });
    affine.def(
        "rotate", [](Affine& self, Number degrees) { self = editing::rotated(self, degrees("degrees")); }, "degrees"_a,
        "Turns the map clockwise, and keeps its offset.");
    affine.def(
        "scale", [](Affine& self, Number factor) { self = editing::scaled(self, factor("factor"), factor("factor")); },
        "factor"_a, "Scales the map, and keeps its offset.");
}

void bind_settings(nb::module_& module) {
    auto camera =
        settings_class<Camera>(module, "Camera", "Which part of the plane the picture shows, and at what size.");
    field(camera, "width", "In pixels. More of them show more of the plane.", &Camera::width);
    field(camera, "height", "In pixels.", &Camera::height);
    field(camera, "centre", "The point in the middle of the picture.", &Camera::centre);
    field(camera, "scale", "Pixels per unit, before zoom.", &Camera::scale);
    field(camera, "zoom", "Magnifies by 2 to this power, and takes 4 to this power as many samples.", &Camera::zoom);
    field(camera, "magnification", "JWildfire's factor on the scale, which adds no samples.", &Camera::magnification);
    field(camera, "rotate", "Degrees, clockwise.", &Camera::rotate);
    field(camera, "pitch", "Radians. The flam3 look has no 3D camera.", &Camera::view3d, &Camera3d::pitch);
    field(camera, "yaw", "Radians.", &Camera::view3d, &Camera3d::yaw);
    field(camera, "perspective", "0 for none.", &Camera::view3d, &Camera3d::perspective);
    field(camera, "zpos", "The camera's height.", &Camera::view3d, &Camera3d::zpos);
    field(camera, "dof", "The strength of the depth of field's blur.", &Camera::view3d, &Camera3d::dof);

    auto sampling = settings_class<Sampling>(module, "Sampling", "How many samples are drawn, and how.");
    field(sampling, "quality", "Samples per pixel, before zoom.", &Sampling::quality);
    field(sampling, "supersample", "Histogram cells to a pixel, each way.", &Sampling::supersample);
    field(sampling, "passes", "Histograms that are filtered apart and then added.", &Sampling::passes);
    field(sampling, "orbit_length", "The plotted steps of an orbit.", &Sampling::orbit_length);
    field(sampling, "warm_up", "The steps at the start of an orbit that are not plotted.", &Sampling::warm_up);
    field(sampling, "randomness", "'flam3' or 'box-muller', for starting points and Gaussian blurs.",
          &Sampling::randomness);
    field(sampling, "temporal_samples", "The instants in a frame's motion blur.", &Sampling::temporal_samples);
    field(sampling, "temporal_filter_width", "The length of motion blur, in frames.", &Sampling::temporal_filter_width);

    auto filter = settings_class<Filter>(module, "Filter", "The spatial filter and the density estimator.");
    field(filter, "radius", "In pixels.", &Filter::radius);
    field(filter, "shape", "Such as 'gaussian' or 'mitchell', outside the jwildfire look.", &Filter::shape);
    field(filter, "kernel", "Such as 'gaussian' or 'mitchell_smooth', in the jwildfire look.", &Filter::kernel);
    field(filter, "estimator_radius", "The widest blur of sparse cells, in pixels; 0 for none.",
          &Filter::estimator_radius);
    field(filter, "estimator_minimum", "The narrowest such blur.", &Filter::estimator_minimum);
    field(filter, "estimator_curve", "How quickly that blur narrows with density.", &Filter::estimator_curve);

    auto tone = settings_class<Tone>(module, "Tone", "How filtered light becomes colour.");
    field(tone, "brightness", "A factor on the log density.", &Tone::brightness);
    field(tone, "gamma", "Higher values lift the faint parts.", &Tone::gamma);
    field(tone, "gamma_threshold", "Gamma is linear below this; None leaves it to the look.", &Tone::gamma_threshold);
    field(tone, "vibrancy", "1 applies gamma to density, and 0 to each channel.", &Tone::vibrancy);
    field(tone, "highlight_power", "How bright colours go to white; None leaves it to the look.",
          &Tone::highlight_power);
    tone.def_prop_rw(
        "background", [](const Tone& self) { return Value<Rgb>::show(self.background); },
        [](Tone& self, Given<Rgb> colour) {
            self.background = colour("background");
            self.gradient.reset();
        },
        nb::for_getter("Red, green and blue, from 0 to 1. Setting it removes a JWildfire flame's gradient."));
    field(tone, "contrast", "In the jwildfire look.", &Tone::contrast);
    field(tone, "saturation", "In the jwildfire look.", &Tone::saturation);
    field(tone, "white_level", "In the jwildfire look, out of 255.", &Tone::white_level);
    field(tone, "balance", "Factors on red, green and blue, in the jwildfire look.", &Tone::balance);
}

void bind_xform(nb::module_& module) {
    auto xform = value_class<Xform>(module, "Xform", "The plain settings of an xform.");
    field(xform, "name", "Empty for none.", &Xform::name);
    field(xform, "weight", "How often the xform is chosen, relative to the others.", &Xform::weight);
    field(xform, "colour", "A position in the palette, from 0 to 1.", &Xform::colour);
    field(xform, "colour_speed", "How far a point's colour moves towards the xform's, from 0 to 1.",
          &Xform::colour_speed);
    field(xform, "direct_colour", "The fraction of a variation's own colour that is used.", &Xform::direct_colour);
    field(xform, "opacity", "How visible the xform's points are; 0 hides them.", &Xform::opacity);
    field(xform, "animate", "Unless this is 0, the xform turns in a loop.", &Xform::animate);
    copied_part(xform, "_affine", &Xform::affine);
    copied_part(xform, "_post", &Xform::post);
    copied_part(xform, "_xaos", &Xform::xaos);

    using App = Given<SourceApp>;
    using Name = std::string_view;
    module.def("all_variation_names", [](App app) { return editing::variation_names(app("program")); });
    module.def("variation_names",
               [](const Xform& of, App app) { return editing::variation_names(of, app("program")); });
    module.def("variation_weight",
               [](const Xform& of, Name name, App app) { return editing::variation_weight(of, name, app("program")); });
    module.def("set_variation_weight", [](Xform& of, Name name, Given<double> weight, App app) {
        editing::set_variation_weight(of, name, weight(name), app("program"));
    });
    module.def("remove_variation",
               [](Xform& of, Name name, App app) { return editing::remove_variation(of, name, app("program")); });
    module.def("parameter_names",
               [](const Xform& of, App app) { return editing::parameter_names(of, app("program")); });
    module.def("parameter_value",
               [](const Xform& of, Name name, App app) { return editing::parameter_value(of, name, app("program")); });
    module.def("set_parameter_value", [](Xform& of, Name name, nb::handle value, App app) {
        const auto read = nb::isinstance<nb::str>(value) ? editing::ParameterValue(Given<std::string>{value}(name))
                                                         : Given<double>{value}(name);
        editing::set_parameter_value(of, name, read, app("program"));
    });
    module.def("converted_xform", [](const Xform& of, App from, App to) {
        return editing::converted(of, from("program"), to("program"));
    });
}

/// A palette passes as the bytes of its doubles, which NumPy reads and writes in one call.
nb::bytes bytes_of(const Palette& palette) { return nb::bytes(palette.data(), palette.size() * sizeof(Rgba)); }

Palette colours_in(const nb::bytes& bytes) {
    Palette palette(bytes.size() / sizeof(Rgba));
    std::copy_n(bytes.c_str(), palette.size() * sizeof(Rgba), reinterpret_cast<char*>(palette.data()));
    for (const auto [r, g, b, a] : palette)
        if (!std::isfinite(r + g + b + a)) throw nb::value_error("a palette's colours must be finite");
    return palette;
}

void bind_layer(nb::module_& module) {
    auto layer = value_class<Layer>(module, "Layer", "The plain settings of a layer.");
    field(layer, "name", "Empty for none.", &Layer::name);
    field(layer, "weight", "A factor on the colour of the layer's samples.", &Layer::weight);
    field(layer, "visible", "Whether the layer is drawn.", &Layer::visible);
    field(layer, "palette_mode", "'step' or 'linear'; None leaves it to the look.", &Layer::palette_mode);
    copied_part(layer, "_xforms", &Layer::xforms);
    copied_part(layer, "_final_xforms", &Layer::final_xforms);
    layer.def_prop_rw(
        "_palette", [](const Layer& self) { return bytes_of(self.palette); },
        [](Layer& self, const nb::bytes& bytes) { self.palette = colours_in(bytes); });

    module.def("palette_of", [](const nb::bytes& colours) { return bytes_of(palette_of(colours_in(colours))); });
    module.def("add_symmetry", [](Layer& to, Given<int> kind) { editing::add_symmetry_xforms(to, kind("kind")); });
    module.def(
        "palettes",
        [](const std::optional<std::filesystem::path>& file) {
            std::vector<std::tuple<nb::str, nb::bytes>> palettes;
            for (const auto& [name, palette] : file ? read_palette_pack(*file) : own_palettes())
                palettes.emplace_back(to_text(name), bytes_of(palette));
            return palettes;
        },
        "file"_a.none());
}

void bind_flame(nb::module_& module) {
    auto flame = value_class<Flame>(module, "Flame", "The plain settings of a flame.");
    field(flame, "name", "Empty for none.", &Flame::info, &FlameInfo::name);
    field(flame, "time", "The frame at which the flame stands as a keyframe.", &Flame::time);
    flame.def_prop_ro(
        "program", [](const Flame& self) { return Value<SourceApp>::show(self.info.app); },
        "The program whose conventions the flame follows: 'flam3', 'apophysis', 'fractorium', 'jwildfire' or 'kiln'.");
    flame.def_prop_ro(
        "look", [](const Flame& self) { return name_of(look_of(self)); }, "The look that the flame has by default.");
    copied_part(flame, "_camera", &Flame::camera);
    copied_part(flame, "_sampling", &Flame::sampling);
    copied_part(flame, "_filter", &Flame::filter);
    copied_part(flame, "_tone", &Flame::tone);
    flame.def_prop_rw(
        "_layers", [](const Flame& self) { return self.layers; },
        [](Flame& self, std::vector<Layer> layers) {
            if (layers.empty()) throw Error("a flame needs at least one layer");
            self.layers = std::move(layers);
        });

    module.def("empty_flame", [](Given<SourceApp> app) { return editing::empty_flame(app("program")); });
    module.def("are_equal", [](const Flame& one, const Flame& other) { return one == other; });
    module.def("unsupported_in", [](const Flame& of) {
        std::vector<nb::str> names;
        std::ranges::transform(of.unsupported(), std::back_inserter(names),
                               [](const Unsupported& feature) { return to_text(feature.name); });
        return names;
    });
    module.def("xml_of", [](const Flame& of) {
        validate(of);
        return of.xml();
    });
    module.def("converted", [](const Flame& of, Given<SourceApp> app) {
        validate(of);
        return editing::converted(of, app("program"));
    });
}

} // namespace

void bind_flames(nb::module_& module) {
    bind_affine(module);
    bind_settings(module);
    bind_xform(module);
    bind_layer(module);
    bind_flame(module);
}

} // namespace kiln::python
