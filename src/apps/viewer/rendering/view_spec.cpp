#include "apps/viewer/rendering/view_spec.hpp"

#include "flame/editing/editor.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

Flame without_tone(Flame flame) {
    const Flame plain;
    flame.tone.brightness = plain.tone.brightness;
    flame.tone.gamma = plain.tone.gamma;
    flame.tone.gamma_threshold = plain.tone.gamma_threshold;
    flame.tone.vibrancy = plain.tone.vibrancy;
    flame.tone.highlight_power = plain.tone.highlight_power;
    flame.tone.background = plain.tone.background;
    flame.tone.curves = plain.tone.curves;
    return flame;
}

void set_samples_per_pixel(Flame& flame, Look look, double samples) {
    const double zoom = pixels_per_unit(flame, look) / flame.camera.scale;
    flame.sampling.quality = samples / (zoom * zoom);
}

} // namespace

Change change_between(const ViewSpec& before, const ViewSpec& after) {
    if (before == after) return Change::nothing;
    if (!before.flame) return Change::samples;

    ViewSpec rest = after;
    rest.flame = before.flame;
    rest.through_host = before.through_host;
    const bool same_accumulation = rest == before;
    rest.mode = before.mode;
    rest.rival = before.rival;
    rest.specialise = before.specialise;
    if (rest != before) return Change::samples;
    if (before.flame != after.flame && without_tone(*before.flame) != without_tone(*after.flame))
        return Change::samples;
    return same_accumulation ? Change::tone : Change::accumulation;
}

Flame live_flame(const ViewSpec& spec, int divisor) {
    const double shrink = std::min(spec.load.resolution, 1.0) / divisor;
    ViewCamera camera = spec.camera();
    camera.anchor = shrink * camera.anchor;
    camera.pixels_per_unit *= shrink;

    Flame flame = *spec.flame;
    reframe(flame, spec.look, camera, int(std::ceil(spec.width * shrink)), int(std::ceil(spec.height * shrink)));
    flame.sampling.supersample = divisor == 1 ? std::max(int(spec.load.resolution), 1) : 1;
    flame.sampling.passes = 1;
    flame.filter.estimator_radius *= shrink;
    flame.filter.estimator_minimum *= shrink;
    const double maximum = 0.99 * double(max_iterations) / flame.camera.width / flame.camera.height;
    set_samples_per_pixel(flame, spec.look, std::min(spec.quality, maximum));
    return flame;
}

Flame fitted_flame(const Flame& flame, Look look, int width, int height, double quality) {
    Flame fitted = flame;
    reframe(fitted, look, camera_of(flame, look, {0, 0, double(width), double(height)}), width, height);
    set_samples_per_pixel(fitted, look, quality);
    return fitted;
}

} // namespace kiln::viewer
