#include "breeding/framing.hpp"

#include "breeding/rng.hpp"
#include "sampling/plan.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

constexpr std::size_t min_points = 50;

Affine<double> turn_by(double degrees) {
    const double cosine = rounded(std::cos(degrees * pi / 180)), sine = rounded(std::sin(degrees * pi / 180));
    return {cosine, -sine, 0, sine, cosine, 0};
}

double to_five_digits(double value) {
    const double unit = std::pow(10.0, std::ceil(std::log10(value)));
    return unit < 1e5 ? std::round(value * 1e5 / unit) / std::round(1e5 / unit) : std::round(value);
}

struct Box {
    Vec2<double> middle, size;
};

/// Where a sample's points lie along the axes of a turned frame.
class TurnedPoints {
public:
    TurnedPoints(const PointSample& sample, double degrees, std::size_t stride) {
        const Affine<double> turn = turn_by(degrees);
        for (std::size_t i = 0; i < sample.points.size(); i += stride) {
            const auto [x, y] = turn({sample.points[i].x, sample.points[i].y});
            across_.push_back(x);
            down_.push_back(y);
        }
    }

    /// The box that leaves this fraction of the points outside each edge.
    Box box(double outliers) {
        const auto spare = std::ptrdiff_t(outliers * double(across_.size()));
        const auto span = [&](std::vector<double>& values) {
            std::ranges::nth_element(values, values.begin() + spare);
            const double low = values[spare];
            std::ranges::nth_element(values, values.end() - 1 - spare);
            return Range(low, *(values.end() - 1 - spare));
        };
        const Range x = span(across_), y = span(down_);
        return {{(x.low + x.high) / 2, (y.low + y.high) / 2}, {x.high - x.low, y.high - y.low}};
    }

private:
    std::vector<double> across_, down_;
};

/// The height of the smallest frame of the flame's shape that holds the box.
double height_around(const Box& box, const Flame& flame) {
    return std::max(box.size.y, box.size.x * flame.camera.height / flame.camera.width);
}

bool set_framing(Flame& flame, Look look, Vec2<double> middle, double height) {
    constexpr double min_height = 1e-4;
    if (!(height > min_height * std::max({1.0, std::abs(middle.x), std::abs(middle.y)}))) return false;
    // A symmetric flame's middle misses the origin only by the sample's noise.
    for (double* coordinate : {&middle.x, &middle.y})
        if (std::abs(*coordinate) < 0.025 * height) *coordinate = 0;
    const Vec2<double> centre = turn_by(-turn_about_centre(flame, look))(middle);
    flame.camera.centre = {rounded(centre.x), rounded(centre.y)};
    flame.camera.scale =
        to_five_digits(flame.camera.height / height * flame.camera.scale / pixels_per_unit(flame, look));
    return true;
}

} // namespace

Flame fit_to_frame(Flame flame, Look look) {
    const PointSample sample = sample_points(flame, look, 200'000);
    if (sample.points.size() >= min_points) {
        TurnedPoints points(sample, turn_about_centre(flame, look), 1);
        const Box whole = points.box(0.0002), bulk = points.box(0.01);
        // Many flames thin out without end, but one that has an edge keeps its tips.
        const Box& box = height_around(whole, flame) < 1.25 * height_around(bulk, flame) ? whole : bulk;
        if (set_framing(flame, look, box.middle, 1.1 * height_around(box, flame))) return flame;
    }
    throw make_error("this flame draws nothing that could be fitted");
}

bool choose_framing(Flame& flame, Look look, const PointSample& sample) {
    if (sample.points.size() < min_points) return false;
    TurnedPoints points(sample, turn_about_centre(flame, look), sample.points.size() > 20'000 ? 3 : 1);
    const Box whole = points.box(0.002), bulk = points.box(0.02), core = points.box(0.08);
    const double whole_height = height_around(whole, flame), bulk_height = height_around(bulk, flame);
    if (whole_height < 1.35 * bulk_height) return set_framing(flame, look, whole.middle, 1.04 * whole_height);

    const double core_height = height_around(core, flame);
    if (bulk_height < 1.6 * core_height) return set_framing(flame, look, bulk.middle, 1.05 * bulk_height);
    return set_framing(flame, look, core.middle, 1.3 * core_height);
}

double level_angle(const PointSample& sample) {
    if (sample.points.size() < min_points) return 0;
    const auto aspect = [&](double degrees) {
        const Box box = TurnedPoints(sample, degrees, 7).box(0.03);
        return box.size.y / box.size.x;
    };
    double best = 0, min = 0.93 * aspect(0);
    for (const double degrees : {90, 30, 60, -30, -60}) {
        const double found = (degrees == 90 ? 1 : 1.15) * aspect(degrees);
        if (found < min) best = degrees, min = found;
    }
    return best;
}

Affine<double> plane_to_frame(const Flame& flame, Look look) {
    const Affine<double> turn = turn_by(turn_about_centre(flame, look));
    const Vec2<double> centre = turn({flame.camera.centre[0], flame.camera.centre[1]});
    const double across = pixels_per_unit(flame, look) / flame.camera.width,
                 down = across * flame.camera.width / flame.camera.height;
    return {across * turn.a, across * turn.b, 0.5 - across * centre.x,
            down * turn.d,   down * turn.e,   0.5 - down * centre.y};
}

} // namespace kiln::breeding
