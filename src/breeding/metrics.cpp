#include "breeding/metrics.hpp"

#include "breeding/framing.hpp"
#include "breeding/rng.hpp"
#include "sampling/plan.hpp"

#include <algorithm>
#include <numeric>

namespace kiln::breeding {
namespace {

/// The frame is cut into about this many square patches, and each of those into `fine` by `fine` cells.
constexpr double patch_count = 1300;
constexpr int fine = 4;

struct Patch {
    double count = 0, colour = 0;
    double pairs = 0;  ///< The ordered pairs of points that share a cell.
    double mixing = 0; ///< The sum, over cells, of the squared deviations of their points' colours.
    std::array<int, fine * fine> cells{};
    std::array<float, fine * fine> mean_colours{};

    /// The ordered pairs of points in the whole patch.
    double all_pairs() const { return count * (count - 1); }
};

struct Patches {
    int columns, rows;
    std::vector<Patch> all;
};

Patches gather(const Flame& flame, Look look, const PointSample& sample) {
    const double aspect = std::clamp(double(flame.camera.width) / flame.camera.height, 0.1, 10.0);
    Patches patches{int(std::sqrt(patch_count * aspect)), int(std::sqrt(patch_count / aspect))};
    patches.all.resize(patches.columns * patches.rows);
    const Affine<double> frame = plane_to_frame(flame, look);
    for (const PointSample::Point& point : sample.points) {
        const auto [x, y] = frame({point.x, point.y});
        if (!(x >= 0 && x < 1 && y >= 0 && y < 1)) continue;
        const int column = int(x * patches.columns * fine), row = int(y * patches.rows * fine);
        Patch& patch = patches.all[row / fine * patches.columns + column / fine];
        ++patch.count;
        const int cell = row % fine * fine + column % fine;
        const float colour = point.colour > 0 ? std::min(point.colour, 1.0F) : 0,
                    off = colour - patch.mean_colours[cell];
        patch.colour += colour;
        patch.pairs += 2 * patch.cells[cell]++;
        patch.mean_colours[cell] += off / float(patch.cells[cell]);
        patch.mixing += off * (colour - patch.mean_colours[cell]);
    }
    return patches;
}

/// The gain that takes the brightest few patches to white, unless that leaves the picture too dark or too pale.
double gain_for(std::vector<double> light, double gamma) {
    const auto lit = std::ptrdiff_t(std::ranges::count_if(light, [](double value) { return value > 0; }));
    std::ranges::nth_element(light, light.begin() + lit / 25, std::greater{});
    const double white = light[lit / 25];
    double tone = 0;
    for (const double value : light) tone += std::pow(std::min(value / white, 1.0), 1 / gamma) / double(light.size());
    return std::min(std::pow(std::clamp(tone, 0.27, 0.45) / tone, gamma), 2.5) / white;
}

/// A score that is 1 from `low` to `high`, and falls away on each side over about `slack`.
double plateau(double value, double low, double high, double slack) {
    const double outside = std::max({low - value, value - high, 0.0}) / slack;
    return 1 / (1 + outside * outside);
}

} // namespace

FlameMetrics::FlameMetrics(const Flame& flame, Look look, const PointSample& sample) {
    const Patches patches = gather(flame, look, sample);
    const std::size_t size = patches.all.size();
    grey_levels.resize(size);
    const double per_unit = pixels_per_unit(flame, look);
    const double density =
        double(size) * per_unit * per_unit / flame.camera.width / flame.camera.height / sample.iterations;
    std::vector<double> light;
    double points = 0;
    for (const Patch& patch : patches.all) {
        light.push_back(std::log1p(patch.count * density));
        points += patch.count;
        peak_fraction = std::max(peak_fraction, double(std::ranges::max(patch.cells)));
    }
    if (points == 0) return;
    in_frame = points / sample.iterations;
    peak_fraction /= points;
    const double gamma = std::clamp(flame.tone.gamma, 1.0, 6.0);
    brightness = gain_for(light, gamma);

    double weight = 0, colour = 0, colour_squared = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const Patch& patch = patches.all[i];
        const double tone = grey_levels[i] = float(std::pow(std::min(brightness * light[i], 1.0), 1 / gamma));
        coverage += std::clamp(4 * tone - 0.5, 0.0, 1.0) / double(size);
        if (patch.count < 6) continue;
        // One pair is added to both counts, since a sparse patch may have none.
        const double crowding = (patch.pairs + 2) / (patch.all_pairs() / (fine * fine) + 2);
        dimension += tone * (2 - std::log(crowding) / std::log(fine));
        colour += tone * patch.colour / patch.count;
        colour_squared += tone * std::pow(patch.colour / patch.count, 2);
        colour_mixing +=
            tone * patch.mixing / std::max(patch.count - fine * fine + double(std::ranges::count(patch.cells, 0)), 1.0);
        weight += tone;
    }
    if (weight == 0) return;
    dimension /= weight;
    colour_mixing = std::sqrt(colour_mixing / weight);
    colour_spread = std::sqrt(std::max(colour_squared / weight - std::pow(colour / weight, 2), 0.0));

    // Counts vary by chance too, by as much as their square root.
    double excess = 0, total = 0;
    for (std::size_t i = 0; i + patches.columns < size; ++i) {
        for (const std::size_t next : {i + 1, i + patches.columns}) {
            const double a = patches.all[i].count, b = patches.all[next].count,
                         tone = grey_levels[i] + grey_levels[next];
            if (a + b < 8) continue;
            excess += tone * ((a - b) * (a - b) - (a + b)) / ((a + b) * (a + b));
            total += tone;
        }
    }
    contrast = total > 0 ? std::sqrt(std::max(excess / total, 0.0)) : 0;
}

double score_of(const FlameMetrics& metrics) {
    if (metrics.in_frame == 0) return 0;
    return plateau(metrics.coverage, 0.45, 0.9, 0.18) * plateau(metrics.dimension, 1.48, 1.66, 0.14) *
           plateau(metrics.contrast, 0.42, 0.6, 0.14) * plateau(metrics.colour_spread, 0.2, 1, 0.15) *
           plateau(metrics.colour_mixing / (metrics.colour_spread + 0.01), 0, 0.2, 0.6) *
           plateau(metrics.peak_fraction, 0, 0.02, 0.06);
}

bool is_presentable(const FlameMetrics& metrics) {
    return metrics.in_frame > 0.05 && metrics.coverage > 0.12 && metrics.dimension > 1.15 && metrics.dimension < 1.92 &&
           metrics.peak_fraction < 0.3 && metrics.contrast > 0.17;
}

double difference(const FlameMetrics& a, const FlameMetrics& b) {
    double apart = 0, sum = 0;
    for (std::size_t i = 0; i < std::min(a.grey_levels.size(), b.grey_levels.size()); ++i) {
        apart += std::abs(a.grey_levels[i] - b.grey_levels[i]);
        sum += (a.grey_levels[i] + b.grey_levels[i]) / 2;
    }
    return sum > 0 ? apart / sum : 0;
}

} // namespace kiln::breeding
