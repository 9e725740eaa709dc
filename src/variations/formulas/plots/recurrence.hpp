#pragma once
// The recurrence plot of a signal, which marks the pairs of times at which its values are close.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

#ifdef KILN_CATALOG
inline double legendre_polynomial(int degree, double t) {
    double value = 1, earlier = 0;
    for (int j = 1; j <= degree; ++j) earlier = std::exchange(value, ((2 * j - 1) * t * value - (j - 1) * earlier) / j);
    return value;
}

/// One of thirty signals, at a time t from 0 to 1.
inline double recurrence_signal(int number, double a, double b, int k, double length, double t) {
    const double p = pi * t, h = t - 0.5;
    const auto series = [](int first, int last, const auto& term) {
        double sum = 0;
        for (int j = first; j <= last; ++j) sum += term(j, j % 2 == 0 ? 1.0 : -1.0);
        return sum;
    };
    switch (number) {
    case 0: return 50 * sin(4 * p) + 25 * sin(40 * p);
    case 1: return 50 * sin(5 * p) * sin(15 * p);
    case 2: return 50 * cos(24 * p + 5 * sin(6 * p));
    case 3: return 50 * (sin(20 * p) - sin(22 * p));
    case 4: return 50 * sin(20 * p) + 10 * sin(22 * p);
    case 5: return 50 * sin(a * p + sin(a * p));
    case 6: return a / (1 + exp(-b * h));
    case 7: return 400 / pi * series(0, 3, [&](int j, double) { return sin((4 * j + 2) * p) / (2 * j + 1); });
    case 8:
        return 400 * series(0, 3, [&](int j, double sign) { return sign * sin((4 * j + 2) * p) / square(2 * j + 1); });
    case 9: return tanh(a * p);
    case 10: return tan(a * p);
    case 11: return -200 / pi * series(1, 8, [&](int j, double) { return sin(2 * j * p) / j; });
    case 12: return 50 * (sin(40 * p) + sin(44 * p));
    case 13: return 50 * (sin(40 * p) - sin(44 * p));
    case 14: return 100 * sin(16 * p) + length * t / 4;
    case 15: return 100 * sin(16 * p);
    case 16: return 1 / cos(a * p);
    case 17: return 50 * cos(50 * p + 25 * sin(p));
    case 18: return a * exp(-4 * b * square(a * h));
    case 19: return 500 * sin(10 * p) * exp(-5 * t);
    case 20: return 500 * sin(20 * p) * exp(-3 * t);
    case 21: return 50 * tan(2 * p);
    case 22: return b >= 11 ? 0 : a * legendre_polynomial(to_int(b), 2 * h);
    case 23: return 4 * a / pi * series(1, k, [&](int j, double) { return sin((4 * j - 2) * b * p) / (2 * j - 1); });
    case 24: return -2 * a / pi * series(1, k, [&](int j, double) { return sin(2 * j * b * p) / j; });
    case 25: return -4 * a / pi * series(1, k, [&](int j, double) { return cos(4 * j * b * p) / (4 * j * j - 1); });
    case 26: return 4 * a * series(1, k, [&](int j, double sign) { return sign * cos(2 * j * b * p) / (j * j); });
    case 27: return a * sin(pi * b * h) / (pi * b * h);
    case 28: return a * exp(-b * h * h) * cos(2 * k * p);
    default: return k > 12 ? 0 : a * cos(k * acos(2 * h));
    }
}

inline std::vector<float> sample_recurrence_signal(double number, double a, double b, double k, double length) {
    std::vector<float> values(std::size_t(length), 0);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = float(recurrence_signal(to_int(number), a, b, to_int(k), length, double(i) / length));
    return values;
}
#endif

template <class Real> struct Recurrenceplot {
    KILN_VARIATION("recurrenceplot", from::jwildfire, (func_id, 0, .kind = Kind::mode, .limits = truncated()), (a, 0.5),
                   (b, 10), (k, 5, .limits = truncated(), .at_most = 1000),
                   (density, 700, .name = "Density", .limits = truncated(1), .at_most = 100000),
                   (dc, 0, .kind = Kind::mode, .limits = truncated()), (scale, 1), (angle, 0, .kind = Kind::angle),
                   (offset, 0), (tolerance, 5));
    KILN_TRAITS(trait::writes_colour | trait::overwrites_x | trait::overwrites_y);
    KILN_TABLE(sample_recurrence_signal, func_id, a, b, k, density);
    Vec2<Real> direction = cis(angle);

    /// A pair of times that is not marked repeats the last that was.
    struct Memory {
        Vec2<Real> last;
    };

    void apply(Stage, XformState<Real>& state, auto& random, Memory& memory, Table signal) const {
        const int first = random_below(random, signal.size), second = random_below(random, signal.size);
        if (abs(Real(signal[first] - signal[second])) < tolerance) {
            const Vec2<Real> point = state.sum + weight * Vec2<Real>{first / density - 0.5, second / density - 0.5};
            if (dc == 1) state.colour = fraction(abs(point.x * point.y / (2 * scale) + offset));
            if (dc == 2) state.colour = fraction(abs((dot(point, direction) + offset) / scale + 1) / 2);
            memory.last = point;
        }
        state.sum = memory.last;
    }
};

} // namespace kiln::variations
