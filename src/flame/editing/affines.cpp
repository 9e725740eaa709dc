#include "flame/editing/affines.hpp"

#include "variations/kernel/geometry.hpp"

#include <cmath>

namespace kiln::editing {

Affine<double> rotated(const Affine<double>& m, double degrees) {
    double cosine = std::cos(degrees * pi / 180), sine = std::sin(degrees * pi / 180);
    if (std::remainder(degrees, 90) == 0) {
        cosine = std::round(cosine);
        sine = std::round(sine);
    }
    return {cosine * m.a - sine * m.d + 0, cosine * m.b - sine * m.e + 0, m.c,
            sine * m.a + cosine * m.d + 0, sine * m.b + cosine * m.e + 0, m.f};
}

Affine<double> scaled(const Affine<double>& m, double across, double down) {
    return {across * m.a + 0, across * m.b + 0, m.c, down * m.d + 0, down * m.e + 0, m.f};
}

} // namespace kiln::editing
