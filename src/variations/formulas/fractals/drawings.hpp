#pragma once
// Line drawings. JWildfire lists their segments and picks one; these pick one by descending the construction at random.

#include "variations/formulas/common/pick.hpp"

namespace kiln::variations {

/// A random point of a line, whose thickness is in hundredths.
template <class Real> Vec2<Real> point_on_stroke(Vec2<Real> from, Vec2<Real> to, Real thickness, auto& random) {
    const Vec2<Real> on_line = mix(from, to, random.uniform());
    return on_line + thickness / 100 * (random_pair(random) - Vec2<Real>{0.5, 0.5});
}

/// A random point of a dot, whose radius is in hundredths.
template <class Real> Vec2<Real> point_on_dot(Vec2<Real> centre, Real radius, auto& random) {
    const Vec2<Real> variates = random_pair(random);
    return centre + from_polar(radius / 100 * variates.x, tau * variates.y);
}

/// Draws a segment as a line, or as a dot at its start.
template <class Real> struct DrawingPen {
    Real line_share, line_thickness, point_thickness;

    Vec2<Real> operator()(Vec2<Real> from, Vec2<Real> to, auto& random) const {
        if (random.uniform() < line_share) return point_on_stroke(from, to, line_thickness, random);
        return point_on_dot(from, point_thickness, random);
    }
};

/// The depth of a random node of a full tree with this many branches at each node, and this many levels.
template <class Random> int random_tree_depth(int branches, int levels, Random& random) {
    int nodes = 0;
    for (int level = 0; level < levels; ++level) nodes = nodes * branches + 1;
    int depth = 0;
    for (int node = random_below(random, nodes); node > 0; node = (node - 1) / branches) ++depth;
    return depth;
}

/// Declares a drawing with a `pen`. The arguments after the deepest level are any parameters of its own.
#define KILN_DRAWING_VARIATION(NAME, MAX_LEVEL, ...)                                                                   \
    KILN_VARIATION(NAME, from::jwildfire, (level, 2, .limits = integers(1, MAX_LEVEL)),                                \
                   __VA_ARGS__ __VA_OPT__(, )(show_lines, 1, .limits = truncated()), (line_thickness, 0.5),            \
                   (show_points, 0, .limits = truncated()), (point_thickness, 3));                                     \
    KILN_TRAITS(trait::flat);                                                                                          \
    DrawingPen<Real> pen { show_lines / (show_lines + show_points), line_thickness, point_thickness }

template <class Real> struct KochJs {
    KILN_DRAWING_VARIATION("koch_js", 7);
    Real span = pow(3, level) / 2;
    Vec2<Real> left = cis(Real(pi / 3));

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        Vec2<Real> start{0, 0}, step{span, 0};
        for (int depth = 0; depth < int(level); ++depth) {
            const int part = random_below(random, 4);
            step /= 3;
            start += pick(part, origin<Real>(), step, step + step * left, 2 * step);
            step = pick(part, step, step * left, step * conjugate(left), step);
        }
        return weight * pen(start, start + step, random);
    }
};

template <class Real> struct DragonJs {
    KILN_VARIATION("dragon_js", from::jwildfire, (level, 2, .limits = integers(1, 21)), (line_thickness, 0.5));
    KILN_TRAITS(trait::flat);
    Vec2<Real> span = from_polar(pow(2, level / 2), level* pi / 4);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        Vec2<Real> start{0, 0}, step = span;
        bool is_second = false;
        for (int depth = 0; depth < int(level); ++depth) {
            const Vec2<Real> first = step * Vec2<Real>{0.5, is_second ? 0.5 : -0.5};
            is_second = random.coin();
            if (is_second) start += first;
            step = is_second ? step - first : first;
        }
        return weight * point_on_stroke(start, start + step, line_thickness, random);
    }
};

template <class Real> struct GosperislandJs {
    KILN_VARIATION("gosperisland_js", from::jwildfire, (level, 2, .limits = integers(1, 10)), (line_thickness, 0.5));
    KILN_TRAITS(trait::flat);
    Real side = pow(7, level / 2);
    Vec2<Real> left = cis(Real(pi / 3)), shrink = 1 / (2 + left);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        Vec2<Real> step = from_polar(side, Real(pi / 3) * random_below(random, 6));
        Vec2<Real> start = Vec2<Real>{9.0 / 32, 1.0 / 8} + (step - side) / (left - 1);
        for (int depth = 0; depth < int(level); ++depth) {
            const int part = random_below(random, 3);
            step *= shrink;
            start += pick(part, origin<Real>(), step, step + step * left);
            if (part == 1) step *= left;
        }
        return weight * point_on_stroke(start, start + step, line_thickness, random);
    }
};

template <class Real> struct HilbertJs {
    KILN_DRAWING_VARIATION("hilbert_js", 10);

    Vec2<Real> corner(int number) const {
        Vec2<Real> p{0, 0};
        for (int depth = 0; depth < int(level); ++depth) {
            const Real size = 1 << depth;
            p = pick(number >> 2 * depth & 3, swapped(p), p + Vec2<Real>{0, size}, p + Vec2<Real>{size, size},
                     Vec2<Real>{2 * size - 1, size - 1} - swapped(p));
        }
        return p;
    }
    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const int number = random_below(random, (1 << 2 * int(level)) - 1);
        return weight * pen(corner(number), corner(number + 1), random);
    }
};

/// A random one of the squares that a square has at its corners, they at theirs, and so on.
template <class Real> struct CornerSquare {
    Vec2<Real> centre;
    Real half_side;

    void descend(int levels, Real shrink, auto& random) {
        for (int depth = random_tree_depth(4, levels, random); depth > 0; --depth) {
            centre += Vec2<Real>{half_side * random_sign(random), half_side * random_sign(random)};
            half_side /= shrink;
        }
    }
};

template <class Real> struct HtreeJs {
    KILN_DRAWING_VARIATION("htree_js", 10, (size, 2));

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        CornerSquare<Real> cell{{0, 0}, size / 2};
        cell.descend(int(level), 2, random);
        // The H has a left side, a right side and a bar.
        const int part = random_below(random, 3);
        const Vec2<Real> from{part == 1 ? 1.0 : -1.0, part == 2 ? 0.0 : -1.0}, to = part == 2 ? -from : conjugate(from);
        return weight * pen(cell.centre + cell.half_side * from, cell.centre + cell.half_side * to, random);
    }
};

template <class Real> struct RsquaresJs {
    KILN_DRAWING_VARIATION("rsquares_js", 9);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        CornerSquare<Real> cell{{0.5, 0.5}, 0.5};
        cell.descend(int(level), 2.2, random);
        const Vec2<Real> corner{cell.half_side * random_sign(random), cell.half_side * random_sign(random)};
        return weight * pen(cell.centre + corner, cell.centre - times_i(corner), random);
    }
};

template <class Real> struct TreeJs {
    KILN_DRAWING_VARIATION("tree_js", 10, (bend_angle, 15), (branch_angle, 37), (branch_ratio, 0.65));
    Vec2<Real> trunk = from_polar(1 - branch_ratio, radians(bend_angle));
    Vec2<Real> left = from_polar(branch_ratio, radians(bend_angle + branch_angle)),
               right = from_polar(branch_ratio, radians(bend_angle - branch_angle));

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        Vec2<Real> start{0, 0}, step{0, 2};
        for (int depth = random_tree_depth(3, int(level) + 1, random); depth > 0; --depth) {
            start += step;
            step *= pick_at_random(random, trunk, left, right);
        }
        return 2 * weight * pen(start, start + step, random);
    }
};

/// Joins points of a rose that lie a fixed angle apart. The input's angle chooses the line.
template <class Real> struct MaurerRose {
    KILN_VARIATION("maurer_rose", from::jwildfire, (kn, 2), (kd, 1), (c, 0), (line_offset_degrees, 71),
                   (line_count, 360), (show_lines, 1), (show_points, 0), (show_curve, 0.05), (line_thickness, 0.5),
                   (point_thickness, 3), (curve_thickness, 1));
    KILN_TRAITS(trait::flat);
    Real petals = kn / kd, stride = radians(line_offset_degrees);

    Vec2<Real> rose(Real strides) const { return from_polar(cos(petals * stride * strides) + c, stride * strides); }

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real along = line_count * argument(p) / tau,
                   part = random.uniform() * (show_lines + show_points + show_curve);
        const Vec2<Real> from = rose(floor(along)), to = rose(floor(along) + 1);
        if (part < show_lines) return weight * point_on_stroke(from, to, line_thickness, random);
        if (part <= show_lines + show_points)
            return weight * point_on_dot(random.coin() ? from : to, point_thickness, random);
        return weight * point_on_stroke(rose(along), rose(along), curve_thickness, random);
    }
};

} // namespace kiln::variations
