#pragma once
// A weighted sum of all the functions in detuned.hpp.

#include "variations/formulas/distortions/detuned.hpp"

namespace kiln::variations {

template <class Real> struct DetunedSum {
    KILN_VARIATION("complex", from::jwildfire, (cospow, 1), (cosx1, 1), (cosx2, 1), (cosy1, 1), (cosy2, 1),
                   (coshpow, 0), (coshx1, 1), (coshx2, 1), (coshy1, 1), (coshy2, 1), (cotpow, 0), (cotx1, 2),
                   (cotx2, 2), (coty1, 2), (coty2, 2), (cothpow, 0), (cothx1, 2), (cothx2, 2), (cothy1, 2), (cothy2, 2),
                   (cscpow, 0), (cscx1, 1), (cscx2, 1), (cscy1, 1), (cscy2, 1), (cschpow, 0), (cschx1, 1), (cschx2, 1),
                   (cschy1, 1), (cschy2, 1), (exppow, 0), (expx1, 1), (expy1, 1), (expy2, 1), (secpow, 0), (secx1, 1),
                   (secx2, 1), (secy1, 1), (secy2, 1), (sechpow, 0), (sechx1, 1), (sechx2, 1), (sechy1, 1), (sechy2, 1),
                   (sinpow, 0), (sinx1, 1), (sinx2, 1), (siny1, 1), (siny2, 1), (sinhpow, 0), (sinhx1, 1), (sinhx2, 1),
                   (sinhy1, 1), (sinhy2, 1), (tanpow, 0), (tanx1, 2), (tanx2, 2), (tany1, 2), (tany2, 2), (tanhpow, 0),
                   (tanhx1, 2), (tanhx2, 2), (tanhy1, 2), (tanhy2, 2));
    KILN_TRAITS(trait::flat);
    Cos2Bs<Real> cos_term{weight * cospow, cosx1, cosx2, cosy1, cosy2};
    Cosh2Bs<Real> cosh_term{weight * coshpow, coshx1, coshx2, coshy1, coshy2};
    Cot2Bs<Real> cot_term{weight * cotpow, cotx1, cotx2, coty1, coty2};
    Coth2Bs<Real> coth_term{weight * cothpow, cothx1, cothx2, cothy1, cothy2};
    Csc2Bs<Real> csc_term{weight * cscpow, cscx1, cscx2, cscy1, cscy2};
    Csch2Bs<Real> csch_term{weight * cschpow, cschx1, cschx2, cschy1, cschy2};
    Exp2Bs<Real> exp_term{weight * exppow, expx1, expy1, expy2};
    Sec2Bs<Real> sec_term{weight * secpow, secx1, secx2, secy1, secy2};
    Sech2Bs<Real> sech_term{weight * sechpow, sechx1, sechx2, sechy1, sechy2};
    Sin2Bs<Real> sin_term{weight * sinpow, sinx1, sinx2, siny1, siny2};
    Sinh2Bs<Real> sinh_term{weight * sinhpow, sinhx1, sinhx2, sinhy1, sinhy2};
    Tan2Bs<Real> tan_term{weight * tanpow, tanx1, tanx2, tany1, tany2};
    Tanh2Bs<Real> tanh_term{weight * tanhpow, tanhx1, tanhx2, tanhy1, tanhy2};

    /// A term with no weight is left out, even at its poles.
    template <class... Terms> static Vec2<Real> sum_at(Vec2<Real> p, const Terms&... terms) {
        return (... + (terms.weight == 0 ? origin<Real>() : terms(p)));
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return sum_at(p, cos_term, cosh_term, cot_term, coth_term, csc_term, csch_term, exp_term, sec_term, sech_term,
                      sin_term, sinh_term, tan_term, tanh_term);
    }
};

} // namespace kiln::variations
