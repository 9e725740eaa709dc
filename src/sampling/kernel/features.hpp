#pragma once

#include "util/kernel/portable.hpp"

namespace kiln {

/// What a flame's steps have to do. A kernel that is compiled for the flame leaves out the code for all the rest.
struct StepFeatures {
    u32 final_count = 0;
    bool has_xaos = false;
    bool has_depth = false;          ///< Whether z can reach the picture.
    bool hides = false;              ///< Whether a variation can hide points.
    bool has_depth_camera = false;   ///< See DepthCamera.
    bool tests_periodically = false; ///< Bad points are found by passes_test(), and not at every step.
    bool antialiases = false;        ///< See Antialiaser.
    bool thins = false;              ///< An xform's weight class is the chance, out of full_weight, that it plots.

    // Few flames have the remaining features, so code that serves any flame may be compiled without them.
    bool has_extended_xforms = false; ///< Whether any layout is more than its basic().
    bool plots_rgb = false;           ///< Points carry an RGB, which is plotted in place of the palette's colour.
    bool modifies_colours = false;    ///< See Modifiers.
    bool has_space_camera = false;    ///< See SpaceCamera.
    bool has_focus = false;           ///< That camera's blur grows away from a point, and not beyond a plane.
    bool fades = false;               ///< See Fade.
    bool has_symmetry = false;        ///< See Symmetry.
    bool spreads = false;             ///< See Spreader.

    /// The same without the features that few flames have.
    KILN_HD constexpr StepFeatures basic() const {
        return {final_count, has_xaos, has_depth, hides, has_depth_camera, tests_periodically, antialiases, thins};
    }
    bool operator==(const StepFeatures&) const = default;
};

} // namespace kiln
