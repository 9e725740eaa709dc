#pragma once

#include "util/kernel/portable.hpp"

namespace kiln {

template <class Real> struct Vec2 { Real x, y; };

/// x' = a x + b y + c, y' = d x + e y + f. Files write these in the order a d b e c f.
template <class Real> struct Affine {
    Real a = 1, b = 0, c = 0, d = 0, e = 1, f = 0;

    /// Defined in geometry.hpp, so that the library's public headers need none of the kernels' arithmetic.
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const;
    bool operator==(const Affine&) const = default;
};

} // namespace kiln
