#include "apps/viewer/rendering/view_spec.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

/// The pixels of the window that are rendered. A background gradient and Fractorium's blur curve are fitted to the
/// edges of whatever is rendered, so a flame that has one is rendered only inside its frame while that is in view.
Rect rendered_area(const ViewSpec& spec) {
    const Flame& flame = *spec.flame;
    const LookValues& values = values_of(spec.options.look);
    const Camera3d& view = flame.camera.view3d;
    const bool depends_on_edges = (values.has_radial_filter && flame.tone.gradient) ||
                                  (values.has_3d_camera && view.dof != 0 && view.blur_curve != 0);
    if (!depends_on_edges || spec.viewpoint != Viewpoint{}) return {0, 0, double(spec.width), double(spec.height)};
    const auto corners = frame_corners(flame, spec.viewport, {});
    const double left = std::round(corners[0].x), top = std::round(corners[0].y);
    return {left, top, std::max(std::round(corners[2].x) - left, 1.0), std::max(std::round(corners[2].y) - top, 1.0)};
}

} // namespace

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
    if (rest != before || with_old_tone != *before.flame || rendered_area(before) != rendered_area(after))
        return Change::samples;
    return same_accumulation ? Change::tone : Change::accumulation;
}

RenderJob make_live_job(const ViewSpec& spec, int divisor, bool tries_precision) {
    const double shrink = std::min(spec.resolution, 1.0) / divisor;
    const Rect area = rendered_area(spec);
    const int width = int(std::ceil(area.width * shrink)), height = int(std::ceil(area.height * shrink));
    ViewCamera camera = spec.camera();
    camera.anchor = shrink * (camera.anchor - Position{area.left, area.top});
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
