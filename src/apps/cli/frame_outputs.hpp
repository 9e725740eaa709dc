#pragma once
// Checks the files that an animation's frames will go to, before any frame is rendered.

#include "apps/cli/frame_names.hpp"
#include "render/movie.hpp"
#include "util/platform/output_guard.hpp"

namespace kiln::cli {

struct FrameFileCheck {
    const Movie& movie;
    const FrameNames& names;
    const OutputGuard& guard;
    bool skips_existing, force;

    /// Throws WouldReplace if a frame may not be written. With `skips_existing`, it removes from `frames` those
    /// that are on disk and whole, and throws for a whole picture of another animation.
    void check(std::vector<i64>& frames) const;

    /// Throws Error if a picture of another animation follows the last frame, where it would play as part of this one.
    /// With `force`, this is a warning.
    void check_past_end() const;
};

} // namespace kiln::cli
