#pragma once
// Variations made of special functions: Jacobi's, the error and gamma functions, and Minkowski's question mark.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/warps.hpp"

namespace kiln::variations {

template <class Real> struct JacobiValues { Real sn, cn, dn; };

/// All three of Jacobi's functions, by the same Landen descent as the sine's.
template <class Real> JacobiValues<Real> jacobi_values(const JacobiSine<Real>& sine, Real u) {
    // The descent never converges for a parameter of 1, where the functions are hyperbolic.
    if (sine.moduli[0] == 1) return {tanh(u), 1 / cosh(u), 1 / cosh(u)};
    JacobiValues<Real> value{sin(u * sine.rate), cos(u * sine.rate), 1};
    for (const Real modulus : sine.moduli) {
        const Real bend = modulus * square(value.sn), inverse = 1 / (1 + bend);
        value = {(1 + modulus) * value.sn * inverse, value.cn * value.dn * inverse, (1 - bend) * inverse};
    }
    // A parameter above 1 was replaced by its reciprocal, which exchanges cn and dn.
    return sine.amplitude < 1 ? JacobiValues<Real>{sine.amplitude * value.sn, value.dn, value.cn} : value;
}

/// Jacobi's functions of x + i y. They tile the plane with rectangles, each with a zero and a pole.
template <class Real> struct ComplexJacobi {
    Real k;
    JacobiSine<Real> along_x = JacobiSine<Real>::with_parameter(1 - k), along_y = JacobiSine<Real>::with_parameter(k);

    JacobiValues<Vec2<Real>> operator()(Vec2<Real> p) const {
        const JacobiValues<Real> a = jacobi_values(along_x, p.x), b = jacobi_values(along_y, p.y);
        const Real inverse = 1 / nonzero(square(b.cn) + k * square(a.sn * b.sn));
        return {inverse * Vec2<Real>{a.sn * b.dn, a.cn * a.dn * b.cn * b.sn},
                inverse * Vec2<Real>{a.cn * b.cn, -a.sn * a.dn * b.sn * b.dn},
                inverse * Vec2<Real>{a.dn * b.cn * b.dn, -k * a.sn * a.cn * b.sn}};
    }
};

template <class Real> struct JacSn {
    KILN_VARIATION("jac_sn", from::both, (k, 0.5, .limits = reals(-1, 1)));
    KILN_TRAITS(trait::flat);
    ComplexJacobi<Real> jacobi{k};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * jacobi(p).sn; }
};

template <class Real> struct JacCn {
    KILN_VARIATION("jac_cn", from::both, (k, 0.5, .limits = reals(-1, 1)));
    KILN_TRAITS(trait::flat);
    ComplexJacobi<Real> jacobi{k};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * jacobi(p).cn; }
};

template <class Real> struct JacDn {
    KILN_VARIATION("jac_dn", from::both, (k, 0.5, .limits = reals(-1, 1)));
    KILN_TRAITS(trait::flat);
    ComplexJacobi<Real> jacobi{k};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * jacobi(p).dn; }
};

/// Squeezes the plane into a square.
template <class Real> struct Erf {
    KILN_VARIATION("erf", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{erf(p.x), erf(p.y)}; }
};

template <class Real> struct Erf3D {
    KILN_VARIATION("erf3D", from::jwildfire);

    Vec3<Real> operator()(Vec3<Real> p) const { return weight * vec3<Real>(erf(p.xy.x), erf(p.xy.y), erf(p.z)); }
};

/// Acts as erf on a coordinate below 2, and as Spherical3D on a larger one.
template <class Real> struct Xerf {
    KILN_VARIATION("xerf", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const auto squeeze = [&](Real t) { return abs(t) >= 2 ? t / dot(p, p) : erf(t); };
        return weight * vec3<Real>(squeeze(p.xy.x), squeeze(p.xy.y), squeeze(p.z));
    }
};

template <class Real> struct Gamma {
    KILN_VARIATION("gamma", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{lgamma(length(p)), argument(p)}; }
};

/// Applies Minkowski's question-mark function to each coordinate between -1 and 1.
template <class Real> struct MinkQM {
    KILN_VARIATION("minkQM", from::jwildfire, (a, 1), (b, 1), (c, 1), (height, 1, .name = "dd"),
                   (ratio, 0.5, .name = "e"), (depth, 20, .name = "f", .limits = integers(1, 50)));
    KILN_TRAITS(trait::flat);

    /// Descends the Stern-Brocot tree toward t. A fraction is a Vec2 of its numerator and denominator.
    Real question_mark(Real t) const {
        if (t == 0 || abs(t) >= 1) return t;
        Vec2<Real> low{0, a}, high{b, c};
        Real sum = 0, place = 1;
        for (int level = 0; level < int(depth); ++level) {
            const Vec2<Real> mediant = low + high;
            place *= ratio;
            if (abs(t) < mediant.x / mediant.y) {
                high = mediant;
            } else {
                low = mediant;
                sum += place;
            }
        }
        return sign(t) * height * (sum + place);
    }
    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{question_mark(p.x), question_mark(p.y)}; }
};

} // namespace kiln::variations
