#pragma once

#include "util/kernel/portable.hpp"

namespace kiln {

/// What a flame's steps have to do. A kernel that is compiled for the flame leaves out the code for all the rest.
/// Every member is one byte, which is how the kernel's source lists them.
struct StepFeatures {
    u8 final_count = 0;
    u8 memory_size = 0;              ///< How much of Walker::memory is in use.
    bool final_is_optional = false;  ///< See StepNumbers::final_opacity.
    bool unseen_skips_final = false; ///< The final xforms do not run after an xform of weight class 0.
    bool has_xaos = false;
    bool has_depth = false;          ///< Whether z can reach the picture.
    bool hides = false;              ///< Whether a variation can hide points.
    bool has_own_bad_limit = false;  ///< Whether StepNumbers::bad_limit is another than flam3's.
    bool tests_periodically = false; ///< Bad points are found by passes_test(), and not at every step.
    bool has_depth_camera = false;   ///< See DepthCamera.
    bool blurs_by_depth = false;     ///< Whether either 3D camera has a depth of field.
    bool antialiases = false;        ///< See Antialiaser.
    bool jitters = false;            ///< See jittered().
    bool blends_colours = false;     ///< See colour_position().
    bool dithers = false;            ///< Whether StepIntegers::dither_mask has any bits.
    bool wraps_colour = false;       ///< See StepNumbers::wrap_colour_below.
    bool has_weight_classes = false; ///< False if all xforms are in class 1.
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
        StepFeatures kept = *this;
        kept.has_extended_xforms = kept.plots_rgb = kept.modifies_colours = kept.has_space_camera = false;
        kept.has_focus = kept.fades = kept.has_symmetry = kept.spreads = false;
        return kept;
    }
    bool operator==(const StepFeatures&) const = default;
};

} // namespace kiln
