#pragma once
// Variations that act in bipolar or elliptic coordinates, with foci at -1 and 1.

#include "variations/formulas/core/trigonometric.hpp"

namespace kiln::variations {

template <class Real> struct BipolarPoint {
    Real level; ///< The logarithm of the ratio of the distances to the foci.
    Real angle; ///< The angle between the foci as seen from the point, from 0 to 2 pi.
};

template <class Real> KILN_HD BipolarPoint<Real> to_bipolar(Vec2<Real> p) {
    const Real left = p.x + Real(1), right = p.x - Real(1), yy = fma(p.y, p.y, Real(tiny));
    return {Real(0.5) * log(fma(left, left, yy) * reciprocal(fma(right, right, yy))),
            Real(pi) - atan2(p.y + p.y, -fma(left, right, yy))};
}

template <class Real> KILN_HD Vec2<Real> from_bipolar(Real level, Real angle, Real weight) {
    return swapped(conjugate_cotangent(cis(Real(0.5) * angle), Real(0.5) * level, weight, Real(tiny)));
}

/// Slides an angle of 0 or more within its sector, in opposite directions in alternate sectors.
template <class Real> struct SectorSlide {
    Real count, slide;
    Real sector = pi / nonzero(count), inverse = 1 / sector, shift = slide * sector;

    KILN_HD Real operator()(Real angle) const {
        const Real index = trunc(angle * inverse);
        return fma(index, sector, remainder(angle + negate_if(is_odd(index), shift), sector, inverse));
    }
};

template <class Real> struct BTransform {
    KILN_VARIATION("bTransform", from::both, (rotate, 0, .kind = Kind::angle),
                   (power, 1, .jwildfire = {{}, integers(1)}), (move, 0), (split, 0));
    KILN_TRAITS(trait::flat);
    Real order = limited(power, 1), inverse = 1 / order;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const auto [level, angle] = to_bipolar(p);
        return from_bipolar(fma(level, inverse, move + negate_if(p.x < Real(0), split)),
                            fma(Real(tau), floor(order * random.uniform()), angle + rotate) * inverse, weight);
    }
};

template <class Real> struct BSwirl {
    KILN_VARIATION("bSwirl", from::both, (in, 0), (out, 0));
    KILN_TRAITS(trait::flat);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = to_bipolar(p);
        const Real inverse = reciprocal(select(level == Real(0), Real(flam3_epsilon), level));
        return from_bipolar(level, reduce_angle(fma(in, inverse, fma(out, level, angle))), weight);
    }
};

template <class Real> struct BMod {
    KILN_VARIATION("bMod", from::both, (radius, 1, .jwildfire = {{}, reals(0)}),
                   (distance, 0, .jwildfire = {{}, reals(0, 2)}));
    KILN_TRAITS(trait::flat);
    Real band = limited(radius, 0), shift = band * (1 + wrapped(distance, 0, 2)), inverse = 1 / nonzero(2 * band);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = to_bipolar(p);
        return from_bipolar(select(abs(level) < band, remainder(level + shift, band + band, inverse) - band, level),
                            angle, weight);
    }
};

template <class Real> struct BCollide {
    KILN_VARIATION("bCollide", from::both, (a, 0, .jwildfire = {{}, reals(0, 1)}),
                   (num, 1, .kind = Kind::integer, .jwildfire = {{}, integers(1)}));
    KILN_TRAITS(trait::flat);
    SectorSlide<Real> collide{limited(num, 0), wrapped(a, -1, 1)};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = to_bipolar(p);
        return from_bipolar(level, collide(angle), weight);
    }
};

/// Slides the ordinary polar angle as bCollide slides the bipolar one.
template <class Real> struct Collideoscope {
    KILN_VARIATION("collideoscope", from::both, (a, 0, .jwildfire = {0.2, reals(0, 1)}),
                   (num, 1, .kind = Kind::integer, .jwildfire = {{}, integers(1)}));
    KILN_TRAITS(trait::flat);
    SectorSlide<Real> collide{num, a};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = argument(p);
        return from_polar(weight * length(p), negate_if(angle < Real(0), collide(abs(angle))));
    }
};

template <class Real> struct EJulia {
    KILN_VARIATION("eJulia", from::both, (power, 2, .kind = Kind::integer, .jwildfire = {{}, integers()}));
    KILN_TRAITS(trait::flat);
    Real order = whole_nonzero(power), inverse = 1 / order;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> point = select(order > Real(0), Real(1), reciprocal(norm_plus(p, Real(tiny)))) * p;
        const auto [major, excess, height] = ellipse_through(point);
        const auto [sinh, cosh] = sinh_cosh(log(major + sqrt(excess * (major + Real(1)))) * inverse);
        const Real angle =
            fma(Real(tau), floor(order * random.uniform()), negate_if(p.y < Real(0), atan2(height, point.x))) * inverse;
        return weight * Vec2<Real>{cosh * cos(angle), sinh * sin(angle)};
    }
};

} // namespace kiln::variations
