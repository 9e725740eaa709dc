#pragma once

#include "apps/viewer/rendering/camera.hpp"
#include "render/job.hpp"

namespace kiln::viewer {

/// Everything that decides the live picture. The window makes one for each frame, and the render thread works out what
/// to redo from how it differs from the previous one.
struct ViewSpec {
    std::shared_ptr<const Flame> flame;
    u64 flame_id = 0;          ///< Changes when another flame is opened, but not when the flame is edited.
    RenderOptions options;     ///< The look is resolved, and the quality is samples per pixel at any zoom.
    int width = 0, height = 0; ///< The window's size in pixels.
    Rect viewport;             ///< The part of the window that no panel covers.
    Viewpoint viewpoint;
    double resolution = 1;     ///< Histogram cells along a pixel of the window: a fraction, or a whole number.
    std::optional<Mode> rival; ///< A second mode that gets the same samples, for comparison.
    bool through_host = true;  ///< Whether the window needs its pictures in the host's memory.

    ViewCamera camera() const { return camera_of(*flame, options.look, viewport, viewpoint); }
    bool operator==(const ViewSpec&) const = default;
};

/// What has to be redone for a new ViewSpec. Each value implies the work of those before it.
enum class Change {
    nothing,
    tone,         ///< Tone-map the same filtered picture again.
    accumulation, ///< Accumulate the same samples again, in other modes.
    samples,      ///< Accumulate other samples.
};

Change change_between(const ViewSpec& before, const ViewSpec& after);

/// The one-pass job that fills the window. A draft has `divisor` times fewer pixels each way. The trial that finds out
/// whether the flame needs double precision takes up to 20 ms, so it runs only if asked for.
RenderJob make_live_job(const ViewSpec& spec, int divisor = 1, bool tries_precision = false);

} // namespace kiln::viewer
