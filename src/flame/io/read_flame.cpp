#include "flame/io/read_flame.hpp"
#include "flame/io/hex_palette.hpp"
#include "flame/io/read_animation.hpp"
#include "flame/io/read_jwildfire.hpp"
#include "flame/io/read_values.hpp"
#include "flame/limits.hpp"
#include "flame/motion_curves.hpp"
#include "flame/palette.hpp"
#include "flame/settings.hpp"
#include "util/text.hpp"

#include <cmath>
#include <numbers>

namespace kiln {
namespace {

bool has_tilted_camera(std::span<const Field> fields) {
    constexpr std::array keys = {"cam_pitch", "cam_yaw", "cam_perspective", "cam_persp", "cam_dist", "cam_dof"};
    return std::ranges::any_of(fields, [&](const Field& field) {
        return std::ranges::count(keys, field.key) != 0 && parse_number(field.value).value_or(0) != 0;
    });
}

SourceApp app_of_flame(const Element& element, std::span<const Field> fields, std::string_view version,
                       ReadAs reading) {
    if (reading == ReadAs::sub_flame) return SourceApp::jwildfire;
    if (element.key() == "jwf-flame" || app_of(version) == SourceApp::jwildfire) {
        if (reading == ReadAs::flam3) return SourceApp::flam3;
        // Kiln 0.1 drew and stored JWildfire's flames as Apophysis's, with cam_zoom folded into the scale.
        const bool is_from_first_release =
            reading == ReadAs::drawn && element.field("supersample") && !element.field("cam_zoom");
        return is_from_first_release ? SourceApp::apophysis : SourceApp::jwildfire;
    }
    if (names_a_known_app(version) || reading != ReadAs::written) return app_of(version);
    if (std::ranges::any_of(fields, is_jwildfire_attribute, &Field::name)) return SourceApp::jwildfire;
    // flam3 never writes a 3D camera, and the programs that do have taken theirs from Apophysis.
    return version.empty() && has_tilted_camera(fields) ? SourceApp::apophysis : SourceApp::flam3;
}

class FlameReader {
public:
    FlameReader(ReadAs reading, FlameElements& elements) : reading_(reading), elements_(elements) {}

    Flame read(const Element& element) && {
        flame_.info.location = element.location();
        if (const auto version = element.field("version")) flame_.info.version = version->value;
        std::vector<Field> fields = element.fields();
        flame_.info.app = app_of_flame(element, fields, flame_.info.version, reading_);
        const bool is_sub_flame = reading_ == ReadAs::sub_flame;
        if (is_sub_flame) reading_ = ReadAs::written;
        is_jwildfire_ = flame_.info.app == SourceApp::jwildfire;
        if (is_jwildfire_) {
            flame_.camera = {.width = 800, .height = 600};
            flame_.sampling.quality = 100;
            flame_.filter.radius = 0.75;
        }

        std::erase_if(fields, [&](const Field& field) {
            return read_setting(field) || read_rule(field, flame_, reading_) || read_curves(field) || read_other(field);
        });
        if (reading_ != ReadAs::flam3) read_groups(element, fields);
        for (const Field& field : fields) {
            flame_.info.other_attributes.push_back(field.kept());
            check_spelling(field, flame_, reading_);
        }
        if (angle_ && !element.field("rotate")) flame_.camera.rotate = -*angle_ * 180 / std::numbers::pi;
        if (cam_zoom_) read_cam_zoom(*cam_zoom_);
        if (is_jwildfire_ && !element.field("supersample"))
            flame_.sampling.supersample = std::clamp(flame_.sampling.supersample, 1, max_jwildfire_supersample);
        check_unread_settings(fields, flame_, reading_);
        if (is_sub_flame) flame_.info.unsupported.clear();

        const std::optional<PaletteMode> palette_mode = flame_.first_layer().palette_mode;
        read_layers(element, flame_, reading_, elements_);
        for (Layer& layer : flame_.layers) {
            layer.palette_mode = palette_mode;
            finish_layer(layer);
        }
        check_derived_value(flame_.camera.scale * flame_.camera.magnification, "scale times cam_zoom");
        check_derived_value(flame_.camera.rotate, "angle");
        return std::move(flame_);
    }

private:
    static constexpr int max_jwildfire_supersample = 6;

    bool read_setting(const Field& field) {
        std::string_view key = field.key;
        if (key == "oversample") key = "supersample";
        if (key == "cam_persp") key = "cam_perspective";
        if (key == "preserve_z" && is_jwildfire_) key = "new_linear";
        if (key == "cam_zoom" && flame_.info.app == SourceApp::fractorium && reading_ != ReadAs::flam3) key = "zoom";
        bool is_read = false;
        const SettingReader reader{field, key, flame_, is_read};
        visit_settings(flame_, reader);
        if (reading_ == ReadAs::flam3) return is_read;
        visit_jwildfire_settings(flame_, reader);
        reader("smooth_gradient", flame_.first_layer().smooth_gradient);
        return is_read;
    }

    /// Reads the settings that take several attributes each, and removes those from `fields`.
    void read_groups(const Element& element, std::vector<Field>& fields) {
        if (fields.empty()) return;
        take_background(fields, element.field("background").has_value(), flame_);
        take_mixer_curves(fields, flame_.tone.mixer);
        Flame trial;
        flame_.animation.motion_curves =
            take_motion_curves(fields, [&](std::string_view name) { return apply_curve(trial, name, 1); });
    }

    bool read_curves(const Field& field) {
        if (field.key == "curves") {
            const auto values = field.numbers<4 * 4 * 3>();
            const double* next = values.data();
            for (const auto& [name, member] : curve_attributes) {
                Curve& curve = flame_.tone.curves.*member = {};
                for (; curve.size() < 4; next += 3) curve.push_back({next[0], next[1], next[2]});
            }
            return true;
        }
        for (const auto& [name, member] : curve_attributes) {
            if (field.key != name) continue;
            const std::vector<double> values = field.numbers();
            if (values.size() % 2 != 0 || values.size() > 2 * limits::curve_points ||
                (values.size() < 8 && !values.empty()))
                field.refuse(fmt::format("pairs of numbers, from 4 to the limit of {}", limits::curve_points));
            // The points keep any weights that the attribute `curves` gave them.
            Curve& curve = flame_.tone.curves.*member;
            curve.resize(values.size() / 2);
            for (std::size_t i = 0; i < curve.size(); ++i)
                curve[i] = {values[2 * i], values[2 * i + 1], curve[i].weight};
            return true;
        }
        return false;
    }

    bool read_other(const Field& field) {
        const std::string& key = field.key;
        if (key == "name") {
            flame_.info.name = field.value;
        } else if (key == "size") {
            const auto [width, height] = field.numbers<2>();
            flame_.camera.width = field.whole(width);
            flame_.camera.height = field.whole(height);
        } else if (key == "palette") {
            read_value(field, palette_number_, flame_);
        } else if (key == "hue") {
            hue_ = number_of(field, flame_);
        } else if (key == "soloxform" && !is_jwildfire_) {
            solo_ = std::trunc(number_of(field, flame_));
        } else if (key == "angle") {
            if (flame_.info.app == SourceApp::apophysis) angle_ = field.number();
        } else if (key == "cam_zoom") {
            cam_zoom_ = field;
        } else if (key == "flam3h_hsv") {
            if (reading_ != ReadAs::written) return true;
            const auto [hue, saturation, value] = field.numbers<3>();
            correction_ = {hue, saturation, value};
        } else if (key == "cam_dist") {
            const double distance = field.number();
            flame_.camera.view3d.perspective = std::isnormal(distance) ? 1 / distance : 0;
        } else {
            return key == "version";
        }
        return true;
    }

    /// Only JWildfire magnifies by cam_zoom. Kiln writes it beside `zoom`, so a cam_zoom that matches gets no warning.
    void read_cam_zoom(const Field& field) {
        if (reading_ == ReadAs::flam3) return;
        const double factor = number_of(field, flame_);
        if (is_jwildfire_)
            flame_.camera.magnification = factor;
        else if (factor != 1 && std::abs(factor / std::exp2(flame_.camera.zoom) - 1) > 1e-9)
            flame_.info.warnings.push_back({Warning::Kind::general, field.location(),
                                            "cam_zoom is ignored, as it is by this flame's program; "
                                            "add version=\"JWildfire\" if it is JWildfire's"});
    }

    /// Applies the flame's attributes that act on a layer's palette and xforms.
    void finish_layer(Layer& layer) const {
        if (palette_number_ != -1) layer.palette = numbered_palette(palette_number_, hue_, flame_.info.location);
        correct_colours(layer.palette, correction_);
        for (const Rgba& colour : layer.palette)
            check_derived_value(255 * (colour.r + colour.g + colour.b), "a palette colour");
        for (std::size_t i = 0; i < layer.xforms.size(); ++i) {
            Xform& xform = layer.xforms[i];
            if (xform.xaos.size() > layer.xforms.size()) xform.xaos.resize(layer.xforms.size());
            if (solo_ >= 0 && double(i) != solo_) xform.opacity = 0;
            if (double(i) == solo_ && flame_.info.app == SourceApp::fractorium) xform.opacity = 1;
        }
    }

    /// Each number in the file is finite, but a product of two may not be.
    void check_derived_value(double value, std::string_view cause) const {
        if (!std::isfinite(value)) throw InputError(flame_.info.location, "{} is too large", cause);
    }

    ReadAs reading_;
    FlameElements& elements_;
    Flame flame_;
    bool is_jwildfire_ = false;
    int palette_number_ = -1;
    double hue_ = 0, solo_ = -1;
    Hsv correction_{0, 1, 1};
    std::optional<Field> cam_zoom_;
    std::optional<double> angle_; ///< Apophysis's form of `rotate`: in radians, anticlockwise.
};

} // namespace

Flame read_flame(const Element& element, ReadAs reading, FlameElements* elements) {
    FlameElements unused;
    return FlameReader(reading, elements ? *elements : unused).read(element);
}

} // namespace kiln
