#pragma once
// How fast a mode is, what it loses, and what that does to the picture.

#include "render/progressive.hpp"
#include "render/renderer.hpp"

#include <span>

namespace kiln {

struct Spread {
    double median = 0, lowest = 0, highest = 0;

    /// The distance from the lowest to the highest, as a fraction of the median.
    double relative() const { return median > 0 ? (highest - lowest) / median : 0; }
};

/// These two need at least one value.
Spread spread_of(std::vector<double> values);
double geometric_mean(std::span<const double> values);

struct Measurement {
    Statistics statistics; ///< The last run's figures, but with the time that the warm-up spent compiling.
    Spread seconds;        ///< The runs' Statistics::iterate_seconds.

    /// Iterations a second.
    Spread rate() const;
    double lost_fraction() const;
    /// Statistics::traffic_bytes for each iteration.
    double bytes_per_sample() const { return statistics.traffic_bytes / double(statistics.iterations); }
};

/// Runs a job's first pass in a mode, once to warm up and then `runs` times. The render keeps the last run's histogram.
Measurement measure(ProgressiveRender& render, const RenderJob& job, Mode mode, int runs,
                    const ProgressCallback& progress = {});

/// Colours each pixel by the fraction of the exact histogram's deposits that the other one lacks; black for none.
Image loss_map(const Histogram& exact, const Histogram& lossy);

/// The difference between two pictures over red, green and blue, in levels of 255.
struct PictureError {
    double rms = 0;
    int largest = 0;
};

PictureError picture_error(const Image& a, const Image& b);

/// Root-mean-square errors against a converged picture, at equal iterations.
struct Noise {
    double error = 0, reference_error = 0;

    /// Above 1 if the samples are worth less than the reference's.
    double ratio() const { return error == reference_error ? 1 : error / reference_error; }
};

/// Renders the job with several seeds, as it is and as a reference whose orbits are all independent, and the reference
/// once more at a much higher quality. Density estimation is left out, since its blur changes with the quality.
Noise measure_noise(Renderer& renderer, const RenderJob& job);

} // namespace kiln
