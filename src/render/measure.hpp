#pragma once
// How fast a mode is, what it loses, and what that does to the picture.

#include "render/studio.hpp"

#include <span>

namespace kiln {

struct Spread {
    double median = 0, lowest = 0, highest = 0;

    /// The distance from the lowest to the highest, as a share of the median.
    double relative() const { return median > 0 ? (highest - lowest) / median : 0; }
};

/// Of one value or more.
Spread spread_of(std::vector<double> values);
double geometric_mean(std::span<const double> values);

struct Measurement {
    Statistics statistics; ///< Of the last run, but with the time that the warm-up spent compiling.
    Spread seconds;        ///< Of Statistics::iterate_seconds.

    /// Iterations a second.
    Spread rate() const;
    double lost_share() const;
};

/// Runs a plan once to warm up and then `runs` times. The studio is left with the last run's histogram.
Measurement measure(Studio& studio, const std::shared_ptr<const SamplePlan>& plan, const Accumulation& accumulation,
                    int runs, const ProgressCallback& progress = {});

/// For each pixel, row by row, the share of the exact histogram's deposits that the other one lacks.
std::vector<float> lost_shares(const Histogram& exact, const Histogram& lossy);

/// Those shares as a picture: black for none, then from dark red for the least loss through yellow to white for all.
Image loss_map(const Histogram& exact, const Histogram& lossy);

/// Over red, green and blue, in levels of 255.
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

/// Renders the flame with several seeds in both studios, and once in the reference at a much higher quality.
/// Density estimation is left out, since its blur changes with the quality.
Noise measure_noise(Studio& studio, Studio& reference, Flame flame, RenderSettings settings);

} // namespace kiln
