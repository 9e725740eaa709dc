#include "render/measure.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

u64 deposits_in_pixel(const Histogram& histogram, int x, int y) {
    const Grid& grid = histogram.format.grid;
    const int left = grid.gutter + x * grid.supersample, top = grid.gutter + y * grid.supersample;
    u64 sum = 0;
    for (int row = top; row < top + grid.supersample; ++row)
        for (int column = left; column < left + grid.supersample; ++column)
            sum += histogram.at(column, row, channel::count);
    return sum;
}

} // namespace

Spread spread_of(std::vector<double> values) {
    std::ranges::sort(values);
    return {(values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2, values.front(), values.back()};
}

double geometric_mean(std::span<const double> values) {
    double sum = 0;
    for (const double value : values) sum += std::log(value);
    return std::exp(sum / double(values.size()));
}

Spread Measurement::rate() const {
    const auto iterations = double(statistics.iterations);
    return {iterations / seconds.median, iterations / seconds.highest, iterations / seconds.lowest};
}

double Measurement::lost_share() const {
    return statistics.deposits == 0 ? 0 : double(statistics.lost) / double(statistics.deposits);
}

Measurement measure(Studio& studio, const std::shared_ptr<const SamplePlan>& plan, const Accumulation& accumulation,
                    int runs, const ProgressCallback& progress) {
    const auto run = [&](int index) {
        const auto report = [&](double share) {
            if (progress) progress((index + share) / (runs + 1));
        };
        return studio.accumulate(plan, accumulation, report).value();
    };
    const double compile_seconds = run(0).compile_seconds;
    Statistics last;
    std::vector<double> seconds;
    for (int index = 1; index <= runs; ++index) {
        last = run(index);
        seconds.push_back(last.iterate_seconds);
    }
    last.compile_seconds = compile_seconds;
    return {last, spread_of(std::move(seconds))};
}

std::vector<float> lost_shares(const Histogram& exact, const Histogram& lossy) {
    const Grid& grid = exact.format.grid;
    if (grid != lossy.format.grid) throw make_error("histograms of different sizes cannot be compared");
    std::vector<float> shares;
    shares.reserve(std::size_t(grid.width) * grid.height);
    for (int y = 0; y < grid.height; ++y) {
        for (int x = 0; x < grid.width; ++x) {
            const u64 made = deposits_in_pixel(exact, x, y), held = deposits_in_pixel(lossy, x, y);
            shares.push_back(held < made ? float(double(made - held) / double(made)) : 0);
        }
    }
    return shares;
}

Image loss_map(const Histogram& exact, const Histogram& lossy) {
    Image map{exact.format.grid.width, exact.format.grid.height, {}};
    for (const float share : lost_shares(exact, lossy)) {
        // Even one lost deposit in millions shows.
        constexpr float faintest = 0.25;
        const float heat = share > 0 ? std::lerp(faintest, 3.0F, std::sqrt(share)) : 0;
        for (const float start : {0.0F, 1.0F, 2.0F}) map.rgba.push_back(u8(255 * std::clamp(heat - start, 0.0F, 1.0F)));
        map.rgba.push_back(255);
    }
    return map;
}

PictureError picture_error(const Image& a, const Image& b) {
    if (a.width != b.width || a.height != b.height) throw make_error("pictures of different sizes cannot be compared");
    u64 squares = 0;
    int largest = 0;
    for (std::size_t at = 0; at < a.rgba.size(); ++at) {
        const int difference = at % 4 == 3 ? 0 : std::abs(a.rgba[at] - b.rgba[at]);
        squares += difference * difference;
        largest = std::max(largest, difference);
    }
    return {std::sqrt(double(squares) / (3.0 * a.width * a.height)), largest};
}

Noise measure_noise(Studio& studio, Studio& reference, Flame flame, RenderSettings settings) {
    constexpr int seeds = 8, convergence = 16;
    flame.filter.estimator_radius = flame.filter.estimator_minimum = 0;
    const auto render = [&](Studio& in, const Flame& which) {
        ++settings.sampling.seed;
        return in.render(which, settings).value().image;
    };
    std::vector<Image> pictures;
    pictures.reserve(std::size_t(2) * seeds);
    for (int seed = 0; seed < seeds; ++seed) pictures.push_back(render(studio, flame));
    settings.accumulation = {};
    for (int seed = 0; seed < seeds; ++seed) pictures.push_back(render(reference, flame));
    flame.sampling.quality *= convergence;
    const Image converged = render(reference, flame);

    const auto error_of = [&](std::span<const Image> some) {
        double squares = 0;
        for (const Image& picture : some) squares += std::pow(picture_error(picture, converged).rms, 2);
        return std::sqrt(squares / seeds);
    };
    return {error_of(std::span(pictures).first(seeds)), error_of(std::span(pictures).last(seeds))};
}

} // namespace kiln
