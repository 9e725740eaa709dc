#pragma once
// For the initialisers of derived members, which only the host runs, with Real = double.

#include "variations/kernel/formula.hpp"
#include "variations/kernel/functions.hpp"

namespace kiln::variations {

/// Other programs divide by this where a denominator is exactly 0.
template <class Real> KILN_HD Real nonzero(Real x) { return x == 0 ? Real(0x1p-52) : x; }
/// Ties go up.
template <class Real> KILN_HD Real whole(Real x) { return floor(x + Real(0.5)); }
template <class Real> KILN_HD Real whole_nonzero(Real x) { return whole(x) != 0 ? whole(x) : Real(x < 0 ? -1 : 1); }
template <class Real> KILN_HD Real limited(Real x, double low, double high = huge) {
    return clamp(x, Real(low), Real(high));
}
template <class Real> KILN_HD Real wrapped(Real x, double low, double high) {
    return x < low || x > high ? low + (high - low) * fraction((x - low) / (high - low)) : x;
}

/// The dialect and stage that a variation is prepared for, so that differences between programs become mere values.
template <class Real> struct Setting {
    Real code = encode(Dialect::flam3, Stage::regular);

    static KILN_HD constexpr int encode(Dialect dialect, Stage stage) { return 3 * int(dialect) + int(stage); }
    KILN_HD bool is(Dialect dialect) const { return int(code) / 3 == int(dialect); }
    KILN_HD bool is(Stage stage) const { return int(code) % 3 == int(stage); }
    KILN_HD bool apophysis() const { return is(Dialect::apophysis); }
    KILN_HD bool fractorium() const { return is(Dialect::fractorium); }

    /// To add to a denominator that flam3 leaves bare: there 0/0 is a bad point, and elsewhere 0.
    KILN_HD Real guard() const { return is(Dialect::flam3) ? 0 : tiny; }
    /// To add to a denominator that flam3 pads.
    KILN_HD Real epsilon() const { return fractorium() ? tiny : flam3_epsilon; }
    KILN_HD Real padded(Real x) const { return fractorium() ? nonzero(x) : x + flam3_epsilon; }
    /// The z_gain that acts like having no z value.
    KILN_HD Real idle_z_gain() const { return is(Stage::regular) ? 0 : 1; }
};

} // namespace kiln::variations
