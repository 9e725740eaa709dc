#pragma once
// The model of a flame. Its defaults are flam3's, and JWildfire's for the settings that only JWildfire has.

#include "flame/jwildfire_parts.hpp"
#include "util/error_types.hpp"
#include "util/warning.hpp"
#include "variations/kernel/affine.hpp"
#include "variations/variation.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// The source of orbits' starting points and of the Gaussian blurs.
enum class Randomness { flam3, box_muller };
enum class PaletteMode { step, linear };
/// The spatial filters under the names that files use. flam3 maps half of these names to another filter.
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
/// The program whose conventions a flame follows. A program that Kiln does not know counts as flam3.
enum class SourceApp { flam3, apophysis, fractorium, jwildfire, kiln };

/// An XML attribute, as text.
struct Attribute {
    std::string name, value;
    bool operator==(const Attribute&) const = default;
};

/// Something in the file that would change the picture and that Kiln cannot draw.
struct Unsupported {
    Location location;
    /// A variation, attribute or element, as the file spells it. A remark in brackets may follow, after a space.
    std::string name;
};

/// What the reader found out about an xform, a layer or a flame. This is no part of its content, so `==` ignores it.
struct ReadFrom {
    Location location;
    /// What this part itself needs. It goes wherever the part does, and Flame::unsupported() gathers it.
    std::vector<Unsupported> unsupported;
    bool operator==(const ReadFrom&) const { return true; }
};

/// What the reader found out about a flame as a whole. `==` ignores all of it.
struct ReaderNotes : ReadFrom {
    std::vector<Warning> warnings;
    std::optional<std::string> recipe; ///< The text of the seed, look and so on, if one of Kiln's pictures was read.
};

struct Xform : ReadFrom {
    double weight = 0;
    Affine<double> affine, post;
    std::vector<Variation> variations; ///< In file order. A variation of weight 0 is kept but never evaluated.
    double colour = 0, colour_speed = 0.5;
    double opacity = 1;
    double animate = 1;        ///< Unless this is 0, loops turn the affine's axes.
    double animate_origin = 0; ///< Unless this is 0, Fractorium's loops turn the affine's offset about the origin.
    double direct_colour = 1;  ///< The attribute var_color: the fraction of a variation's own colour that is used.
    std::vector<double> xaos;  ///< Entry j scales xform j's weight for the next step; missing entries are 1.
    DepthAffines affine3d, post3d;
    std::optional<ColourType> colour_type; ///< If the file leaves it out, the look decides.
    Rgb target_colour{};                   ///< Only ColourType::target reads this.
    ColourModifiers modifiers;
    std::vector<MotionCurve> motion_curves;
    std::string name;
    std::vector<Attribute> other_attributes; ///< Attributes that Kiln keeps only to write them back.
    std::vector<std::string> other_elements; ///< Child elements such as <motion>, each as XML.

    bool operator==(const Xform&) const = default;
};

/// A colour whose channels run from 0 to 1.
struct Rgba {
    double r = 0, g = 0, b = 0, a = 0;
    bool operator==(const Rgba&) const = default;
};

/// A palette has 256 entries, unless its file has more or is Fractorium's.
using Palette = std::vector<Rgba>;

/// The 3D camera of Apophysis, Fractorium and JWildfire. Its angles are in radians.
struct Camera3d {
    double pitch = 0, yaw = 0, perspective = 0, zpos = 0, dof = 0, blur_curve = 0;
    // Only JWildfire has the remaining members.
    double bank = 0; ///< The attribute cam_roll: a turn about the y axis.
    std::array<double, 3> position{};
    DepthOfField depth_of_field;
    DepthFade depth_fade;

    /// Whether the settings that all three programs have give anything other than the plain view of the plane.
    bool is_in_use() const { return pitch != 0 || yaw != 0 || perspective != 0 || dof != 0; }
    bool operator==(const Camera3d&) const = default;
};

struct CurvePoint {
    double x = 0, y = 0, weight = 1;
    bool operator==(const CurvePoint&) const = default;
};

/// A tone curve's control points as the file gives them, neither sorted nor clamped: four or more, or none.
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
    double zoom = 0;   ///< The picture is magnified by 2 to this power.
    double rotate = 0; ///< Degrees, clockwise.
    Camera3d view3d;
    double magnification = 1; ///< JWildfire's cam_zoom: a factor on the scale that does not add samples.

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
    // Only JWildfire has the remaining members.
    Antialiasing antialiasing;
    PostSymmetry post_symmetry;
    PostBlur post_blur;

    bool operator==(const Sampling&) const = default;
};

/// The spatial filter and the density estimator. Radii are in pixels.
struct Filter {
    double radius = 0.5;
    FilterShape shape = FilterShape::gaussian;
    double estimator_radius = 9, estimator_minimum = 0, estimator_curve = 0.4;
    // Only JWildfire has the remaining members.
    RadialKernel kernel = RadialKernel::mitchell_smooth;
    double adaptive_density = 0.025; ///< The adaptive kernel smooths cells whose log density is below this.
    double adaptive_sharpness = 4;   ///< The adaptive kernel sharpens edges that are at least this steep.

    bool operator==(const Filter&) const = default;
};

/// How filtered light becomes colour.
struct Tone {
    double brightness = 4, gamma = 4, vibrancy = 1;
    std::optional<double> gamma_threshold, highlight_power; ///< If the file leaves one out, the look decides.
    Rgb background{};
    double logscale_k2 = 0; ///< Fractorium's fixed density scale; 0 for the usual one.
    Curves curves;
    // Only JWildfire has the remaining members.
    double contrast = 1, saturation = 1, foreground_opacity = 1;
    double white_level = 220; ///< The level, out of 255, of a sample's colour that counts as full strength.
    double low_density_brightness = 0.24;
    Rgb balance{1, 1, 1};
    ChannelMixer mixer;
    std::optional<BackgroundGradient> gradient; ///< A gradient takes the place of `background`.

    bool operator==(const Tone&) const = default;
};

/// One iterated function system and its colours. The layers that are drawn share a flame's samples equally.
struct Layer : ReadFrom {
    std::vector<Xform> xforms;       ///< The xforms that a <symmetry> element adds are here too.
    std::vector<Xform> final_xforms; ///< Each sample passes through all of these, in order.
    Palette palette = Palette(256);
    std::optional<PaletteMode> palette_mode; ///< If the file leaves it out, the look decides.
    bool smooth_gradient = false;            ///< JWildfire reads this in place of the palette mode.
    double weight = 1;                       ///< A factor on the colour of the layer's samples, but not on their count.
    double density = 1;                      ///< Below 1, each step is taken with a chance of this number squared.
    bool visible = true;
    std::string name;
    std::vector<MotionCurve> motion_curves;
    std::vector<Attribute> other_attributes; ///< Attributes of the <layer> that Kiln keeps only to write them back.

    bool is_drawn() const { return visible && !xforms.empty(); }
    bool operator==(const Layer&) const = default;
};

/// Calls `visit` with each xform of a layer, and then with each of its final xforms.
void for_each_xform(auto& layer, const auto& visit) {
    for (auto& xform : layer.xforms) visit(xform);
    for (auto& xform : layer.final_xforms) visit(xform);
}

enum class Interpolation { linear, smooth };
/// `old` and `older` blend as `linear` does, but leave an xform as it is where the other key has none.
enum class AffineBlend { log, linear, old, older };
enum class PaletteBlend { hsv_circular, hsv, rgb, sweep };

/// How a keyframe blends into the next. A rule that the file leaves out is empty, and acts as its first enumerator.
struct BlendRules {
    std::optional<Interpolation> interpolation;
    std::optional<AffineBlend> affines;   ///< The attribute interpolation_type.
    std::optional<PaletteBlend> palettes; ///< The attribute palette_interpolation.
    std::optional<double> rgb_fraction;   ///< The attribute hsv_rgb_palette_blend, which only hsv_circular reads.

    bool is_legacy() const { return affines == AffineBlend::old || affines == AffineBlend::older; }
    /// The same rules as flam3 writes them: `affines` and `palettes` always, and the others unless they are defaults.
    BlendRules normalised() const;
    bool operator==(const BlendRules&) const = default;
};

/// Which ends of the blend from one keyframe to the next are slow: `in` starts slowly, and `out` ends slowly.
enum class Easing { none, in, out, in_out };

/// How a flame loops and moves on to the next flame. A member is empty where the file leaves it out.
struct LoopRules {
    // These three are Kiln's own, which any program's flame may have.
    std::optional<Easing> easing;
    std::optional<double> frames; ///< The length of the loop. Keyframes that state it lead back into their first key.
    std::optional<double> frames_per_second;
    // Only Fractorium has the remaining members, which have their attributes' names.
    std::optional<double> rotations, seconds_per_rotation, rotate_xforms_cw;
    std::optional<double> blend_seconds, rotations_per_blend, blend_rotate_xforms_cw, linear_blend, stagger;

    /// The direction in which a loop turns the xforms: 1, or -1 for clockwise.
    double direction() const;
    /// The turns made on the way to the next flame; negative for clockwise.
    double blend_turns() const;
    bool is_eased() const { return linear_blend.value_or(0) == 0; }
    bool counts_seconds() const { return seconds_per_rotation || blend_seconds; }
    bool operator==(const LoopRules&) const = default;
};

/// What a flame's file says besides its picture and its motion.
struct FlameInfo : ReaderNotes {
    std::string name;
    SourceApp app = SourceApp::flam3;
    std::string version;     ///< The attribute as read. It is written back unless it names another program than `app`.
    bool new_linear = false; ///< Without this, files that are not Fractorium's imply flatten in most xforms.
    std::vector<Attribute> other_attributes; ///< Attributes that Kiln keeps only to write them back.
    std::vector<std::string> other_elements; ///< Child elements such as <edit>, each as XML.

    bool operator==(const FlameInfo&) const = default;
};

/// Two flames are equal if their content is, wherever each was read from.
struct Flame {
    FlameInfo info;
    double time = 0;
    Camera camera;
    Sampling sampling;
    Filter filter;
    Tone tone;
    std::vector<Layer> layers = std::vector<Layer>(1); ///< There is always at least one layer.
    BlendRules blend;
    LoopRules loop;
    CurveAnimation animation;

    /// Reads a flame file, or a picture that carries its flame. Flames count from 0. Throws Error for a bad file.
    static Flame load(const std::filesystem::path& file, std::size_t index = 0);
    /// Reads a flame from the bytes of a file, as load() does.
    static Flame parse(std::string_view text, std::size_t index = 0);
    /// The name of each flame in a file; empty for a flame that has none.
    static std::vector<std::string> names_in(const std::filesystem::path& file);
    /// The flame as a <flame> element.
    std::string xml() const;

    const std::string& name() const { return info.name; }
    int width() const { return camera.width; }
    int height() const { return camera.height; }
    /// The layers that are drawn. A valid flame has at least one.
    std::vector<const Layer*> drawn_layers() const;
    /// What the flame, its visible layers and their xforms need and Kiln cannot draw. Each name stands once.
    std::vector<Unsupported> unsupported() const;
    /// Forgets all of that, so that the rest of the flame is drawn with no error and no warning.
    void forget_unsupported();
    Layer& first_layer() { return layers.front(); }
    const Layer& first_layer() const { return layers.front(); }

    bool operator==(const Flame&) const = default;
};

} // namespace kiln
