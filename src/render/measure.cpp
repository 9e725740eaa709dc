#include "render/measure.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {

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

double Measurement::lost_fraction() const {
    return statistics.deposits == 0 ? 0 : double(statistics.lost) / double(statistics.deposits);
}

Measurement measure(ProgressiveRender& render, const RenderJob& job, Mode mode, int runs,
                    const ProgressCallback& progress) {
    Accumulation accumulation = job.accumulation();
    accumulation.mode = mode;
    const auto run = [&](int index) {
        with_flame_location(job.flame, [&] { render.start(job, job.grid(), 0, {}, accumulation); });
        render.run([&](double fraction) {
            if (progress) progress((index + fraction) / (runs + 1));
        });
        return render.flush();
    };
    const double compile_seconds = run(0).compile_seconds;
    std::vector<double> seconds;
    for (int index = 1; index <= runs; ++index) seconds.push_back(run(index).iterate_seconds);
    Statistics last = render.statistics();
    last.compile_seconds = compile_seconds;
    return {last, seconds.empty() ? Spread() : spread_of(std::move(seconds))};
}

Image loss_map(const Histogram& exact, const Histogram& lossy) {
    const Grid& grid = exact.format.grid;
    if (grid != lossy.format.grid) throw make_error("histograms of different sizes cannot be compared");
    Image map = blank_image(grid.width, grid.height, Depth::eight);
    for (u32 pixel = 0; pixel < map.rgba.size() / 4; ++pixel) {
        const u32 colour = 0xff000000U | loss_colour(deposits_in_pixel(exact.format, exact.totals.data(), pixel),
                                                     deposits_in_pixel(lossy.format, lossy.totals.data(), pixel));
        for (int channel = 0; channel < 4; ++channel)
            map.rgba[std::size_t(4) * pixel + channel] = u8(colour >> 8 * channel);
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

Noise measure_noise(Renderer& renderer, const RenderJob& job) {
    constexpr int seeds = 4, convergence = 16;
    Flame flame = job.flame;
    flame.filter.estimator_radius = flame.filter.estimator_minimum = 0;
    RenderOptions options = job.options;
    const auto render = [&](Pairing pairing, double quality) {
        ++options.seed;
        options.quality = quality;
        RenderJob seeded = make_job(flame, options, {.blank = false});
        seeded.pairing = pairing;
        if (pairing == Pairing::never) seeded.options.mode = Mode::automatic;
        seeded.replan();
        return renderer.render(seeded).value().image();
    };
    const Image converged = render(Pairing::never, convergence * flame.sampling.quality);
    const auto error_of = [&](Pairing pairing) {
        double squares = 0;
        for (int seed = 0; seed < seeds; ++seed)
            squares += std::pow(picture_error(render(pairing, flame.sampling.quality), converged).rms, 2);
        return std::sqrt(squares / seeds);
    };
    return {error_of(job.pairing), error_of(Pairing::never)};
}

} // namespace kiln
