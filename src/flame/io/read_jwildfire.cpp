#include "flame/io/read_jwildfire.hpp"

#include "flame/io/read_values.hpp"
#include "flame/limits.hpp"

#include <map>
#include <set>

namespace kiln {
namespace {

/// Finds attributes by key, and remembers which were found.
class FieldTaker {
public:
    explicit FieldTaker(std::vector<Field>& fields) : fields_(fields) {
        for (const Field& field : fields) by_key_[field.key] = &field;
    }

    const Field* take(const std::string& key) {
        const auto found = by_key_.find(key);
        if (found == by_key_.end()) return nullptr;
        taken_.insert(key);
        return found->second;
    }

    /// The spline whose attributes start with `prefix`. It has no points if there are no such attributes.
    Spline take_spline(const std::string& prefix) {
        Spline spline;
        const Field* count = take(prefix + "_point_count");
        if (!count) return spline;
        const int points = count->integer();
        if (points < 0 || std::size_t(points) > limits::spline_points)
            count->refuse(fmt::format("from 0 to the limit of {}", limits::spline_points));
        if (const Field* kind = take(prefix + "_interpolation")) {
            const auto parsed = parse_keyword<Spline::Kind>(kind->value);
            if (!parsed) kind->refuse("SPLINE, LINEAR or BEZIER");
            spline.kind = *parsed;
        }
        for (int index = 0; index < points; ++index) {
            const Field *x = take(fmt::format("{}_x{}", prefix, index)),
                        *y = take(fmt::format("{}_y{}", prefix, index));
            if (!x || !y) count->refuse(fmt::format("the number of points that follow, {}", index));
            spline.points.push_back({x->number(), y->number()});
        }
        return spline;
    }

    /// Removes the fields that were taken from their list. Nothing can be taken afterwards.
    void erase_taken() && {
        std::erase_if(fields_, [&](const Field& field) { return taken_.contains(field.key); });
    }

private:
    std::vector<Field>& fields_;
    std::map<std::string_view, const Field*> by_key_;
    std::set<std::string> taken_;
};

} // namespace

bool is_jwildfire_attribute(std::string_view name) {
    constexpr std::string_view own_keys[] = {"filter_kernel",   "white_level",      "post_symmetry_type",
                                             "bg_transparency", "antialias_amount", "shading_shading",
                                             "preserve_z",      "background_type",  "low_density_brightness"};
    return std::ranges::count(own_keys, lower_case(name)) != 0;
}

std::vector<MotionCurve> take_motion_curves(std::vector<Field>& fields,
                                            const std::function<bool(std::string_view)>& is_known) {
    std::vector<std::string_view> enabled = enabled_curves(fields);
    std::erase_if(enabled, [&](std::string_view name) { return !is_known(lower_case(name)); });
    if (enabled.empty()) return {};

    FieldTaker taker(fields);
    std::map<std::string, MotionCurve> by_key;
    for (std::string_view name : enabled) {
        for (std::size_t parents = 0; !name.empty(); ++parents) {
            const std::string key = lower_case(name);
            const auto [entry, is_new] = by_key.try_emplace(key);
            MotionCurve& curve = entry->second;
            if (is_new) curve = {.name = std::string(name), .spline = taker.take_spline(key), .enabled = false};
            curve.enabled |= parents == 0 && !curve.spline.points.empty();
            taker.take(key + "_enabled");
            const Field* parent = taker.take(key + "_parent_curve");
            name = parent ? parent->value : "";
            curve.parent = name;
            if (!name.empty() && parents == limits::curve_parents)
                throw InputError(parent->location(), "the motion curve {} has more parents than the limit of {}",
                                 excerpt(curve.name), limits::curve_parents);
        }
    }
    std::move(taker).erase_taken();
    std::vector<MotionCurve> curves;
    curves.reserve(by_key.size());
    for (auto& [key, curve] : by_key) curves.push_back(std::move(curve));
    return curves;
}

void take_mixer_curves(std::vector<Field>& fields, ChannelMixer& mixer) {
    FieldTaker taker(fields);
    visit_mixer_curves(mixer, [&](const std::string& prefix, Spline& curve) {
        curve = taker.take_spline(prefix);
        taker.take(prefix + "_enabled");
    });
    std::move(taker).erase_taken();
}

void take_background(std::vector<Field>& fields, bool is_stated, Flame& flame) {
    FieldTaker taker(fields);
    BackgroundType type = is_stated ? BackgroundType::plain : BackgroundType::corners_and_centre;
    if (const Field* field = taker.take("background_type"); field && !read_value(*field, type, flame)) return;
    std::array<Rgb, gradient_attributes.size()> colours{};
    for (std::size_t i = 0; i < colours.size(); ++i)
        if (const Field* field = taker.take(std::string(gradient_attributes[i]))) colours[i] = field->numbers<3>();
    std::move(taker).erase_taken();

    if (type == BackgroundType::plain) return;
    const auto used = std::span(colours).first(type == BackgroundType::corners ? 4 : 5);
    if (std::ranges::count(used, used[0]) == std::ssize(used)) {
        flame.tone.background = used[0];
        return;
    }
    flame.tone.gradient = {{colours[0], colours[1], colours[2], colours[3]}};
    if (type == BackgroundType::corners_and_centre) flame.tone.gradient->centre = colours[4];
}

} // namespace kiln
