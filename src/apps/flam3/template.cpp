#include "apps/flam3/template.hpp"

#include "flame/animation/rules.hpp"
#include "flame/io/readers.hpp"
#include "flame/limits.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

namespace kiln::flam3 {

Template::Template(const std::string& path) {
    const Source source(to_utf8(read_file(path, limits::file_bytes)), path);
    const std::vector<FlameSpan> spans = find_flames(source);
    if (spans.empty()) throw InputError({path}, "the template has no <flame> element");
    const Document document(source, spans[0].begin, spans[0].end);
    flame_ = read_flame(document.root());
    for (const Field& field : document.root().fields()) stated_.insert(field.key);
    if (flame_.width < 1 || flame_.height < 1) throw InputError(flame_.location, "the template's size has no pixels");
}

void Template::apply(Flame& flame) const {
    if (stated_.contains("size")) {
        if (flame.height > 0) flame.scale *= double(flame_.height) / flame.height;
        flame.width = flame_.width;
        flame.height = flame_.height;
    }
    const auto copy = [&](const char* attribute, auto Flame::*member) {
        if (stated_.contains(attribute)) flame.*member = flame_.*member;
    };
    copy("zoom", &Flame::zoom);
    copy("background", &Flame::background);
    copy("supersample", &Flame::supersample);
    copy("oversample", &Flame::supersample);
    copy("filter", &Flame::filter_radius);
    if (flame_.filter_shape != FilterShape::gaussian) flame.filter_shape = flame_.filter_shape;
    copy("quality", &Flame::quality);
    copy("passes", &Flame::passes);
    copy("temporal_samples", &Flame::temporal_samples);
    copy("temporal_filter_type", &Flame::temporal_filter);
    copy("temporal_filter_width", &Flame::temporal_filter_width);
    copy("temporal_filter_exp", &Flame::temporal_filter_exp);
    copy("estimator_radius", &Flame::estimator_radius);
    copy("estimator_minimum", &Flame::estimator_minimum);
    copy("estimator_curve", &Flame::estimator_curve);
    copy("gamma_threshold", &Flame::gamma_threshold);
    if (flame_.highlight_power >= 0) flame.highlight_power = flame_.highlight_power;
    copy("palette_mode", &Flame::palette_mode);

    BlendRules rules = blend_rules(flame_);
    rules.interpolation = Interpolation::linear;
    if (!stated_.contains("interpolation_type") && !stated_.contains("interpolation_space"))
        rules.affines = blend_rules(flame).affines;
    set_blend_rules(flame, rules);
}

} // namespace kiln::flam3
