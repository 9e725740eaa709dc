#pragma once
// Functions of the quaternion x + y i + z j. The quotients divide by its norm, and so are not what they are named.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// A quaternion's real part and the length of its imaginary part, as a complex number.
template <class Real> Vec2<Real> quaternion_slice(Vec3<Real> q) { return {q.xy.x, length(Vec2<Real>{q.xy.y, q.z})}; }

/// Undoes quaternion_slice(), by sharing the imaginary part of `value` between y and z as q does.
template <class Real> Vec3<Real> quaternion_lift(Vec2<Real> value, Vec3<Real> q) {
    const Vec2<Real> imaginary = value.y * radial_unit(Vec2<Real>{q.xy.y, q.z});
    return {{value.x, imaginary.x}, imaginary.y};
}

/// The lift of `numerator`, divided by the norm of q.
template <class Real> Vec3<Real> quaternion_quotient(Vec2<Real> numerator, Vec3<Real> q) {
    return quaternion_lift(numerator / nonzero(dot(q, q)), q);
}

/// Returns sin(u) times the conjugate of cos(u).
template <class Real> Vec2<Real> tangent_numerator(Vec2<Real> u) { return Vec2<Real>{sin(2 * u.x), sinh(2 * u.y)} / 2; }
/// Returns sinh(u) times the conjugate of cosh(u).
template <class Real> Vec2<Real> hyperbolic_tangent_numerator(Vec2<Real> u) {
    return swapped(tangent_numerator(swapped(u)));
}

template <class Real> struct Sinq {
    KILN_VARIATION("sinq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return quaternion_lift(weight * complex_sin(quaternion_slice(p)), p); }
};

template <class Real> struct Cosq {
    KILN_VARIATION("cosq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return quaternion_lift(weight * complex_cos(quaternion_slice(p)), p); }
};

template <class Real> struct Sinhq {
    KILN_VARIATION("sinhq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return quaternion_lift(weight * complex_sinh(quaternion_slice(p)), p); }
};

template <class Real> struct Coshq {
    KILN_VARIATION("coshq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return quaternion_lift(weight * complex_cosh(quaternion_slice(p)), p); }
};

template <class Real> struct Estiq {
    KILN_VARIATION("estiq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return quaternion_lift(weight * complex_exp(quaternion_slice(p)), p); }
};

template <class Real> struct Cscq {
    KILN_VARIATION("cscq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_quotient(weight * conjugate(complex_sin(quaternion_slice(p))), p);
    }
};

template <class Real> struct Secq {
    KILN_VARIATION("secq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_quotient(weight * conjugate(complex_cos(quaternion_slice(p))), p);
    }
};

template <class Real> struct Cschq {
    KILN_VARIATION("cschq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_quotient(weight * conjugate(complex_sinh(quaternion_slice(p))), p);
    }
};

template <class Real> struct Sechq {
    KILN_VARIATION("sechq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_quotient(weight * conjugate(complex_cosh(quaternion_slice(p))), p);
    }
};

template <class Real> struct Tanq {
    KILN_VARIATION("tanq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_quotient(weight * tangent_numerator(quaternion_slice(p)), p);
    }
};

template <class Real> struct Cotq {
    KILN_VARIATION("cotq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_quotient(weight * conjugate(tangent_numerator(quaternion_slice(p))), p);
    }
};

template <class Real> struct Tanhq {
    KILN_VARIATION("tanhq", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_quotient(weight * hyperbolic_tangent_numerator(quaternion_slice(p)), p);
    }
};

/// In JWildfire this is the same as tanhq. Fractorium divides by the norm once more.
template <class Real> struct Cothq {
    KILN_VARIATION("cothq", from::both);
    KILN_TRAITS(trait::reads_z);
    Context<Real> context;

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real gain = context.jwildfire() ? weight : weight / nonzero(dot(p, p));
        return quaternion_quotient(gain * hyperbolic_tangent_numerator(quaternion_slice(p)), p);
    }
};

/// The logarithm. Fractorium leaves its real part unweighted.
template <class Real> struct Loq {
    KILN_VARIATION("loq", from::both, (base, 2.718281828459045, .limits = reals(0)));
    KILN_TRAITS(trait::reads_z);
    Context<Real> context;
    Vec2<Real> gain{(context.jwildfire() ? weight : 1) / nonzero(log(nonzero(base))), weight};

    Vec3<Real> operator()(Vec3<Real> p) const {
        return quaternion_lift(scaled(gain, complex_log(quaternion_slice(p))), p);
    }
};

template <class Real> struct Quaternion {
    Real real;
    Vec3<Real> imaginary;

    static Quaternion of(Real t, Real x, Real y, Real z) { return {t, {{x, y}, z}}; }
    Quaternion operator+(Quaternion q) const { return {real + q.real, imaginary + q.imaginary}; }
    Quaternion operator*(Quaternion q) const {
        return {real * q.real - dot(imaginary, q.imaginary),
                real * q.imaginary + q.real * imaginary + cross(imaginary, q.imaginary)};
    }
    Quaternion inverse() const {
        const Real squared = square(real) + dot(imaginary, imaginary);
        return {real / squared, -imaginary / squared};
    }
};

/// The map (a q + b) / (c q + d), without the fourth part of its value.
template <class Real> struct QuaternionMobius {
    Quaternion<Real> a, b, c, d;

    Vec3<Real> operator()(Vec3<Real> p) const {
        const auto q = Quaternion<Real>::of(p.xy.x, p.xy.y, p.z, 0), value = (a * q + b) * (c * q + d).inverse();
        return {{value.real, value.imaginary.xy.x}, value.imaginary.xy.y};
    }
};

template <class Real> struct Mobiq {
    KILN_VARIATION("mobiq", from::both, (at, 1, .jwildfire = {.name = "qat"}), (ax, 0, .jwildfire = {.name = "qax"}),
                   (ay, 0, .jwildfire = {.name = "qay"}), (az, 0, .jwildfire = {.name = "qaz"}),
                   (bt, 0, .jwildfire = {.name = "qbt"}), (bx, 0, .jwildfire = {.name = "qbx"}),
                   (by, 0, .jwildfire = {.name = "qby"}), (bz, 0, .jwildfire = {.name = "qbz"}),
                   (ct, 0, .jwildfire = {.name = "qct"}), (cx, 0, .jwildfire = {.name = "qcx"}),
                   (cy, 0, .jwildfire = {.name = "qcy"}), (cz, 0, .jwildfire = {.name = "qcz"}),
                   (dt, 1, .jwildfire = {.name = "qdt"}), (dx, 0, .jwildfire = {.name = "qdx"}),
                   (dy, 0, .jwildfire = {.name = "qdy"}), (dz, 0, .jwildfire = {.name = "qdz"}));
    KILN_TRAITS(trait::reads_z);
    using Q = Quaternion<Real>;
    QuaternionMobius<Real> map{Q::of(at, ax, ay, az), Q::of(bt, bx, by, bz), Q::of(ct, cx, cy, cz),
                               Q::of(dt, dx, dy, dz)};

    Vec3<Real> operator()(Vec3<Real> p) const { return weight * map(p); }
};

/// Adds mobiq to an affine map, and takes a random root of the sum as julian does.
template <class Real> struct JubiQ {
    KILN_VARIATION("jubiQ", from::jwildfire, (power, 2, .limits = integers()), (dist, 1), (a, 1), (b, 0), (c, 0),
                   (d, 1), (e, 0), (f, 0), (qat, 0), (qax, 0), (qay, 0), (qaz, 0), (qbt, 0), (qbx, 0), (qby, 0),
                   (qbz, 0), (qct, 0), (qcx, 0), (qcy, 0), (qcz, 0), (qdt, 1), (qdx, 0), (qdy, 0), (qdz, 0),
                   (zmode, 0, .kind = Kind::mode, .limits = integers(0, 2)));
    KILN_TRAITS(trait::reads_z);
    using Q = Quaternion<Real>;
    QuaternionMobius<Real> map{Q::of(qat, qax, qay, qaz), Q::of(qbt, qbx, qby, qbz), Q::of(qct, qcx, qcy, qcz),
                               Q::of(qdt, qdx, qdy, qdz)};
    Affine<Real> plane_map{a, b, e, c, d, f};
    Real z_power = zmode == 0 ? -2 : power;

    Real height(Vec3<Real> p) const {
        if (zmode == 2) return p.z;
        const Real shrunk = p.z / abs(z_power);
        return weight * shrunk * pow(norm(p.xy) + square(shrunk), (1 / z_power - 1) / 2);
    }
    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Vec3<Real> ratio = weight * map(p);
        const Vec2<Real> sum = plane_map(p.xy) + ratio.xy;
        const Real angle = (argument(sum) + tau * trunc(abs(power) * random.uniform())) / power;
        return {from_polar(weight * pow(length(sum), dist / power), angle), ratio.z + height(p)};
    }
};

} // namespace kiln::variations
