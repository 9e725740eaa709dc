#include "breeding/framing.hpp"
#include "breeding/patterns.hpp"
#include "breeding/selection.hpp"
#include "flame/editing/xforms.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <random>

namespace kiln::breeding {
namespace {

Flame blank_flame() {
    Flame flame;
    flame.camera.width = 1920;
    flame.camera.height = 1080;
    flame.sampling.quality = 1000;
    flame.sampling.supersample = 2;
    flame.filter.estimator_radius = 5;
    flame.filter.estimator_curve = 0.6;
    flame.tone.gamma = 2.5;
    flame.tone.gamma_threshold = 0.02;
    flame.tone.highlight_power = 1;
    flame.first_layer().palette_mode = PaletteMode::linear;
    return flame;
}

} // namespace

u64 fresh_seed() { return std::random_device()() % 1'000'000'000; }

Offspring random_flame(u64 seed, const Options& options) {
    constexpr int usual_tries = 60, enough = 24;
    PartGenerator parts(seed, options);
    // Chosen once, or the recipes and lenses that score best would crowd out the others.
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
        pattern.add_xforms(parts, flame);
        if (symmetric) editing::add_symmetry_xforms(flame, options.symmetry);
        if (has_final) flame.first_layer().final_xform = parts.final_xform(final_xform);
        if (has_final && upright)
            flame.first_layer().final_xform->affine = parts.affine({0.6, 1.2}, 0, parts.one_of({0, 90}));
        const PointSample sample = sample_points(flame, Look::flam3);
        flame.camera.rotate = level_angle(sample);
        choose_framing(flame, Look::flam3, sample);
        const FlameMetrics metrics(flame, Look::flam3, sample);
        flame.tone.brightness = std::ceil(100 * std::clamp(metrics.brightness, 0.5, 200.0)) / 100;
        return Candidate{{flame, fmt::format("random {}", pattern.name), is_presentable(metrics)}, score_of(metrics)};
    });
}

} // namespace kiln::breeding
