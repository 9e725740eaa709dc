#pragma once

#include "apps/cli/bench_commands.hpp"
#include "apps/cli/options.hpp"
#include "render/measure.hpp"

namespace kiln::cli {

struct BenchOptions {
    std::vector<std::string> sources;
    std::string json;
    std::vector<Mode> modes{Mode::automatic};
    std::vector<Size> sizes{{1920, 1080}};
    RenderOptions render{.supersample = 1, .look = Look::flam3, .specialise = Specialise::always};
    DeviceArguments device;
    int runs = 5;
    bool noise = false, whole_command = false, force = false;
    double command_quality = 100;
};

/// One flame at one size in one mode.
struct BenchResult {
    std::string flame;
    bool has_xaos = false;
    Size size;
    Mode mode = Mode::automatic;
    Measurement measurement;
    double ceiling = 0; ///< Iterations a second when nothing is written.
    double filter_seconds = 0, encode_seconds = 0;
};

/// Geometric means over the flames, in iterations a second.
struct BenchMean {
    Size size;
    Mode mode = Mode::automatic;
    double rate = 0, ceiling = 0;
    std::optional<double> rate_without_xaos; ///< Over the flames that renderers without xaos can draw, if any.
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
    std::optional<double> speed_over_flam3; ///< The geometric mean over the commands that flam3 ran.
};

} // namespace kiln::cli
