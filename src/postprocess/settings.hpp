#pragma once
// All that post-processing reads of a flame, with the look's defaults in place of what the file left out.

#include "accumulation/host/histogram.hpp"
#include "flame/look.hpp"

namespace kiln {

/// JWildfire's log density is not proportional to brightness, so the filter depends on this part of the tone.
struct LogDensitySettings {
    double brightness = 4; ///< The flame's brightness, divided by the copies that its post symmetry makes.
    double contrast = 1, low_density_brightness = 0;
    Rgb gain{};                  ///< The colour balance over the white level.
    int blur_copies = 1;         ///< The copies of the flame that motion blur draws.
    double cells_per_sample = 1; ///< The iterations that stand for one of JWildfire's samples.
    ChannelMixer mixer;

    bool operator==(const LogDensitySettings&) const = default;
};

/// What log density, density estimation and the spatial filter depend on.
struct FilterSettings {
    Look look = Look::flam3;
    Filter filter;
    Grid grid; ///< Of the whole picture, with the gutter that the filters need.
    double cells_per_unit = 1;
    double fixed_density_scale = 0;                ///< Fractorium's logscale_k2; 0 to scale by the number of samples.
    std::vector<double> pass_weights;              ///< The temporal filter's weight for each pass. Their mean is 1.
    std::optional<LogDensitySettings> log_density; ///< Only a look with the radial filter has this.

    bool operator==(const FilterSettings&) const = default;
};

/// What tone mapping depends on. The tone's optional members all have values.
struct ToneSettings {
    Look look = Look::flam3;
    Tone tone;

    bool operator==(const ToneSettings&) const = default;
};

struct PostProcessSettings {
    FilterSettings filter;
    ToneSettings tone;

    bool operator==(const PostProcessSettings&) const = default;
};

/// The cells that a flame's picture needs, gutter included. Throws InputError if the flame is not valid, or if its
/// filter covers no cell.
Grid make_grid(const Flame& flame, Look look);

/// Motion curves count with their values at the flame's own frame. Throws as make_grid() does.
PostProcessSettings post_process_settings(const Flame& flame, Look look);

} // namespace kiln
