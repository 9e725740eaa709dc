#include "postprocess/spatial_filter.hpp"

#include "variations/kernel/geometry.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace kiln {
namespace {

struct FilterKernel {
    double support;
    double (*at)(double);
};

double gaussian(double x) { return std::exp(-2 * x * x); }
double box(double x) { return x > -0.5 && x <= 0.5 ? 1 : 0; }
double triangle(double x) { return std::max(1 - std::abs(x), 0.0); }

double bell(double x) {
    const double t = std::abs(x);
    return t < 0.5 ? 0.75 - t * t : t < 1.5 ? (t - 1.5) * (t - 1.5) / 2 : 0;
}

/// The cubics of Mitchell and Netravali.
double cubic(double x, double b, double c) {
    const double t = std::abs(x);
    if (t < 1) return (((12 - 9 * b - 6 * c) * t + 12 * b + 6 * c - 18) * t * t + 6 - 2 * b) / 6;
    if (t < 2) return ((((-b - 6 * c) * t + 6 * b + 30 * c) * t - 12 * b - 48 * c) * t + 8 * b + 24 * c) / 6;
    return 0;
}
double hermite(double x) { return cubic(x, 0, 0); }
double b_spline(double x) { return cubic(x, 1, 0); }
double mitchell(double x) { return cubic(x, 1.0 / 3, 1.0 / 3); }
double catmull_rom(double x) { return cubic(x, 0, 0.5); }
double half_catmull_rom(double x) { return x < 0 ? 0 : catmull_rom(x); }

double sinc(double x) { return x == 0 ? 1 : std::sin(pi * x) / (pi * x); }
double blackman(double x) { return 0.42 + 0.5 * std::cos(pi * x) + 0.08 * std::cos(2 * pi * x); }
double hann(double x) { return 0.5 + 0.5 * std::cos(pi * x); }
double hamming(double x) { return 0.54 + 0.46 * std::cos(pi * x); }
template <double (*window)(double)> double windowed_sinc(double x) { return sinc(x) * window(x); }

template <int lobes, int windows> double lanczos(double x) {
    return std::abs(x) < lobes ? sinc(x) * std::pow(sinc(x / lobes), windows) : 0;
}

FilterKernel shape_of(FilterShape name, FilterNames names) {
    if (names == FilterNames::all_gaussian) return {1.8, gaussian};
    // In flam3 seven names select another filter than the one they name, and artists chose by what they saw.
    const auto either = [names](FilterKernel shifted, FilterKernel literal) {
        return names == FilterNames::shifted ? shifted : literal;
    };
    switch (name) {
    case FilterShape::gaussian: break;
    case FilterShape::hermite: return {1, hermite};
    case FilterShape::box: return {0.5, box};
    case FilterShape::triangle: return {1, triangle};
    case FilterShape::bell:
    case FilterShape::quadratic: return {1.5, bell};
    case FilterShape::bspline: return {2, b_spline};
    case FilterShape::lanczos3: return either({2, mitchell}, {3, lanczos<3, 1>});
    case FilterShape::lanczos2: return either({1, windowed_sinc<blackman>}, {2, lanczos<2, 1>});
    case FilterShape::mitchell: return either({2, catmull_rom}, {2, mitchell});
    case FilterShape::blackman: return either({1, windowed_sinc<hann>}, {1, blackman});
    case FilterShape::catrom: return either({1, windowed_sinc<hamming>}, {2, half_catmull_rom});
    case FilterShape::hamming: return either({3, lanczos<3, 2>}, {1, hamming});
    case FilterShape::hanning: return either({2, lanczos<2, 2>}, {1, hann});
    }
    return {1.5, gaussian};
}

double smooth_mitchell(double x) { return cubic(x, 0.42, 0.29); }

template <int power> double sine_power(double x) {
    const double cosine = 4 * std::pow(x, power / std::numbers::ln10) - 1;
    return cosine <= 1 ? std::acos(cosine) / pi : 0;
}

/// The kernel, and whether JWildfire counts it as sharpening.
std::pair<FilterKernel, bool> shape_of(RadialKernel name) {
    switch (name) {
    case RadialKernel::mitchell_smooth:
    case RadialKernel::adaptive: break;
    case RadialKernel::mitchell: return {{2, mitchell}, true};
    case RadialKernel::gaussian: return {{1.5, gaussian}, false};
    case RadialKernel::sinepow5: return {{1, sine_power<5>}, false};
    case RadialKernel::sinepow10: return {{1, sine_power<10>}, false};
    case RadialKernel::sinepow15: return {{1, sine_power<15>}, false};
    case RadialKernel::box: return {{0.5, box}, false};
    case RadialKernel::triangle: return {{1, triangle}, false};
    case RadialKernel::hermite: return {{1, hermite}, false};
    case RadialKernel::bell:
    case RadialKernel::quadratic: return {{1.5, bell}, false};
    case RadialKernel::bspline: return {{2, b_spline}, false};
    case RadialKernel::catrom: return {{2, catmull_rom}, true};
    case RadialKernel::blackman: return {{1, windowed_sinc<blackman>}, true};
    case RadialKernel::hanning: return {{1, windowed_sinc<hann>}, true};
    case RadialKernel::hamming: return {{1, windowed_sinc<hamming>}, true};
    case RadialKernel::lanczos2: return {{2, lanczos<2, 2>}, true};
    case RadialKernel::lanczos3: return {{3, lanczos<3, 2>}, true};
    }
    return {{2, smooth_mitchell}, true};
}

} // namespace

RadialShape::RadialShape(RadialKernel kernel, double radius, int supersample) {
    const auto [shape, has_lobes] = shape_of(kernel);
    const int diameter = int(2 * supersample * shape.support * radius);
    width = radius > 0 ? (diameter + 1) | 1 : 0;
    sharpens = has_lobes;
    function_ = shape.at;
    cell_size_ = 2 * shape.support / std::max(diameter, 1);
}

double RadialShape::at(int across, int down) const {
    if (std::max(std::abs(across), std::abs(down)) > width / 2) return 0;
    return function_(cell_size_ * std::sqrt(across * across + down * down));
}

std::vector<float> filter_weights(const Filter& filter, int supersample, Look look) {
    const LookValues& values = values_of(look);
    if (filter.radius == 0 && values.zero_filter_takes_first_cell) {
        std::vector<float> first_cell(supersample);
        first_cell.front() = 1;
        return first_cell;
    }

    const FilterKernel shape = shape_of(filter.shape, values.filter_names);
    int taps = int(2 * shape.support * supersample * filter.radius) + 1;
    taps += (taps ^ supersample) & 1;
    const double radius = filter.radius > 0 ? supersample * filter.radius : taps / 2.0;
    std::vector<double> weights(taps);
    for (int tap = 0; tap < taps; ++tap) weights[tap] = shape.at((tap - (taps - 1) / 2.0) / radius);

    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (!std::isnormal(sum)) return {};
    for (double& weight : weights) weight /= sum;
    return {weights.begin(), weights.end()};
}

} // namespace kiln
