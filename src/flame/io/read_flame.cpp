#include "flame/io/read_flame.hpp"
#include "flame/io/hex_palette.hpp"
#include "flame/io/read_animation.hpp"
#include "flame/io/unsupported.hpp"
#include "flame/limits.hpp"
#include "flame/palette.hpp"
#include "flame/settings.hpp"
#include "flame/symmetry.hpp"
#include "util/text.hpp"

#include <cmath>
#include <numbers>
#include <random>
#include <set>

namespace kiln {
namespace {

bool has_tilted_camera(std::span<const Field> fields) {
    constexpr std::array keys = {"cam_pitch", "cam_yaw", "cam_perspective", "cam_persp", "cam_dist", "cam_dof"};
    return std::ranges::any_of(fields, [&](const Field& field) {
        return std::ranges::count(keys, field.key) != 0 && parse_number(field.value).value_or(0) != 0;
    });
}

class FlameReader {
public:
    FlameReader(ReadAs reading, FlameElements& elements) : reading_(reading), elements_(elements) {}

    Flame read(const Element& element) && {
        flame_.info.location = element.location();
        if (const auto version = element.field("version")) flame_.info.version = version->value;
        const std::vector<Field> fields = element.fields();
        flame_.info.app = element.key() == "jwf-flame" ? SourceApp::jwildfire : app_of(flame_.info.version);
        // flam3 never writes a 3D camera, and the programs that do have taken theirs from Apophysis.
        const bool is_unsigned = flame_.info.version.empty() && flame_.info.app == SourceApp::flam3;
        if (is_unsigned && reading_ == ReadAs::written && has_tilted_camera(fields))
            flame_.info.app = SourceApp::apophysis;

        for (const Field& field : fields) {
            if (read_setting(field) || read_rule(field, flame_, reading_) || read_curves(field) || read_other(field))
                continue;
            keep(field);
            check_spelling(field, flame_, reading_);
        }
        if (angle_ && !element.field("rotate")) flame_.camera.rotate = -*angle_ * 180 / std::numbers::pi;
        if (cam_zoom_) read_cam_zoom(*cam_zoom_);
        check_unread_settings(fields, flame_, reading_);

        PaletteReader palette(flame_.info.app);
        read_children(element, palette);
        layer_.palette =
            palette_number_ == -1 ? palette.finish() : numbered_palette(palette_number_, hue_, flame_.info.location);
        correct_colours(layer_.palette, correction_);
        finish_xforms();
        check_derived_values();
        if (flame_.info.app == SourceApp::jwildfire && reading_ != ReadAs::flam3)
            check_jwildfire(fields, flame_, reading_);
        std::vector<std::string>& others = flame_.info.other_elements;
        if (layer_.element_attributes) std::stable_partition(others.begin(), others.end(), belongs_in_layer);

        std::set<std::string> named;
        std::erase_if(flame_.info.unsupported,
                      [&](const Unsupported& item) { return !named.insert(item.name).second; });
        return std::move(flame_);
    }

private:
    void keep(const Field& field) { flame_.info.other_attributes.push_back(field.kept()); }

    void assign(const Field& field, double& value) { value = number_of(field, flame_); }
    void assign(const Field& field, int& value) { value = field.whole(number_of(field, flame_)); }
    void assign(const Field& field, bool& value) { value = number_of(field, flame_) != 0; }
    template <std::size_t count> static void assign(const Field& field, std::array<double, count>& value) {
        value = field.numbers<count>();
    }
    template <class Value> void assign(const Field& field, std::optional<Value>& value) {
        const std::size_t kept = flame_.info.other_attributes.size();
        assign(field, value.emplace());
        // An unknown keyword is written back as it was read.
        if (flame_.info.other_attributes.size() != kept) value.reset();
    }
    template <class Enum>
    requires std::is_enum_v<Enum>
    void assign(const Field& field, Enum& value) {
        if (const auto parsed = parse_keyword<Enum>(field.value)) {
            value = *parsed;
            return;
        }
        if (std::is_same_v<Enum, Randomness>) field.refuse("box-muller or flam3");
        keep(field);
        flame_.info.unsupported.push_back(
            {field.location(), fmt::format("{}=\"{}\"", field.name, excerpt(field.value))});
    }

    bool read_setting(const Field& field) {
        std::string_view key = field.key;
        if (key == "oversample") key = "supersample";
        if (key == "cam_persp") key = "cam_perspective";
        if (key == "cam_zoom" && flame_.info.app == SourceApp::fractorium && reading_ != ReadAs::flam3) key = "zoom";
        bool found = false;
        visit_settings(flame_, [&](std::string_view name, auto& member, bool /*always*/) {
            if (name != key) return;
            assign(field, member);
            found = true;
        });
        return found;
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
            assign(field, palette_number_);
        } else if (key == "hue") {
            assign(field, hue_);
        } else if (key == "soloxform") {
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
        if (flame_.info.app == SourceApp::jwildfire)
            flame_.camera.scale *= factor;
        else if (factor != 1 && std::abs(factor / std::exp2(flame_.camera.zoom) - 1) > 1e-9)
            flame_.info.warnings.push_back({Warning::Kind::general, field.location(),
                                            "cam_zoom is ignored, as it is by this flame's program; "
                                            "add version=\"JWildfire\" if it is JWildfire's"});
    }

    void keep(const Element& element) {
        flame_.info.other_elements.push_back(element.xml());
        elements_.others.push_back(element);
    }

    void read_children(const Element& parent, PaletteReader& palette) {
        check_loose_text(parent, flame_, reading_);
        for (const Element& child : parent.children()) {
            const std::string key = child.key();
            if (key == "xform") {
                check_xform_limit(child, 1);
                layer_.xforms.push_back(read_xform(child, layer_, flame_, reading_));
            } else if (key == "finalxform") {
                read_final_xform(child);
            } else if (key == "symmetry") {
                if (flame_.info.app != SourceApp::fractorium) read_symmetry(child);
            } else if (key == "layer") {
                read_layer(child, palette);
            } else if (palette.read(child)) {
                elements_.palette.push_back(child);
            } else {
                keep(child);
                check_unread_element(child, flame_, reading_);
            }
            elements_.xforms.resize(layer_.xforms.size(), child);
        }
    }

    void check_xform_limit(const Element& element, std::size_t count) const {
        if (layer_.xforms.size() + count > limits::xforms)
            throw InputError(element.location(), "more xforms than the limit of {}", limits::xforms);
    }

    static bool switched_off(const Element& element, std::string_view key) {
        const auto field = element.field(key);
        return field && parse_number(field->value) == 0;
    }

    void read_final_xform(const Element& element) {
        const bool enabled = reading_ == ReadAs::flam3 || !switched_off(element, "enabled");
        if (enabled && !layer_.final_xform) {
            Xform xform = read_xform(element, layer_, flame_, reading_);
            elements_.final_xform = element;
            xform.weight = 0;
            xform.xaos.clear();
            layer_.final_xform = std::move(xform);
            return;
        }
        keep(element);
        if (enabled) flame_.info.unsupported.push_back({element.location(), "several final xforms"});
    }

    /// Reads the first visible <layer> of a JWildfire flame, and keeps any other as text.
    void read_layer(const Element& element, PaletteReader& palette) {
        const bool visible = !switched_off(element, "visible");
        if (visible && layer_.xforms.empty() && !layer_.element_attributes) {
            elements_.layer = element;
            layer_.element_attributes = element.attributes();
            if (const auto weight = element.field("weight")) layer_.weight = parse_number(weight->value).value_or(1);
            check_layer_attributes(element.fields(), flame_, reading_);
            read_children(element, palette);
            return;
        }
        keep(element);
        if (visible) flame_.info.unsupported.push_back({element.location(), "several layers"});
    }

    void read_symmetry(const Element& element) {
        const auto field = element.field("kind");
        if (!field) throw InputError(element.location(), "<symmetry> needs a kind");
        int kind = field->integer();
        if (kind == 0) {
            // The choice is seeded by the name, so that the file always gives the same picture.
            std::seed_seq seed(flame_.info.name.begin(), flame_.info.name.end());
            kind = random_symmetry(std::mt19937(seed)());
        }
        check_xform_limit(element, kind > 0 ? kind - 1 : -kind);
        for (Xform& xform : symmetry_xforms(kind)) {
            xform.location = element.location();
            layer_.xforms.push_back(std::move(xform));
        }
    }

    void finish_xforms() {
        for (std::size_t i = 0; i < layer_.xforms.size(); ++i) {
            Xform& xform = layer_.xforms[i];
            if (xform.xaos.size() > layer_.xforms.size()) xform.xaos.resize(layer_.xforms.size());
            if (solo_ >= 0 && double(i) != solo_) xform.opacity = 0;
            if (double(i) == solo_ && flame_.info.app == SourceApp::fractorium) xform.opacity = 1;
        }
    }

    /// Each number in the file is finite, but a product of two may not be.
    void check_derived_values() const {
        const auto check = [&](double value, std::string_view cause) {
            if (!std::isfinite(value)) throw InputError(flame_.info.location, "{} is too large", cause);
        };
        check(flame_.camera.scale, "scale times cam_zoom");
        check(flame_.camera.rotate, "angle");
        for (const Rgba& colour : layer_.palette) check(255 * (colour.r + colour.g + colour.b), "a palette colour");
    }

    ReadAs reading_;
    FlameElements& elements_;
    Flame flame_;
    Layer& layer_ = flame_.first_layer(); ///< Further layers are kept as text, and reported as unsupported.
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
