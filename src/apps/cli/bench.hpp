#pragma once
// What `kiln bench` finds.

#include "apps/cli/bench_commands.hpp"
#include "render/interface/options.hpp"
#include "render/measure.hpp"

namespace kiln::cli {

/// The timings of one flame at one size in one mode.
struct BenchResult {
    std::string flame;
    bool has_xaos = false;
    Size size;
    Mode mode = Mode::automatic;
    Measurement measurement;
    double no_write_rate = 0; ///< Iterations a second when nothing is written.
    double filter_seconds = 0, encode_seconds = 0;
};

/// Geometric means over the flames, in iterations a second.
struct BenchMean {
    Size size;
    Mode mode = Mode::automatic;
    double rate = 0, no_write_rate = 0;
    std::optional<double> rate_without_xaos; ///< The mean over the flames that have no xaos, if there are any.
};

struct NoiseResult {
    std::string flame;
    Noise noise;
};

struct CommandResult {
    std::string flame;
    Size size;
    CommandSeconds seconds;
};

struct Benchmark {
    double iterations_per_pixel = 0;
    std::vector<BenchResult> results;
    std::vector<BenchMean> means;
    std::vector<NoiseResult> noise;
    std::vector<CommandResult> commands;
    std::optional<double> speed_over_flam3; ///< The geometric mean of the ratios of the commands that flam3 ran.
};

} // namespace kiln::cli
