#pragma once
// Curves and surfaces whose formulas are in the file. They ignore their input.

#include "variations/formulas/common/pick.hpp"
#include "variations/formulas/common/program.hpp"

#ifdef KILN_CATALOG
#include "variations/expression.hpp"
#endif

namespace kiln::variations {

#ifdef KILN_CATALOG
/// Compiles formulas in the variables that `coordinates` names by one letter each. The programs follow one another.
template <class... Formulas>
std::vector<float> compile_plot(std::string_view coordinates, const Formulas&... formulas) {
    std::vector<std::string_view> variables{"param_a", "param_b", "param_c", "param_d", "param_e", "param_f"};
    for (std::size_t i = 0; i < coordinates.size(); ++i) variables.push_back(coordinates.substr(i, 1));
    std::vector<float> program;
    (compile_expression(formulas, variables, program), ...);
    return program;
}

inline std::vector<float> compile_level_surface(const std::string& formula, double tries) {
    constexpr double max_work = 200000;
    std::vector<float> program = compile_plot("xyz", formula);
    if (tries * double(program.size()) > max_work)
        throw make_error("with this formula, max_iter is limited to {}", int(max_work / double(program.size())));
    return program;
}
#endif

/// Declares a plot. Its list of parameters goes on with those that all plots have.
#define KILN_PLOT_VARIATION(NAME, ...)                                                                                 \
    KILN_VARIATION(NAME, from::jwildfire, (preset_id, -1, .kind = Kind::mode, .limits = integers()), __VA_ARGS__,      \
                   (param_a, 0), (param_b, 0), (param_c, 0), (param_d, 0), (param_e, 0), (param_f, 0));                \
    PlotParameters<Real> parameters { param_a, param_b, param_c, param_d, param_e, param_f }
/// The parameters that choose a plot's colours. The last three act only on pictures, which Kiln does not read.
#define KILN_PLOT_COLOURS(MODE)                                                                                        \
    (direct_color, 1, .kind = Kind::toggle, .limits = integers()),                                                     \
        (color_mode, MODE, .kind = Kind::mode, .limits = integers()), (blend_colormap, 1, .limits = integers(0, 1)),   \
        (displ_amount, 0.1), (blend_displ_map, 1, .limits = integers(0, 1))
#define KILN_PLOT_PICTURES                                                                                             \
    {"colormap_filename", "", TextKind::unsupported}, { "displ_map_filename", "", TextKind::unsupported }

template <class Real> struct PlotParameters {
    Real a, b, c, d, e, f;

    /// Runs the program at `next`, as run_program() does, with these coordinates.
    Real run(const float*& next, Real first, Real second = 0, Real third = 0) const {
        const Real variables[] = {a, b, c, d, e, f, first, second, third};
        return run_program(next, variables);
    }
    Real run(Table table, Real first, Real second = 0, Real third = 0) const {
        return run(table.values, first, second, third);
    }
};

template <class Real> struct Yplot2d {
    KILN_PLOT_VARIATION("yplot2d_wf", (xmin, -3), (xmax, 2), (ymin, -4), (ymax, 4), (zmin, -2), (zmax, 2),
                        KILN_PLOT_COLOURS(1));
    KILN_TRAITS(trait::writes_colour);
    KILN_FACTS(.texts = {{"formula", "sin(x)", TextKind::formula}, KILN_PLOT_PICTURES});
    KILN_TABLE(compile_plot<std::string>, std::string_view("x"), inputs.text(0));
    Interval<Real> across = Interval<Real>::between(xmin, xmax), up = Interval<Real>::between(ymin, ymax),
                   deep = Interval<Real>::between(zmin, zmax);

    void apply(Stage stage, XformState<Real>& state, auto& random, Table program) const {
        const Vec2<Real> share = random_pair(random);
        const Real x = across.at(share.x), y = parameters.run(program, x);
        if (direct_color > 0 && color_mode != 0) state.colour = clamp(color_mode == 2 ? up.share_of(y) : share.x, 0, 1);
        state.write(stage, weight * vec3<Real>(x, y, deep.at(share.y)));
    }
};

template <class Real> struct Yplot3d {
    KILN_PLOT_VARIATION("yplot3d_wf", (xmin, -3), (xmax, 2), (ymin, -2), (ymax, 2), (zmin, -2), (zmax, 2),
                        KILN_PLOT_COLOURS(3));
    KILN_TRAITS(trait::writes_colour);
    KILN_FACTS(.texts = {{"formula", "sin(x) * cos(z)", TextKind::formula}, KILN_PLOT_PICTURES});
    KILN_TABLE(compile_plot<std::string>, std::string_view("xz"), inputs.text(0));
    Interval<Real> across = Interval<Real>::between(xmin, xmax), up = Interval<Real>::between(ymin, ymax),
                   deep = Interval<Real>::between(zmin, zmax);

    void apply(Stage stage, XformState<Real>& state, auto& random, Table program) const {
        const auto [s, t] = random_pair(random);
        const Real x = across.at(s), z = deep.at(t), y = parameters.run(program, x, z);
        if (direct_color > 0 && color_mode != 0)
            state.colour = clamp(pick(int(color_mode) - 1, s, up.share_of(y), t, s * t, t), 0, 1);
        state.write(stage, weight * vec3<Real>(x, y, z));
    }
};

/// Unless it is `solid`, this plot takes u and v from its input.
template <class Real> struct Parplot2d {
    KILN_PLOT_VARIATION("parplot2d_wf", (umin, 0), (umax, tau), (vmin, 0), (vmax, tau), KILN_PLOT_COLOURS(3),
                        (solid, 1, .kind = Kind::toggle, .limits = integers()));
    KILN_TRAITS(trait::writes_colour);
    KILN_FACTS(.texts = {{"xformula", "cos(u) * (2 + cos(v)) / 3", TextKind::formula},
                         {"yformula", "sin(u) * (2 + cos(v)) / 3", TextKind::formula},
                         {"zformula", "sin(v) / 3", TextKind::formula},
                         KILN_PLOT_PICTURES});
    KILN_TABLE((compile_plot<std::string, std::string, std::string>), std::string_view("uv"), inputs.text(0),
               inputs.text(1), inputs.text(2));
    Interval<Real> us = Interval<Real>::between(umin, umax), vs = Interval<Real>::between(vmin, vmax);

    void apply(Stage stage, XformState<Real>& state, auto& random, Table programs) const {
        const auto [s, t] = solid == 0 ? state.input : random_pair(random);
        if (direct_color > 0 && color_mode != 0) state.colour = clamp(pick(int(color_mode) - 1, s, t, s * t), 0, 1);
        Vec3<Real> point{};
        // A loop, so that the kernel holds one copy of the stack machine. Each coordinate in turn comes in as z.
        KILN_NO_UNROLL
        for (int axis = 0; axis < 3; ++axis)
            point = {{point.xy.y, point.z}, parameters.run(programs.values, us.at(s), vs.at(t))};
        state.write(stage, weight * point);
    }
};

template <class Real> struct Polarplot2d {
    KILN_PLOT_VARIATION("polarplot2d_wf", (tmin, -pi), (tmax, pi), (rmin, 0), (rmax, 2), (zmin, -2), (zmax, 2),
                        KILN_PLOT_COLOURS(1));
    KILN_TRAITS(trait::writes_colour);
    KILN_FACTS(.texts = {{"formula", "cos(3 * t)", TextKind::formula}, KILN_PLOT_PICTURES});
    KILN_TABLE(compile_plot<std::string>, std::string_view("t"), inputs.text(0));
    Interval<Real> angles = Interval<Real>::between(tmin, tmax), radii = Interval<Real>::between(rmin, rmax),
                   deep = Interval<Real>::between(zmin, zmax);

    void apply(Stage stage, XformState<Real>& state, auto& random, Table program) const {
        const Vec2<Real> share = random_pair(random);
        const Real angle = angles.at(share.x), radius = parameters.run(program, angle);
        if (direct_color > 0 && color_mode != 0)
            state.colour = clamp(color_mode == 2 ? radii.share_of(radius) : share.x, 0, 1);
        state.write(stage, weight * Vec3<Real>{from_polar(radius, angle), deep.at(share.y)});
    }
};

template <class Real> struct Polarplot3d {
    KILN_PLOT_VARIATION("polarplot3d_wf", (tmin, -pi), (tmax, pi), (umin, 0), (umax, pi), (rmin, -2), (rmax, 2),
                        (cylindrical, 0, .kind = Kind::toggle, .limits = integers()), KILN_PLOT_COLOURS(2));
    KILN_TRAITS(trait::writes_colour);
    KILN_FACTS(.texts = {{"formula", "1 + cos(5 * t) * sin(u) / 4", TextKind::formula}, KILN_PLOT_PICTURES});
    KILN_TABLE(compile_plot<std::string>, std::string_view("tu"), inputs.text(0));
    Interval<Real> angles = Interval<Real>::between(tmin, tmax), us = Interval<Real>::between(umin, umax),
                   radii = Interval<Real>::between(rmin, rmax);

    void apply(Stage stage, XformState<Real>& state, auto& random, Table program) const {
        const auto [s, t] = random_pair(random);
        const Real angle = angles.at(s), u = us.at(t), radius = parameters.run(program, angle, u);
        if (direct_color > 0 && color_mode > 0 && color_mode < 5)
            state.colour = clamp(pick(int(color_mode) - 1, s, t, radii.share_of(radius), s * t), 0, 1);
        const Vec2<Real> section = cylindrical == 0 ? from_polar(radius, u) : Vec2<Real>{u, radius};
        state.write(stage, weight * Vec3<Real>{from_polar(section.y, angle), section.x});
    }
};

/// Tries random points of a box until the formula is nearly 0 at one.
template <class Real> struct Isosfplot3d {
    KILN_PLOT_VARIATION("isosfplot3d_wf", (xmin, -1), (xmax, 1), (ymin, -1), (ymax, 1), (zmin, -1), (zmax, 1),
                        (thickness, 0.05, .limits = reals(1e-8)), (max_iter, 160, .limits = integers(1)),
                        (direct_color, 1, .kind = Kind::toggle, .limits = integers()),
                        (color_mode, 9, .kind = Kind::mode, .limits = integers()),
                        (blend_colormap, 1, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour | trait::hides);
    KILN_FACTS(.texts = {{"formula", "x * x + y * y + z * z - 1", TextKind::formula},
                         {"colormap_filename", "", TextKind::unsupported}});
    KILN_TABLE(compile_level_surface, inputs.text(0), max_iter);
    Interval<Real> across = Interval<Real>::between(xmin, xmax), up = Interval<Real>::between(ymin, ymax),
                   deep = Interval<Real>::between(zmin, zmax);

    void apply(Stage stage, XformState<Real>& state, auto& random, Table program) const {
        state.hide(true);
        for (int attempt = 0; attempt < int(max_iter) && state.is_hidden(); ++attempt) {
            const auto [s, t] = random_pair(random);
            const Real u = random.uniform(), x = across.at(s), y = up.at(t), z = deep.at(u);
            if (!(abs(parameters.run(program, x, y, z)) <= thickness)) continue;
            state.hide(false);
            if (direct_color > 0 && color_mode > 2)
                state.colour = pick(int(color_mode) - 3, s, t, u, s * t, t * u, u * s, s * t * u);
            state.write(stage, weight * vec3<Real>(x, y, z));
        }
    }
};

/// A square across one of the axes, which needs no formula.
template <class Real> struct PlaneWf {
    KILN_VARIATION("plane_wf", from::jwildfire, (position, 3), (size, 10),
                   (axis, 2, .kind = Kind::mode, .limits = integers(0, 2)), KILN_PLOT_COLOURS(3),
                   (calc_color_idx, 0, .limits = integers(0, 1)), (receive_only_shadows, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour);
    KILN_FACTS(.texts = {KILN_PLOT_PICTURES});

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const auto [s, t] = random_pair(random);
        const Real u = size * (s - 0.5), v = size * (t - 0.5);
        if (direct_color > 0 && color_mode > 0) state.colour = pick(int(color_mode) - 1, s, t, s * t);
        state.write(stage, weight * pick(int(axis), vec3<Real>(u, v, position), vec3<Real>(position, u, v),
                                         vec3<Real>(v, position, u)));
    }
};

} // namespace kiln::variations
