#pragma once

#include "apps/viewer/rendering/camera.hpp"
#include "backends/histogram_builder.hpp"

#include <memory>
#include <optional>

namespace kiln::viewer {

inline constexpr double max_jitter = 16;
inline constexpr int max_box_muller_rounds = 64;

/// The controls that change contention and load.
struct LoadControls {
    u64 walkers = 0; ///< 0 fills the device.
    int box_muller_rounds = 0;
    double resolution = 1; ///< Histogram cells along a pixel of the window: a fraction, or a whole number.
    double jitter = 0;

    bool operator==(const LoadControls&) const = default;
};

/// All that decides the live picture. The window makes one each frame, and what has to be redone follows from how it
/// differs from the last.
struct ViewSpec {
    std::shared_ptr<const Flame> flame;
    Look look = Look::flam3;
    u64 flame_id = 0; ///< Changes when another flame is opened, not when this one is edited.
    int width = 0, height = 0;
    Rect viewport; ///< The part of the window that no panel covers.
    Viewpoint viewpoint;
    Mode mode = Mode::automatic;
    std::optional<Mode> rival; ///< A second mode to feed the same samples.
    LoadControls load;
    double quality = 1;
    u64 seed = 0;
    Specialise specialise = Specialise::in_background;
    bool through_host = true; ///< Whether the window needs its pictures in the host's memory.

    ViewCamera camera() const { return camera_of(*flame, look, viewport, viewpoint); }
    bool operator==(const ViewSpec&) const = default;
};

/// Each includes those before it.
enum class Change {
    nothing,
    tone,         ///< Develop the same exposure again.
    accumulation, ///< Make the same samples again, in other modes.
    samples,
};

Change change_between(const ViewSpec& before, const ViewSpec& after);

/// The flame that is rendered to fill the window, with `coarseness` times fewer pixels each way than the scene asks.
Flame live_flame(const ViewSpec& spec, int divisor = 1);

/// The flame at another size, with the whole of its frame in view, at `quality` samples a pixel whatever its zoom.
Flame fitted_flame(const Flame& flame, Look look, int width, int height, double quality);

} // namespace kiln::viewer
