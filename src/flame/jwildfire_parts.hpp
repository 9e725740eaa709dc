#pragma once
// The parts of the model that only JWildfire's files have, with JWildfire's defaults.

#include "variations/kernel/affine.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace kiln {

/// Red, green and blue, where 1 is full strength.
using Rgb = std::array<double, 3>;

/// A function of one number, given by the points that it passes through or near. It is constant beyond them.
struct Spline {
    enum class Kind { catmull_rom, linear, bezier };

    Kind kind = Kind::catmull_rom;
    std::vector<std::array<double, 2>> points;

    /// A spline without points gives 0.
    double operator()(double x) const;
    bool operator==(const Spline&) const = default;
};

/// A function of the frame number that replaces one number of a flame, a layer or an xform.
struct MotionCurve {
    std::string name; ///< The start of the curve's attributes, such as "gammaCurve". It says which number is replaced.
    Spline spline;
    std::string parent;  ///< The name of another curve in the same list, whose value is added; empty for none.
    bool enabled = true; ///< A curve that is not enabled acts only as a parent.

    bool operator==(const MotionCurve&) const = default;
};

/// The frames that a flame's motion curves run over, and its motion blur.
struct CurveAnimation {
    double frame = 1;                           ///< The frame that a still picture shows.
    double frame_count = 0, fps = 0;            ///< Each is 0 if the file leaves it out.
    int blur_length = 0;                        ///< The number of copies that motion blur adds to the flame.
    double blur_step = 0.05, blur_decay = 0.03; ///< The frames between two copies, and how quickly the copies darken.
    std::vector<MotionCurve> motion_curves;     ///< The curves of the camera, the tone and the post symmetry.

    bool operator==(const CurveAnimation&) const = default;
};

/// The maps of the (y, z) plane and then the (x, z) plane that follow an affine. All three offsets are added last.
struct DepthAffines {
    Affine<double> yz, xz;
    bool operator==(const DepthAffines&) const = default;
};

/// How an xform changes a point's colour coordinate, and the RGB that the point carries and that is plotted.
enum class ColourType {
    diffusion,      ///< The coordinate moves towards the xform's colour, and the RGB is looked up.
    none,           ///< Neither changes.
    distance,       ///< The RGB is looked up by how far the xform moves the point.
    cyclic,         ///< The coordinate advances by the xform's symmetry and wraps, and the RGB is looked up.
    target,         ///< The RGB moves towards the xform's target colour.
    target_gradient ///< The coordinate moves as in diffusion, and the RGB towards the palette's at the xform's colour.
};

/// An orbit carries four numbers that alter the colours that it plots. Each xform draws each number towards `value`.
struct ColourModifiers {
    struct Modifier {
        double value = 0;
        double symmetry = 0; ///< From -1, which replaces the orbit's number, to 1, which leaves it alone.
        bool operator==(const Modifier&) const = default;
    };

    Modifier gamma, contrast, saturation, hue;
    bool operator==(const ColourModifiers&) const = default;
};

/// The shape of the blur whose strength is Camera3d::dof.
struct DepthOfField {
    bool has_focus = false; ///< The attribute new_dof: the blur grows away from `focus`, not beyond a plane.
    std::array<double, 3> focus{};
    double area = 0.5, exponent = 2; ///< The size of the sharp region around the focus, and how the blur grows.
    double scale = 1;
    double fade = 1; ///< The chance that a sample lands inside its circle of blur and not on the rim.

    bool operator==(const DepthOfField&) const = default;
};

/// Diminish-z: samples beyond a depth fade to a colour.
struct DepthFade {
    double strength = 0, depth = 0;
    Rgb colour{};
    bool operator==(const DepthFade&) const = default;
};

/// A random offset of some of the samples.
struct Antialiasing {
    double chance = 0.25, radius = 0.5;
    bool operator==(const Antialiasing&) const = default;
};

/// Copies of each sample, made after the final xforms.
struct PostSymmetry {
    enum class Kind { none, x_axis, y_axis, point };

    Kind kind = Kind::none;
    int order = 3; ///< The number of turned copies about a point.
    std::array<double, 2> centre{};
    double distance = 1.25; ///< The gap between an image and its mirror image.
    double rotation = 6;    ///< The degrees by which an image and its mirror image lean apart.

    bool operator==(const PostSymmetry&) const = default;
};

/// Spreads some of the samples over a square of cells.
struct PostBlur {
    int radius = 0;     ///< In cells; 0 for no blur.
    double fade = 0.95; ///< The chance that a sample is not spread.
    double falloff = 2; ///< How many times a sample's colour is halved on the way to the radius.

    bool operator==(const PostBlur&) const = default;
};

/// The spatial filter's weight as a function of distance. `adaptive` chooses a kernel and a radius for each pixel.
enum class RadialKernel {
    mitchell_smooth,
    mitchell,
    adaptive,
    gaussian,
    sinepow5,
    sinepow10,
    sinepow15,
    box,
    triangle,
    hermite,
    bell,
    quadratic,
    bspline,
    catrom,
    blackman,
    hanning,
    hamming,
    lanczos2,
    lanczos3
};

/// Maps each cell's mean colour through curves whose axes are 100 times the level.
struct ChannelMixer {
    /// `brightness` uses only the curve from red to red, and `rgb` only those from a channel to itself.
    enum class Mode { off, brightness, rgb, full };

    Mode mode = Mode::off;
    /// By the channel that is made, and then the one that is read. A curve without points mixes nothing.
    std::array<std::array<Spline, 3>, 3> curves;

    bool operator==(const ChannelMixer&) const = default;
};

struct BackgroundGradient {
    std::array<Rgb, 4> corners{}; ///< Upper left, upper right, lower left and lower right.
    std::optional<Rgb> centre;    ///< Without a centre, the gradient blends only the corners.

    bool operator==(const BackgroundGradient&) const = default;
};

} // namespace kiln
