#include "apps/viewer/rendering/view_spec.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {

Change change_between(const ViewSpec& before, const ViewSpec& after) {
    if (before == after) return Change::nothing;
    if (!before.flame) return Change::samples;

    ViewSpec rest = after;
    rest.flame = before.flame;
    rest.through_host = before.through_host;
    const bool same_accumulation = rest == before;
    rest.options.mode = before.options.mode;
    rest.options.specialise = before.options.specialise;
    rest.rival = before.rival;
    Flame with_old_tone = *after.flame;
    with_old_tone.tone = before.flame->tone;
    if (rest != before || with_old_tone != *before.flame) return Change::samples;
    return same_accumulation ? Change::tone : Change::accumulation;
}

RenderJob make_live_job(const ViewSpec& spec, int divisor, bool tries_precision) {
    const double shrink = std::min(spec.resolution, 1.0) / divisor;
    const int width = int(std::ceil(spec.width * shrink)), height = int(std::ceil(spec.height * shrink));
    ViewCamera camera = spec.camera();
    camera.anchor = shrink * camera.anchor;
    camera.pixels_per_unit *= shrink;

    Flame flame = *spec.flame;
    set_camera(flame, spec.options.look, camera, width, height);
    flame.sampling.passes = 1;
    flame.filter.estimator_radius *= shrink;
    flame.filter.estimator_minimum *= shrink;

    RenderOptions options = spec.options;
    options.quality = std::min(options.quality, 0.99 * double(max_iterations) / width / height);
    options.supersample = divisor == 1 ? std::max(int(spec.resolution), 1) : 1;
    options.jitter /= divisor;
    RenderJob job = make_job(std::move(flame), options, {.precision = tries_precision, .blank = false});
    job.is_watched = true;
    return job;
}

} // namespace kiln::viewer
