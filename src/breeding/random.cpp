#include "breeding/framing.hpp"
#include "breeding/recipes.hpp"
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
    Parts parts(seed, options);
    // Chosen once, or the recipes and lenses that score best would crowd out the others.
    const Recipe& recipe = choose_recipe(parts);
    const bool symmetric = options.symmetry != 0 && options.symmetry != 1;
    const bool has_lens = parts.chance(recipe.lens.chance) && !symmetric, upright = parts.chance(recipe.lens.upright);
    const std::string_view lens = parts.variation(recipe.lens.variations).type->name;
    Flame blank = blank_flame();
    blank.first_layer().palette = parts.palette();
    blank.info.name = fmt::format("{} {}", recipe.name, seed);

    return select(options.tries > 0 ? options.tries : usual_tries, enough, [&] {
        Flame flame = blank;
        recipe.add_xforms(parts, flame);
        if (symmetric) editing::add_symmetry_xforms(flame, options.symmetry);
        if (has_lens) flame.first_layer().final_xform = parts.lens(lens);
        if (has_lens && upright)
            flame.first_layer().final_xform->affine = parts.placing({0.6, 1.2}, 0, parts.one_of({0, 90}));
        const Cloud cloud = trace(flame, Look::flam3);
        flame.camera.rotate = level_angle(cloud);
        compose(flame, Look::flam3, cloud);
        const Sketch sketch(flame, Look::flam3, cloud);
        flame.tone.brightness = std::ceil(100 * std::clamp(sketch.brightness, 0.5, 200.0)) / 100;
        return Candidate{{flame, fmt::format("random {}", recipe.name), is_presentable(sketch)}, merit(sketch)};
    });
}

} // namespace kiln::breeding
