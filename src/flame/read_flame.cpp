#include "base/text.hpp"
#include "flame/foreign.hpp"
#include "flame/limits.hpp"
#include "flame/palette.hpp"
#include "flame/readers.hpp"
#include "flame/settings.hpp"
#include "flame/symmetry.hpp"

#include <cmath>
#include <numbers>
#include <random>
#include <set>

namespace kiln {
namespace {

class FlameReader {
public:
    Flame read(const Element& element) && {
        flame_.location = element.location();
        flame_.stated = {false, false, false};
        if (const auto version = element.field("version")) flame_.version = version->value;
        flame_.program = element.key() == "jwf-flame" ? Program::jwildfire : program_of(flame_.version);

        const std::vector<Field> fields = element.fields();
        for (const Field& field : fields)
            if (!read_setting(field) && !read_curves(field) && !read_other(field)) keep(field);
        if (angle_ && !element.field("rotate")) flame_.rotate = -*angle_ * 180 / std::numbers::pi;
        flame_.scale *= magnification_;
        read_foreign_settings(fields, flame_);

        PaletteReader palette(flame_.program);
        read_children(element, palette);
        flame_.palette =
            palette_number_ == -1 ? palette.finish() : numbered_palette(palette_number_, hue_, flame_.location);
        finish_xforms();
        check_derived_values();

        std::set<std::string> named;
        std::erase_if(flame_.unsupported, [&](const Unsupported& item) { return !named.insert(item.name).second; });
        return std::move(flame_);
    }

private:
    void keep(const Field& field) { flame_.other_attributes.push_back(field.kept()); }

    static void assign(const Field& field, double& value) { value = field.number(); }
    static void assign(const Field& field, int& value) { value = field.integer(); }
    static void assign(const Field& field, bool& value) { value = field.number() != 0; }
    template <std::size_t count> static void assign(const Field& field, std::array<double, count>& value) {
        value = field.numbers<count>();
    }
    template <class Enum>
    requires std::is_enum_v<Enum>
    void assign(const Field& field, Enum& value) {
        const auto words = keywords(value);
        const auto found = std::ranges::find(words, lower_case(trimmed(field.value)));
        if (found != words.end()) {
            value = Enum(found - words.begin());
            return;
        }
        if (std::is_same_v<Enum, Randomness>) field.refuse("box-muller or flam3");
        keep(field);
        flame_.unsupported.push_back({field.location(), fmt::format("{}=\"{}\"", field.name, excerpt(field.value))});
    }

    bool read_setting(const Field& field) {
        std::string_view key = field.key;
        if (key == "oversample") key = "supersample";
        if (key == "cam_persp") key = "cam_perspective";
        if (key == "cam_zoom" && flame_.program == Program::fractorium) key = "zoom";
        flame_.stated.highlight_power |= key == "highlight_power";
        flame_.stated.palette_mode |= key == "palette_mode";
        flame_.stated.gamma_threshold |= key == "gamma_threshold";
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
                Curve& curve = flame_.curves.*member = {};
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
            // Weights that `curves` gave stay.
            Curve& curve = flame_.curves.*member;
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
            flame_.name = field.value;
        } else if (key == "size") {
            const auto [width, height] = field.numbers<2>();
            flame_.width = field.whole(width);
            flame_.height = field.whole(height);
        } else if (key == "palette") {
            palette_number_ = field.integer();
        } else if (key == "hue") {
            hue_ = field.number();
        } else if (key == "soloxform") {
            solo_ = std::trunc(field.number());
        } else if (key == "angle") {
            if (flame_.program == Program::apophysis) angle_ = field.number();
        } else if (key == "cam_zoom") {
            magnification_ = field.number();
        } else if (key == "cam_dist") {
            const double distance = field.number();
            flame_.camera3d.perspective = std::isnormal(distance) ? 1 / distance : 0;
        } else {
            return key == "version";
        }
        return true;
    }

    void read_children(const Element& parent, PaletteReader& palette) {
        for (const Element& child : parent.children()) {
            const std::string key = child.key();
            if (key == "xform") {
                make_room(child, 1);
                flame_.xforms.push_back(read_xform(child, flame_));
            } else if (key == "finalxform") {
                read_final_xform(child);
            } else if (key == "symmetry") {
                if (flame_.program != Program::fractorium) read_symmetry(child);
            } else if (key == "layer") {
                read_layer(child, palette);
            } else if (!palette.read(child)) {
                flame_.other_elements.push_back(child.xml());
            }
        }
    }

    void make_room(const Element& element, std::size_t count) const {
        if (flame_.xforms.size() + count > limits::xforms)
            throw InputError(element.location(), "more xforms than the limit of {}", limits::xforms);
    }

    static bool switched_off(const Element& element, std::string_view key) {
        const auto field = element.field(key);
        return field && parse_number(field->value) == 0;
    }

    void read_final_xform(const Element& element) {
        const bool enabled = !switched_off(element, "enabled");
        if (enabled && !flame_.final_xform) {
            Xform xform = read_xform(element, flame_);
            xform.weight = 0;
            xform.xaos.clear();
            flame_.final_xform = std::move(xform);
            return;
        }
        flame_.other_elements.push_back(element.xml());
        if (enabled) flame_.unsupported.push_back({element.location(), "several final xforms"});
    }

    /// JWildfire's first visible layer stands for the flame.
    void read_layer(const Element& element, PaletteReader& palette) {
        const bool visible = !switched_off(element, "visible");
        if (visible && flame_.xforms.empty() && !has_layer_) {
            has_layer_ = true;
            read_foreign_layer(element.fields(), flame_);
            read_children(element, palette);
            return;
        }
        flame_.other_elements.push_back(element.xml());
        if (visible) flame_.unsupported.push_back({element.location(), "several layers"});
    }

    void read_symmetry(const Element& element) {
        const auto field = element.field("kind");
        if (!field) throw InputError(element.location(), "<symmetry> needs a kind");
        int kind = field->integer();
        if (kind == 0) {
            // Seeded by the name, so that the file always gives the same picture.
            std::seed_seq seed(flame_.name.begin(), flame_.name.end());
            kind = random_symmetry(std::mt19937(seed)());
        }
        make_room(element, kind > 0 ? kind - 1 : -kind);
        for (Xform& xform : symmetry_xforms(kind)) {
            xform.location = element.location();
            flame_.xforms.push_back(std::move(xform));
        }
    }

    void finish_xforms() {
        for (std::size_t i = 0; i < flame_.xforms.size(); ++i) {
            Xform& xform = flame_.xforms[i];
            if (xform.xaos.size() > flame_.xforms.size()) xform.xaos.resize(flame_.xforms.size());
            if (solo_ >= 0 && double(i) != solo_) xform.opacity = 0;
            if (double(i) == solo_ && flame_.program == Program::fractorium) xform.opacity = 1;
        }
    }

    /// Each number in the file is finite, but a product of two may not be.
    void check_derived_values() const {
        const auto check = [&](double value, std::string_view cause) {
            if (!std::isfinite(value)) throw InputError(flame_.location, "{} is too large", cause);
        };
        check(flame_.scale, "scale times cam_zoom");
        check(flame_.rotate, "angle");
        for (const Rgba& colour : flame_.palette) check(255 * (colour.r + colour.g + colour.b), "a palette colour");
    }

    Flame flame_;
    int palette_number_ = -1;
    double hue_ = 0, solo_ = -1;
    double magnification_ = 1;    ///< JWildfire's cam_zoom.
    std::optional<double> angle_; ///< Apophysis's form of rotate.
    bool has_layer_ = false;
};

} // namespace

Flame read_flame(const Element& element) { return FlameReader().read(element); }

} // namespace kiln
