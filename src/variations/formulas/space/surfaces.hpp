#pragma once
// Variations that wrap the plane onto a surface in space.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// Wraps the plane onto a torus whose main circle has `n` lobes.
template <class Real> struct Taurus {
    KILN_VARIATION("taurus", from::both, (r, 3), (n, 5), (inv, 1.5), (sor, 1));

    Vec3<Real> operator()(Vec3<Real> p) const {
        const auto [around, across] = p.xy;
        const Real radius = r * (inv + (1 - inv) * cos(n * around)) + sin(across);
        return {from_polar(weight * radius, around), weight * sor * cos(across) + (1 - sor) * across};
    }
};

/// Wraps the plane onto a sphere whose radius waves with the latitude.
template <class Real> struct Svf {
    KILN_VARIATION("svf", from::both, (n, 2));

    Vec3<Real> operator()(Vec3<Real> p) const {
        return weight * cos(n * p.xy.y) * Vec3<Real>{from_polar(cos(p.xy.y), p.xy.x), sin(p.xy.y)};
    }
};

/// The weight is the frequency, and the size is fixed.
template <class Real> struct Psphere {
    KILN_VARIATION("psphere", from::plugins, (zscale, 0));

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> longitude = cis(pi * weight * p.xy.x), latitude = cis(pi * weight * p.xy.y);
        return {{-longitude.x * latitude.y, longitude.y * latitude.x}, zscale * latitude.x};
    }
};

/// Wraps the plane onto a sphere that powers of its coordinates draw toward an octahedron.
template <class Real> struct Ho {
    KILN_VARIATION("ho", from::both, (xpow, 3), (ypow, 3), (zpow, 3));
    KILN_TRAITS(trait::reads_z);
    Context<Real> context;

    Real pinched(Real t, Real power) const { return pow(context.jwildfire() ? t : abs(t), power) + power * t; }
    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> level = from_polar(cos(p.xy.y), p.xy.x);
        const Vec2<Real> lean{atan2(square(p.xy.y), square(p.z)), atan2(square(p.xy.x), square(p.z))};
        return weight * Vec3<Real>{Vec2<Real>{pinched(level.x, xpow), pinched(level.y, ypow)} + lean / 4,
                                   pinched(sin(p.xy.y), zpow)};
    }
};

/// A ring of ribbon that has `twists` half twists, and is then tilted by fractions of a turn.
template <class Real> struct TwistedRibbon {
    Real radius, twists, rotate_x, rotate_y;
    Vec2<Real> pitch = cis(-tau * rotate_y), yaw = cis(tau * rotate_x);

    Vec3<Real> operator()(Real angle, Real across) const {
        const Vec2<Real> section = from_polar(across, twists * angle / 2);
        const Vec2<Real> level = from_polar(radius + section.x, angle);
        const Vec2<Real> yz = Vec2<Real>{level.y, section.y} * pitch, xz = Vec2<Real>{level.x, yz.y} * yaw;
        return {{xz.x, yz.x}, xz.y};
    }
};

/// Wraps a rectangle onto a Mobius strip, and projects that onto the plane.
template <class Real> struct MobiusStrip {
    KILN_VARIATION("mobius_strip", from::plugins, (radius, 2), (width, 1), (rect_x, tau), (rect_y, 1), (rotate_x, 0),
                   (rotate_y, 0));
    TwistedRibbon<Real> ribbon{radius, 1, rotate_x, rotate_y};

    static Real share_of(Real t, Real reach) { return fraction((t + reach) / (2 * reach)); }
    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = rect_x == 0 ? 0 : tau * share_of(p.x, rect_x);
        return weight * ribbon(angle, rect_y == 0 ? 0 : width * (2 * share_of(p.y, rect_y) - 1)).xy;
    }
};

/// Wraps a rectangle onto a twisted ribbon. The modes say what becomes of the points beyond its ends and sides.
template <class Real> struct MobiusStripJw {
    KILN_VARIATION("mobius_strip", from::jwildfire, (radius, 1), (width, 1), (twists, 1, .limits = truncated()),
                   (range_x, 1, .name = "range x"), (range_y, 1, .name = "range y"), (rotate_x, 0, .name = "rotate x"),
                   (rotate_y, 0, .name = "rotate y"), (modify_z, 1, .name = "modify z"),
                   (width_mode, 0, .name = "width mode", .kind = Kind::mode, .limits = truncated(0, 3)),
                   (radial_mode, 0, .name = "radial mode", .kind = Kind::mode, .limits = truncated(0, 3)));
    KILN_TRAITS(trait::hides);
    TwistedRibbon<Real> ribbon{radius, twists, rotate_x, rotate_y};

    enum Mode { wraps, clamps, hides, leaves };

    bool is_beyond(Vec2<Real> p, Mode mode) const {
        return (int(radial_mode) == mode && abs(p.x) > range_x / 2) ||
               (int(width_mode) == mode && abs(p.y) > range_y / 2);
    }
    static Real share_of(Real t, Real mode, Real range) {
        return (int(mode) == wraps    ? fmod(t, range / 2)
                : int(mode) == clamps ? clamp(t, -range / 2, range / 2)
                                      : t) /
               range;
    }
    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        if (is_beyond(p, hides)) return state.hide(true);
        if (is_beyond(p, leaves)) return state.write(stage, p);
        const Real angle = range_x == 0 ? 0 : pi + tau * share_of(p.x, radial_mode, range_x);
        const Vec3<Real> point = ribbon(angle, range_y == 0 ? 0 : width * share_of(p.y, width_mode, range_y));
        state.write(stage, weight * Vec3<Real>{point.xy, modify_z == 0 ? state.sum_z : modify_z * point.z});
    }
};

/// Lifts the plane onto an onion dome whose radius is the weight.
template <class Real> struct Onion {
    KILN_VARIATION("onion", from::jwildfire, (centre_x, 0), (centre_y, 0));
    Real radius = weight == 0 ? 1 : weight, shoulder = radius / sqrt(2);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> centre{centre_x, centre_y}, offset = p.xy - centre;
        const Real distance = length(offset), folded = 2 * radius - distance;
        if (distance <= abs(radius)) return {p.xy, p.z - sqrt(square(radius) - square(distance))};
        const Real height =
            folded > shoulder ? sqrt(square(radius) - square(folded)) : exp(shoulder - folded) - 1 + shoulder;
        return {centre + folded / distance * offset, p.z + height};
    }
};

/// Wraps the plane onto an ellipsoid that rises into a spire from the latitude `meeting_pt` on.
template <class Real> struct Onion2 {
    KILN_VARIATION("onion2", from::jwildfire, (meeting_pt, 0.5), (circle_a, 1), (circle_b, 1), (shift_x, 0),
                   (shift_y, 0), (shift_z, 0), (top_crop, 0), (stretch, 1));
    KILN_TRAITS(trait::reads_z);
    Vec2<Real> meeting = cis(meeting_pt);
    Real rate = stretch > 0 ? 1 / stretch : 1;

    /// The distance from the axis, as x, and the height of the dome of size 1.
    Vec2<Real> profile(Real latitude) const {
        const Vec2<Real> circle = cis(latitude);
        if (latitude <= meeting_pt) return circle;
        if (meeting_pt == 0) return {circle.x, top_crop};
        const Real spire = (exp(meeting.x - circle.x) - 1) * meeting.x / meeting.y + meeting.y;
        return top_crop > 0 && spire > top_crop ? Vec2<Real>{0, top_crop} : Vec2<Real>{circle.x, spire};
    }
    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec3<Real> centre = vec3<Real>(shift_x, shift_y, shift_z), offset = p - centre;
        const Vec2<Real> section =
            weight * scaled(Vec2<Real>{circle_a, circle_b}, profile(rate * length(offset.xy) - pi / 2));
        return centre + Vec3<Real>{section.x * (1 + offset.z) * radial_unit(offset.xy),
                                   section.y + offset.z * section.y / norm(section)};
    }
};

/// Wraps the plane onto a sphere. The parameters `circle_a` and `circle_b` have no effect.
template <class Real> struct SphereNja {
    KILN_VARIATION("sphere_nja", from::jwildfire, (circle_a, 1), (circle_b, 1), (shift_x, 0), (shift_y, 0),
                   (shift_z, 0), (stretch, 1));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec3<Real> centre = vec3<Real>(shift_x, shift_y, shift_z), offset = p - centre;
        const Real angle = length(offset.xy) / stretch;
        return centre + Vec3<Real>{weight * sin(angle) * (1 + offset.z) * radial_unit(offset.xy),
                                   -cos(angle) * (weight + offset.z / weight)};
    }
};

/// Wraps the plane onto a sphere, and cuts out stripes of longitude and a cap. With `modusBlur` the points that are cut
/// move onto what remains, and otherwise to the origin.
template <class Real> struct BubbleT3D {
    KILN_VARIATION("bubbleT3D", from::both,
                   (stripes, 0, .name = "number_of_stripes", .limits = integers(), .jwildfire = {{}, integers(0)}),
                   (stripe_ratio, 1, .name = "ratio_of_stripes", .limits = reals(0, 2)),
                   (hole_degrees, 0, .name = "angle_of_hole", .limits = reals(-360, 360), .jwildfire = {{}, reals()}),
                   (exponent, 1, .name = "exponentZ", .jwildfire = {.name = "exponent_z"}),
                   (has_two_caps, 0, .name = "symmetryZ", .limits = integers(0, 1),
                    .jwildfire = {.name = "symmetry_z"}),
                   (blurs, 0, .name = "modusBlur", .limits = integers(0, 1), .jwildfire = {.name = "modus_blur"}));
    Context<Real> context;
    Real period = tau / nonzero(abs(stripes)), stripe = clamp(stripe_ratio, 0.01, 1.99) * period / 2;
    /// The angle from a cap's pole to its rim.
    Real cap = radians(has_two_caps == 1 && (hole_degrees > 0 || context.jwildfire()) ? min(abs(hole_degrees), 179.9)
                                                                                      : abs(hole_degrees)) /
               2;

    /// A negative number of stripes exchanges the stripes and the gaps.
    Vec2<Real> striped(Vec2<Real> p) const {
        if (stripes == 0) return p;
        const Real phase = mod(mod(bearing(p), tau), period), gap = period - stripe;
        if (stripes > 0 ? phase <= stripe : phase >= stripe) return p;
        if (blurs == 0) return {};
        if (stripes > 0 ? stripe_ratio == 1 : stripes == -1) return turned_by(p, period / 2);
        return turned_by(p, phase - (phase - stripe) * (stripes > 0 ? stripe / gap : gap / stripe));
    }
    /// The angle from the lower pole. It is NaN, and so in no cap, at some heights if the exponent is not 1.
    Real polar_angle(Vec3<Real> point) const {
        if (norm(point.xy) == 0) return 0;
        if (exponent == 1) return pi - atan2(length(point.xy), point.z);
        return pi - (exponent <= 2 ? acos(point.z / dot(point, point)) : atan2(square(norm(point.xy)), point.z));
    }
    /// The latitude to which a point of a cap moves.
    Real blurred_latitude(Real angle, bool is_upper) const {
        const Real from_pole = is_upper ? pi - angle : angle, rest = pi - cap;
        if (has_two_caps == 1) return (is_upper ? 1 : -1) * (from_pole * (rest - cap) / cap + cap - pi / 2);
        if (context.jwildfire()) return is_upper ? from_pole * rest / cap - pi / 2 : pi / 2 - from_pole * cap / rest;
        const Real spread = from_pole / nonzero(cap * rest - pi / 2);
        return is_upper ? spread : pi - spread;
    }
    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real shrink = 1 + norm(p.xy) / 4;
        const Vec2<Real> level = striped(p.xy) / shrink;
        const Vec3<Real> point{level, norm(level) == 0 ? 0 : 2 / pow(shrink, exponent) - 1};
        const Real angle = polar_angle(point);
        const bool in_upper = (has_two_caps == 1 || hole_degrees >= 0) && angle > pi - cap;
        const bool in_lower = (has_two_caps == 1 || hole_degrees < 0) && angle < cap;
        if (!in_upper && !in_lower) return weight * point;
        if (blurs == 0 || exponent != 1) return {};
        const Real latitude = blurred_latitude(angle, in_upper);
        return weight * Vec3<Real>{cos(latitude) * radial_unit(level), norm(level) == 0 ? 0 : sin(latitude)};
    }
};

/// Draws a rose curve whose height waves with the point's distance. A negative `opt` or `opt3` adds a mirror image
/// below.
template <class Real> struct PRose3D {
    KILN_VARIATION("pRose3D", from::both, (size_given, 1, .name = "l"), (petals, 3, .name = "k"),
                   (phase, 0, .name = "c", .kind = Kind::angle), (z1, 1), (z2, 1), (image_scale, 1, .name = "refSc"),
                   (opt, 1), (wave_rate, 1, .name = "optSc"), (opt3, 0), (transp, 0.5), (dist, 1),
                   (slope, 0, .name = "wagsc"), (curl, 0, .name = "crvsc", .jwildfire = {.name = "srvsc"}),
                   (wiggles, 3, .name = "f"), (wiggle_height, 0, .name = "wigsc"), (offset, 0));
    Context<Real> context;
    Real size = epsilon_if_small(size_given), frequency = sign_or_one(petals) * max(abs(petals), 1e-4);
    Real second_share = clamp(abs(opt) - 1, 0, 1), third_share = min(abs(opt3), 1);
    Real image_share = (context.jwildfire() ? square(transp) : min(square(transp), 1)) / 2;

    bool has_image() const { return opt < 0 || opt3 < 0; }
    /// A blend of three profiles, whose waves go by the first, second and fourth powers of the distance.
    Real profile(Real distance) const {
        const Real t = distance / size, rate = pi * abs(wave_rate), rise = 0.4 * slope * distance;
        const Real early_curl = curl * sin(pi * t) / 2, late_curl = curl * sin(pi * t * t) / 2;
        const Real first = sin(rate * t) + rise + (has_image() ? late_curl : early_curl);
        const Real second = sin(rate * t * t) + rise + early_curl;
        const Real third =
            sin(rate * min(square(t * t), huge)) + rise * distance + (has_image() ? early_curl : late_curl);
        return mix(mix(first, second, second_share), third, third_share);
    }
    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real angle = argument(p.xy), height = profile(length(p.xy));
        const Real base =
            dist + wiggle_height * norm(p.xy) / 8 * sin(petals * wiggles * angle / 2 + tau * offset / nonzero(petals));
        const Vec2<Real> rose = from_polar(size * cos(frequency * angle + phase), angle);
        if (has_image() && random.uniform() < image_share)
            return weight / 2 * Vec3<Real>{image_scale * rose, -(z2 * height + base)};
        return weight / 2 * Vec3<Real>{rose, z1 * height + base};
    }
};

} // namespace kiln::variations
