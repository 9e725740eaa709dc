#pragma once
// Arrangements of many small polygons, each with a colour of its own.

#include "variations/formulas/common/pick.hpp"

#ifdef KILN_CATALOG
#include "util/text.hpp"

#include <array>
#include <charconv>
#endif

namespace kiln::variations {

/// A random point of a regular polygon of radius 1, with a hole of radius `hole`.
template <class Real> Vec2<Real> point_in_tile(Real sides, Real hole, auto& random) {
    const Real sector = tau / sides, bias = 13 / pow(sides, 1.3);
    const Real angle = sector / 2 * atan(bias * (random.uniform() - 0.5)) / atan(bias / 2);
    const Real radius = mix(hole, 1, sqrt(random.uniform())) * cos(sector / 2) / cos(angle);
    return from_polar(radius, pi / 2 - sector * random_below(random, sides) - angle);
}

/// Polygons on a spiral, as the seeds of a sunflower lie. JWildfire makes no use of `color`.
template <class Real> struct SunflowerSeeds {
    KILN_VARIATION("sunflower", from::jwildfire, (count, 500, .name = "nPoints", .limits = integers(10, 1000)),
                   (shape, 10, .limits = integers(3, 20)), (scale, 0.02, .limits = reals(0, 100)),
                   (angle, 180, .limits = reals(0, 360)), (color, 0, .limits = reals(0, 1)),
                   (hole, 0, .name = "F. filling", .limits = reals(0, 1)), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::writes_colour);
    Real stride = radians(angle) * (3 - sqrt(5));

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const int number = random_below(random, count) + 1;
        const Real radius = sqrt(number / (count + 1));
        state.colour = invert == 1 ? radius : 1 - radius;
        state.write(stage, weight * (from_polar(radius, number * stride) +
                                     scale * state.colour * point_in_tile(shape, hole, random)));
    }
};

/// A grid of dots, coloured by the bits of their column and row.
template <class Real> struct Szubieta {
    KILN_VARIATION("szubieta", from::jwildfire, (width, 128, .limits = integers(32, 256)),
                   (height, 128, .limits = integers(32, 256)), (type, 0, .limits = integers(0, 1)),
                   (scale, 0.5, .limits = reals(0, 1)));
    KILN_TRAITS(trait::flat | trait::writes_colour);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const int column = random_below(random, width), row = random_below(random, height);
        const int level = type == 0 ? abs((column * column + row * row - 2 * (column | row)) % 255)
                                    : column & (2 * row - 2 * (column ^ row));
        state.colour = Real(level) / 255;
        state.write(
            stage, weight / 10 *
                       (Vec2<Real>{column - width / 2, row - height / 2} + scale * point_in_tile<Real>(20, 0, random)));
    }
};

/// One polygon in the table of gpattern.
struct PatternPolygon {
    float x, y, size, sides, hole, colour;
};

#ifdef KILN_CATALOG
/// Reads numbers of sides with commas between them. Any that is not from 3 to 20 means 3.
inline std::vector<float> listed_sides(const std::string& list) {
    std::vector<float> sides;
    for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
        end = std::min(list.find(',', start), list.size());
        const std::string_view word = trimmed(std::string_view(list).substr(start, end - start));
        int count = 0;
        std::from_chars(word.data(), word.data() + word.size(), count);
        if (!word.empty() || sides.empty()) sides.push_back(count >= 3 && count <= 20 ? float(count) : 3);
    }
    return sides;
}

inline std::vector<float> lay_out_pattern(const std::string& list, double seed, Vec2<double> extent, double spacing,
                                          Vec2<double> scatter, Vec2<double> fill_colours,
                                          std::array<double, 3> outline) {
    const std::vector<float> sides = listed_sides(list);
    const auto [has_fill, has_outline, outline_colour] = outline;
    JavaRandom random(saturated(seed));
    std::vector<float> polygons;
    // JWildfire adds up the spacing, and its rounding errors decide whether there is a last column and row.
    for (double x = 0; x <= extent.x; x += spacing) { // NOLINT(clang-analyzer-security.FloatLoopCounter)
        std::size_t row = 0;
        for (double y = 0; y <= extent.y; y += spacing) { // NOLINT(clang-analyzer-security.FloatLoopCounter)
            const auto centre = float(x + scatter.x * (2 * random.uniform() - 1));
            const auto size = float(spacing / 2 + scatter.y * (2 * random.uniform() - 1));
            const float count = sides[row++ % sides.size()];
            if (has_outline == 1)
                polygons.insert(polygons.end(), {centre, float(y), size, count, 1, float(outline_colour)});
            if (has_fill != 1) continue;
            const auto colour = float(fmod(fill_colours.x + random.uniform() * fill_colours.y, 1.0));
            polygons.insert(polygons.end(), {centre, float(y), size, count, 0, colour});
        }
    }
    return polygons;
}
#endif

/// Columns of polygons, whose numbers of sides the text lists. The weight acts on z alone.
template <class Real> struct Gpattern {
    KILN_VARIATION("gpattern", from::jwildfire, (seed, 10000, .kind = Kind::seed, .limits = truncated()),
                   (width, 4, .limits = reals(0, 10)), (height, 2, .limits = reals(0, 10)),
                   (lineheight, 0.15, .limits = reals(0.01, 1.5)), (angle, 0), (place_scatter, 0, .name = "randPos"),
                   (size_scatter, 0, .name = "randSize", .limits = reals(-1, 1)), (fill, 1, .limits = integers(0, 1)),
                   (outline, 0, .name = "ouline", .limits = integers(0, 1)),
                   (fill_colour, 0, .name = "fill color", .limits = reals(0, 1)),
                   (fill_speed, 1, .name = "fill color speed", .limits = reals(0, 1)),
                   (outline_colour, 0, .name = "outline color", .limits = reals(0, 1)));
    KILN_TRAITS(trait::flat | trait::writes_colour);
    KILN_FACTS(.texts = {{"string", "3,4,5,6,5,4,3"}});
    KILN_TABLE(lay_out_pattern, inputs.text(0), seed, Vec2<Real>{width, height}, lineheight,
               Vec2<Real>{place_scatter, size_scatter}, Vec2<Real>{fill_colour, fill_speed},
               std::array{fill, outline, outline_colour});
    Vec2<Real> turn = cis(-radians(angle));

    void apply(Stage stage, XformState<Real>& state, auto& random, Table table) const {
        if (table.size == 0) return;
        const PatternPolygon polygon = random_entry<PatternPolygon>(table, random);
        state.colour = polygon.colour;
        state.write(stage, Vec2<Real>{polygon.x, polygon.y} +
                               polygon.size * turn * point_in_tile<Real>(polygon.sides, polygon.hole, random));
    }
};

} // namespace kiln::variations
