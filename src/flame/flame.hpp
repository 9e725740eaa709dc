#pragma once
// The genome. Defaults are flam3's.

#include "util/error_types.hpp"
#include "variations/kernel/affine.hpp"
#include "variations/variation.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace kiln {

/// Where walkers' starts and the Gaussian blurs come from.
enum class Randomness { flam3, box_muller };
enum class PaletteMode { step, linear };
/// By the name that files use; flam3 maps half of them to another filter.
enum class FilterShape {
    gaussian,
    hermite,
    box,
    triangle,
    bell,
    quadratic,
    bspline,
    lanczos3,
    lanczos2,
    mitchell,
    blackman,
    catrom,
    hamming,
    hanning
};
enum class TemporalFilter { box, gaussian, exp };
/// The program whose conventions a flame follows. One that Kiln does not know counts as flam3.
enum class SourceApp { flam3, apophysis, fractorium, jwildfire, kiln };

/// An attribute that Kiln keeps only to write it back.
struct Attribute {
    std::string name, value;
    bool operator==(const Attribute&) const = default;
};

/// Something in the file that would change the picture and that Kiln cannot honour.
struct Unsupported {
    Location location;
    /// A variation, attribute or element, as the file spells it. A remark in brackets may follow, after a space.
    std::string name;
};

struct Xform {
    double weight = 0;
    Affine<double> affine, post;
    std::vector<Variation> variations; ///< In file order. One of weight 0 is kept but never evaluated.
    double colour = 0, colour_speed = 0.5;
    double opacity = 1;
    double animate = 1;
    double animate_origin = 0; ///< Unless this is 0, Fractorium's loops turn the offset about the origin.
    double direct_colour = 1;  ///< The share of a colour written by a variation that is used: var_color.
    std::vector<double> xaos;  ///< Entry j scales xform j's weight for the next step; missing entries are 1.
    std::vector<Attribute> other_attributes;
    std::vector<std::string> other_elements; ///< Children such as <motion>, each as XML.
    Location location;
};

/// Channels run from 0 to 1.
struct Rgba {
    double r = 0, g = 0, b = 0, a = 0;
    bool operator==(const Rgba&) const = default;
};

/// 256 entries, unless the file has more or is Fractorium's.
using Palette = std::vector<Rgba>;

/// Angles are in radians.
struct Camera3d {
    double pitch = 0, yaw = 0, perspective = 0, zpos = 0, dof = 0, blur_curve = 0;
    bool operator==(const Camera3d&) const = default;
};

struct CurvePoint {
    double x = 0, y = 0, weight = 1;
    bool operator==(const CurvePoint&) const = default;
};

/// Control points as the file gives them, neither sorted nor clamped: four or more, or none.
using Curve = std::vector<CurvePoint>;

struct Curves {
    Curve overall, red, green, blue;
    bool operator==(const Curves&) const = default;
};

/// Which part of the plane the picture shows, and at what size.
struct Camera {
    int width = 100, height = 100;
    std::array<double, 2> centre{};
    double scale = 50; ///< Pixels per unit, before zoom.
    double zoom = 0;
    double rotate = 0; ///< Degrees, clockwise.
    Camera3d view3d;

    bool operator==(const Camera&) const = default;
};

/// How many samples are drawn, and how they are spread over orbits and over time.
struct Sampling {
    double quality = 1; ///< Samples per pixel, before zoom.
    int supersample = 1;
    int passes = 1;
    int orbit_length = 10000, warm_up = 15; ///< The attributes sub_batch_size and fuse.
    Randomness randomness = Randomness::flam3;
    double rand_range = 1; ///< Fractorium starts orbits within this distance of each axis.
    int temporal_samples = 1000;
    TemporalFilter temporal_filter = TemporalFilter::box;
    double temporal_filter_width = 1, temporal_filter_exp = 0;

    bool operator==(const Sampling&) const = default;
};

/// The spatial filter and the density estimator. Radii are in pixels.
struct Filter {
    double radius = 0.5;
    FilterShape shape = FilterShape::gaussian;
    double estimator_radius = 9, estimator_minimum = 0, estimator_curve = 0.4;

    bool operator==(const Filter&) const = default;
};

/// How filtered light becomes colour.
struct Tone {
    double brightness = 4, gamma = 4, vibrancy = 1;
    std::optional<double> gamma_threshold, highlight_power; ///< If the file leaves one out, the look decides.
    std::array<double, 3> background{};
    double logscale_k2 = 0; ///< Fractorium's fixed density scale; 0 for the usual one.
    Curves curves;

    bool operator==(const Tone&) const = default;
};

/// One iterated function system and its colours.
struct Layer {
    std::vector<Xform> xforms; ///< Those that <symmetry> adds are here too.
    std::optional<Xform> final_xform;
    Palette palette = Palette(256);
    std::optional<PaletteMode> palette_mode; ///< If the file leaves it out, the look decides.
    /// The attributes of the JWildfire <layer> element that the xforms and the palette stand in, if there is one.
    std::optional<std::vector<Attribute>> element_attributes;
};

/// What a flame's file says besides its picture, and where it came from.
struct FlameInfo {
    std::string name;
    SourceApp app = SourceApp::flam3;
    std::string version;     ///< As read. It is written back unless it names another program than `app`.
    bool new_linear = false; ///< Without it, files that are not Fractorium's imply flatten in most xforms.
    std::vector<Attribute> other_attributes;
    std::vector<std::string> other_elements; ///< Children such as <edit>, each as XML.
    std::vector<Unsupported> unsupported;
    std::vector<std::string> warnings; ///< What the reader has to tell the user, each with its file and line.
    Location location;
};

struct Flame {
    FlameInfo info;
    double time = 0;
    Camera camera;
    Sampling sampling;
    Filter filter;
    Tone tone;
    std::vector<Layer> layers = std::vector<Layer>(1); ///< Never empty.

    Layer& first_layer() { return layers.front(); }
    const Layer& first_layer() const { return layers.front(); }
};

} // namespace kiln
