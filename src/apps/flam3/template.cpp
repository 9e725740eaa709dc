#include "apps/flam3/template.hpp"

#include "flame/io/read_flame.hpp"
#include "flame/limits.hpp"
#include "render/job.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

namespace kiln::flam3 {

Template::Template(const std::string& path) {
    const SourceText source(to_utf8(read_file(path, limits::file_bytes)), path);
    const std::vector<FlameSpan> spans = find_flames(source);
    if (spans.empty()) throw InputError({path}, "the template has no <flame> element");
    const XmlTree document(source, spans[0].begin, spans[0].end);
    flame_ = read_flame(document.root());
    for (const Field& field : document.root().fields()) stated_.insert(field.key);
    if (flame_.camera.width < 1 || flame_.camera.height < 1)
        throw InputError(flame_.info.location, "the template's size has no pixels");
}

void Template::apply(Flame& flame) const {
    if (stated_.contains("size")) resize(flame, {flame_.camera.width, flame_.camera.height}, Fit::height);
    const auto copy = [&](const char* attribute, auto& setting, const auto& value) {
        if (stated_.contains(attribute)) setting = value;
    };
    copy("zoom", flame.camera.zoom, flame_.camera.zoom);
    copy("background", flame.tone.background, flame_.tone.background);
    copy("supersample", flame.sampling.supersample, flame_.sampling.supersample);
    copy("oversample", flame.sampling.supersample, flame_.sampling.supersample);
    copy("filter", flame.filter.radius, flame_.filter.radius);
    if (flame_.filter.shape != FilterShape::gaussian) flame.filter.shape = flame_.filter.shape;
    copy("quality", flame.sampling.quality, flame_.sampling.quality);
    copy("passes", flame.sampling.passes, flame_.sampling.passes);
    copy("temporal_samples", flame.sampling.temporal_samples, flame_.sampling.temporal_samples);
    copy("temporal_filter_type", flame.sampling.temporal_filter, flame_.sampling.temporal_filter);
    copy("temporal_filter_width", flame.sampling.temporal_filter_width, flame_.sampling.temporal_filter_width);
    copy("temporal_filter_exp", flame.sampling.temporal_filter_exp, flame_.sampling.temporal_filter_exp);
    copy("estimator_radius", flame.filter.estimator_radius, flame_.filter.estimator_radius);
    copy("estimator_minimum", flame.filter.estimator_minimum, flame_.filter.estimator_minimum);
    copy("estimator_curve", flame.filter.estimator_curve, flame_.filter.estimator_curve);
    copy("gamma_threshold", flame.tone.gamma_threshold, flame_.tone.gamma_threshold);
    if (flame_.tone.highlight_power >= 0) flame.tone.highlight_power = flame_.tone.highlight_power;
    copy("palette_mode", flame.first_layer().palette_mode, flame_.first_layer().palette_mode);

    BlendRules rules = flame_.blend;
    rules.interpolation.reset();
    if (!rules.affines) rules.affines = flame.blend.affines;
    flame.blend = rules.normalised();
}

} // namespace kiln::flam3
