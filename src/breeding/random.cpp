#include "breeding/framing.hpp"
#include "breeding/patterns.hpp"
#include "breeding/selection.hpp"
#include "flame/editing/xforms.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <random>

namespace kiln::breeding {
namespace {

Flame blank_flame() {
    Flame flame{.camera = {.width = 1920, .height = 1080},
                .sampling = {.quality = 1000, .supersample = 2},
                .filter = {.estimator_radius = 5, .estimator_curve = 0.6},
                .tone = {.gamma = 2.5, .gamma_threshold = 0.02, .highlight_power = 1}};
    flame.first_layer().palette_mode = PaletteMode::linear;
    return flame;
}

} // namespace

const VariationType* pool_variation(std::string_view name) {
    const std::string wanted = lower_case(trimmed(name));
    for (const VariationType& type : variation_types())
        if (lower_case(type.name) == wanted && has_name_in(type, type.plain_stage(), Dialect::flam3)) return &type;
    return nullptr;
}

u64 fresh_seed() { return std::random_device()() % 1'000'000'000; }

Offspring random_flame(u64 seed, const Options& options) {
    constexpr int usual_tries = 60, enough = 24;
    check_options(options);
    PartGenerator parts(seed, options);
    // These are chosen once, or the patterns and final xforms that score best would crowd out the others.
    const Pattern& pattern = choose_pattern(parts);
    const bool symmetric = options.symmetry != 0 && options.symmetry != 1;
    const bool has_final = parts.chance(pattern.final_xform.chance) && !symmetric,
               upright = parts.chance(pattern.final_xform.upright);
    const std::string_view final_xform = parts.variation(pattern.final_xform.variations).type->name;
    Flame blank = blank_flame();
    blank.first_layer().palette = parts.palette();
    blank.info.name = fmt::format("{} {}", pattern.name, seed);

    return select(options.tries > 0 ? options.tries : usual_tries, enough, [&] {
        Flame flame = blank;
        Layer& layer = flame.first_layer();
        pattern.add_xforms(parts, layer);
        if (symmetric) editing::add_symmetry_xforms(layer, options.symmetry);
        if (has_final) layer.final_xforms = {parts.final_xform(final_xform)};
        if (has_final && upright) layer.final_xforms[0].affine = parts.affine({0.6, 1.2}, 0, parts.one_of({0, 90}));
        const PointSample sample = sample_points(flame, Look::flam3);
        flame.camera.rotate = level_angle(sample);
        choose_framing(flame, Look::flam3, sample);
        const FlameMetrics metrics(flame, Look::flam3, sample);
        flame.tone.brightness = std::ceil(100 * std::clamp(metrics.brightness, 0.5, 200.0)) / 100;
        return Candidate{{flame, fmt::format("random {}", pattern.name), is_presentable(metrics)}, score_of(metrics)};
    });
}

} // namespace kiln::breeding
