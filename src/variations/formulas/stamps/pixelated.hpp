#pragma once
// JWildfire's older stamps. Each colours a random point of a fine grid with the pattern of the dc_ stamp of the same
// name, ignores the input and leaves z alone.

#include "variations/formulas/stamps/inversions.hpp"
#include "variations/formulas/stamps/orbits.hpp"
#include "variations/formulas/stamps/ripples.hpp"
#include "variations/formulas/stamps/scenes.hpp"
#include "variations/formulas/stamps/subdivisions.hpp"
#include "variations/formulas/stamps/tilings.hpp"

namespace kiln::variations {

#define KILN_PIXEL_COUNT_PARAMETER (pixels, 1000000, .name = "Density Pixels", .limits = truncated(100, 10000000))
/// Ends the parameters of a pixelated stamp. With `Gradient` it sets the colour coordinate in place of a direct colour.
#define KILN_PIXEL_PARAMETERS                                                                                          \
    KILN_PIXEL_COUNT_PARAMETER, (sets_coordinate, 0, .name = "Gradient", .limits = truncated(0, 1))

/// How a stamp makes a colour coordinate: as red times green, or as the sine of red's share in the colour.
enum class PixelCoordinate { product, red_share };

/// A random cell of a grid that covers the unit square about the origin.
template <class Real> struct RandomPixel {
    Vec2<Real> corner, centre;

    RandomPixel(Real pixels, auto& random)
        : corner(each_floor(pixels * random_pair(random)) / pixels - in_both<Real>(0.5)),
          centre(corner + in_both(0.5 / pixels)) {}

    template <class Stamp>
    void paint(const Stamp& stamp, Vec3<Real> colour, PixelCoordinate coordinate, XformState<Real>& state) const {
        const auto [red, green] = colour.xy;
        if (stamp.sets_coordinate == 0)
            state.set_rgb(colour_bytes(colour));
        else
            state.colour = coordinate == PixelCoordinate::product ? red * green : sin(red / (red + green + colour.z));
        state.write(Stage::regular, stamp.weight * corner);
    }
};

template <class Real> struct GlslMandala {
    KILN_VARIATION("glsl_mandala", from::jwildfire, (mX, 0.025), (mY, -0.001245675), (scale, 2), (sides, 12),
                   (multiply, 1.5), (loops, 64), (iR, 0, .limits = integers(0, 1)), (iG, 0, .limits = integers(0, 1)),
                   (iB, 1, .limits = integers(0, 1)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcMandala<Real> stamp{.mX = mX,
                          .mY = mY,
                          .scale = scale,
                          .sides = floor(sides),
                          .multiply = floor(multiply),
                          .loops = floor(loops),
                          .iR = iR,
                          .iG = iG,
                          .iB = iB};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(2 * pixel.centre), PixelCoordinate::product, state);
    }
};

template <class Real> struct GlslApollonian {
    KILN_VARIATION("glsl_apollonian", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0),
                   KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcApollonian<Real> stamp{.time = time};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(2 * pixel.centre), PixelCoordinate::product, state);
    }
};

template <class Real> struct GlslFractaldots {
    KILN_VARIATION("glsl_fractaldots", from::jwildfire, (iterations, 9, .limits = truncated(1, 100)),
                   (dotsize, 400, .name = "DotSize"), (maxiterations, 10, .name = "MaxIterations"),
                   (complexity, 0.001245675), (pattern, 2.5), (spacing, 12), (rotate1, 1.5, .kind = Kind::angle),
                   (rotate2, 64, .kind = Kind::angle), (zoom, 64), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcFractaldots<Real> stamp{.iterations = iterations,
                              .maxiterations = maxiterations,
                              .complexity = complexity,
                              .pattern = pattern,
                              .spacing = spacing,
                              .rotate1 = rotate1,
                              .rotate2 = rotate2,
                              .zoom = zoom};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::product, state);
    }
};

template <class Real> struct GlslCircuits {
    KILN_VARIATION("glsl_circuits", from::jwildfire, (time, 0), (rate, 0.8), (intensity, 0.9), (focus, 1.5),
                   (pulse, 10), (glow, 2), (loops, 15), (zoom, 1), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcCircuits<Real> stamp{.time = time,
                           .rate = rate,
                           .intensity = intensity,
                           .focus = focus,
                           .pulse = pulse,
                           .loops = loops,
                           .zoom = zoom,
                           .pixels = pixels};
    using Memory = typename DcCircuits<Real>::Memory;

    void apply(Stage, XformState<Real>& state, auto& random, Memory& memory) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre, memory), PixelCoordinate::product, state);
    }
};

template <class Real> struct GlslMandelbox2D {
    KILN_VARIATION("glsl_mandelbox2D", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0),
                   KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcMandelbox2D<Real> stamp{.zoom = 14, .time = time};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::product, state);
    }
};

template <class Real> struct GlslHoshi {
    KILN_VARIATION("glsl_hoshi", from::jwildfire, KILN_UNUSED_SEED("Seed", 100000), (time, 10),
                   (steps, 28, .name = "Steps", .limits = truncated(1, 60)),
                   (scale, 1.25, .name = "Scale", .limits = reals(1, 5)),
                   (translate, 1.5, .name = "Translate", .limits = reals(0, 5)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcHoshi<Real> stamp{.time = time, .steps = steps, .scale = scale, .translate = translate};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(2 * pixel.corner), PixelCoordinate::product, state);
    }
};

template <class Real> struct GlslKaleidocomplex {
    KILN_VARIATION("glsl_kaleidocomplex", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000), (time, 0),
                   (iterations, 12, .name = "iMax", .limits = truncated(1, 50)), (color, 2, .name = "Color"),
                   (red, 1, .name = "Red Fac.", .limits = reals(0, 5)),
                   (green, 1, .name = "Green Fac.", .limits = reals(0, 5)),
                   (blue, 1, .name = "Blue Fac.", .limits = reals(0, 5)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcKaleidocomplex<Real> stamp{
        .time = time, .iterations = iterations, .color = color, .redF = red, .greenF = green, .blueF = blue};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslStarsfield {
    KILN_VARIATION("glsl_starsfield", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000), (time, 0),
                   (cell_size, 2, .name = "Z distance", .limits = reals(2, 150)),
                   (glow, 1, .name = "Glow", .limits = reals(0, 1)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcStarsfield<Real> stamp{.time = time, .cell_size = cell_size, .glow = glow};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslKaleidoscopic {
    KILN_VARIATION("glsl_kaleidoscopic", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000), (time, 0),
                   (sides, 8, .name = "Sides", .limits = truncated(2, 20)), (zoom, 0, .limits = reals(0, 1)),
                   (p1, 0, .name = "P1", .limits = reals(0, 1)),
                   (radial, 0, .name = "Radial", .limits = integers(0, 1)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcKaleidoscopic<Real> stamp{.time = time, .sides = sides, .zoom = zoom, .p1 = p1, .radial = radial};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_of_zoomed(24 * (0.1 + zoom) * pixel.centre), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslAcrilic {
    KILN_VARIATION("glsl_acrilic", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000), (time, 0),
                   (steps, 10, .name = "Steps", .limits = integers(3, 100)), (p1, 12, .limits = reals(1, 100)),
                   (p2, 12, .limits = reals(1, 100)), (p3, 12, .limits = reals(1, 100)),
                   (p4, 12, .limits = reals(1, 100)), (p5, 75, .limits = reals(1, 100)),
                   (p6, 75, .limits = reals(1, 100)), (red, 1, .name = "Red Fac.", .limits = reals(0, 5)),
                   (green, 1, .name = "Green Fac.", .limits = reals(0, 5)),
                   (blue, 1, .name = "Blue Fac.", .limits = reals(0, 5)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcAcrilic<Real> stamp{.time = time,
                          .zoom = 0.7,
                          .steps = steps,
                          .p1 = p1,
                          .p2 = p2,
                          .p3 = p3,
                          .p4 = p4,
                          .p5 = p5,
                          .p6 = p6,
                          .redf = red,
                          .greenf = green,
                          .bluef = blue};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre + in_both<Real>(0.5)), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslCirclesblue {
    KILN_VARIATION("glsl_circlesblue", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000),
                   (time, 1, .limits = reals(1, 1000)), (radius, 0.04, .name = "Radiusy", .limits = reals(0, 1)),
                   (count, 40, .name = "Bubles", .limits = truncated(1, 100)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(bubble_table, count, radius, time);

    void apply(Stage, XformState<Real>& state, auto& random, Table bubbles) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, bubble_light(2 * pixel.centre, int(count), bubbles), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslKaliset {
    KILN_VARIATION("glsl_kaliset", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000),
                   (time, 200, .limits = reals(1, 1000)), (iterations, 60, .name = "N", .limits = truncated(1, 100)),
                   (shiftX, -0.22, .name = "ShiftX", .limits = reals(-5, 5)),
                   (shiftY, -0.21, .name = "ShiftY", .limits = reals(-5, 5)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcKaliset<Real> stamp{.time = time, .zoom = 20, .iterations = iterations, .shiftX = shiftX, .shiftY = shiftY};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslKaliset2 {
    KILN_VARIATION("glsl_kaliset2", from::jwildfire, KILN_UNUSED_SEED("Seed", 5000),
                   (time, 85.5, .limits = reals(1, 1000)), (iterations, 100, .name = "N", .limits = truncated(1, 100)),
                   (radius_squared, 1, .name = "radio", .limits = reals(0.1, 10)),
                   (shiftX, -0.356, .name = "ShiftX", .limits = reals(-1, 1)),
                   (shiftY, 0.686, .name = "ShiftY", .limits = reals(-1, 1)),
                   (red, 1.8, .name = "Red Fac.", .limits = reals(0, 5)),
                   (green, 1.9, .name = "Green Fac.", .limits = reals(0, 5)),
                   (blue, 2.2, .name = "Blue Fac.", .limits = reals(0, 5)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcKaliset2<Real> stamp{.time = time,
                           .zoom = 20,
                           .iterations = iterations,
                           .radius_squared = radius_squared,
                           .shiftX = shiftX,
                           .shiftY = shiftY,
                           .redF = red,
                           .greenF = green,
                           .blueF = blue};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslHyperbolictile {
    KILN_VARIATION("glsl_hyperbolictile", from::jwildfire, KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcHyperbolictile<Real> stamp{.zoom = 2};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslSquares {
    KILN_VARIATION("glsl_squares", from::jwildfire, KILN_UNUSED_SEED("Seed", 5000),
                   (time, 85.5, .limits = reals(0, 1000)), (levels, 3, .name = "N", .limits = truncated(1, 20)),
                   (direction, 1, .name = "Direction", .limits = integers(0, 1)),
                   (red, 1.8, .name = "Red Fac.", .limits = reals(0, 5)),
                   (green, 1.9, .name = "Green Fac.", .limits = reals(0, 5)),
                   (blue, 2.2, .name = "Blue Fac.", .limits = reals(0, 5)), KILN_PIXEL_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    DcSquares<Real> stamp{
        .time = time, .levels = levels, .direction = direction, .redF = red, .greenF = green, .blueF = blue};

    void apply(Stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        pixel.paint(*this, stamp.colour_at(pixel.centre), PixelCoordinate::red_share, state);
    }
};

template <class Real> struct GlslGrid3D {
    KILN_VARIATION("glsl_grid3D", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000),
                   (time, 200, .limits = reals(1, 1000)), KILN_PIXEL_COUNT_PARAMETER);
    KILN_TRAITS(trait::sets_rgb);
    DcGrid3D<Real> stamp{.zoom = 1, .time = time};

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const RandomPixel<Real> pixel(pixels, random);
        state.set_rgb(colour_bytes(stamp.colour_at(pixel.centre)));
        state.write(stage, weight * pixel.corner);
    }
};

} // namespace kiln::variations
