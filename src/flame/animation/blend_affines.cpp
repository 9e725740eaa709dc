#include "flame/animation/blend.hpp"

#include <cmath>
#include <complex>
#include <numbers>

namespace kiln {
namespace {

using Axis = std::complex<double>;
constexpr double half_turn = std::numbers::pi, turn = 2 * half_turn;

Axis axis_of(const Affine<double>& affine, int which) {
    return which == 0 ? Axis(affine.a, affine.d) : Axis(affine.b, affine.e);
}

Affine<double> from_axes(Axis u, Axis v, double x, double y) { return {u.real(), v.real(), x, u.imag(), v.imag(), y}; }

/// The angle, moved to within half a turn of `previous`. An exact half turn goes towards increasing angles.
double unwrapped(double angle, double previous) {
    constexpr double margin = 1e-10;
    const double step = angle - previous;
    return step > half_turn + margin ? angle - turn : step < margin - half_turn ? angle + turn : angle;
}

double within_turn(double angle, double start) {
    while (angle < start) angle += turn;
    while (angle > start + turn) angle -= turn;
    return angle;
}

Axis blend_by_angle(const Affines& affines, int which, const BlendWeights& weights,
                    const std::optional<TurnStarts>& starts) {
    const Axis nearest = axis_of(affines[weights.nearest()], which);
    bool moves = false;
    for (std::size_t key = 0; key < weights.size(); ++key)
        moves |= weights[key] != 0 && axis_of(affines[key], which) != nearest;
    if (!moves) return nearest;

    std::array<double, max_blended_keys> lengths{}, angles{};
    bool vanishes = false;
    for (std::size_t key = 0; key < weights.size(); ++key) {
        const Axis axis = axis_of(affines[key], which), other = axis_of(affines[key], 1 - which);
        lengths[key] = std::abs(axis);
        vanishes |= lengths[key] < std::exp(-10.0);
        const double angle = std::arg(axis == 0.0 && other != 0.0 ? other : axis);
        angles[key] = starts    ? within_turn(angle, (*starts)[which])
                      : key > 0 ? unwrapped(angle, angles[key - 1])
                                : angle;
    }
    const double length = vanishes ? weights.mix([&](std::size_t key) { return lengths[key]; })
                                   : std::exp(weights.mix([&](std::size_t key) { return std::log(lengths[key]); }));
    return length * std::polar(1.0, weights.mix([&](std::size_t key) { return angles[key]; }));
}

} // namespace

SpunParts::SpunParts(const Xform& xform, bool is_final, SourceApp app)
    : axes(xform.animate != 0 && (!is_final || app == SourceApp::fractorium)),
      offset(xform.animate_origin != 0 && app == SourceApp::fractorium) {}

Affine<double> SpunParts::applied_to(const Affine<double>& affine, double turns) const {
    const double part = turns - std::floor(turns);
    if (part == 0) return affine;
    const auto spun = [&](Axis axis, bool spins) { return spins ? axis * std::polar(1.0, turn * part) : axis; };
    const Axis moved = spun({affine.c, affine.f}, offset);
    return from_axes(spun(axis_of(affine, 0), axes), spun(axis_of(affine, 1), axes), moved.real(), moved.imag());
}

void spin_xforms(Flame& flame, double turns) {
    const auto spin = [&](Xform& xform, bool is_final) {
        xform.affine = SpunParts(xform, is_final, flame.info.app).applied_to(xform.affine, turns);
    };
    for (Layer& layer : flame.layers) {
        for (Xform& xform : layer.xforms) spin(xform, false);
        for (Xform& xform : layer.final_xforms) spin(xform, true);
    }
}

TurnStarts turn_starts(const Affines& before_spinning, std::size_t spinning) {
    TurnStarts starts{};
    for (const int which : {0, 1}) {
        const double first = std::arg(axis_of(before_spinning[0], which));
        const double start = spinning == 0 ? first : unwrapped(std::arg(axis_of(before_spinning[1], which)), first);
        // flam3 rounds like this, which decides the way round for two keys that start at the same angle.
        starts[which] = (start + turn) - turn;
    }
    return starts;
}

Affine<double> blend_affines(const Affines& affines, const BlendWeights& weights, AffineBlend rule,
                             const std::optional<TurnStarts>& starts) {
    using Map = Affine<double>;
    const auto mix = [&](double Map::*member) {
        return weights.mix([&](std::size_t key) { return affines[key].*member; });
    };
    if (rule != AffineBlend::log)
        return {mix(&Map::a), mix(&Map::b), mix(&Map::c), mix(&Map::d), mix(&Map::e), mix(&Map::f)};
    return from_axes(blend_by_angle(affines, 0, weights, starts), blend_by_angle(affines, 1, weights, starts),
                     mix(&Map::c), mix(&Map::f));
}

} // namespace kiln
