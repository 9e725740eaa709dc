#pragma once
// From a flame as it was read, and what the user asks, to a flame that is ready to render.

#include "render/studio.hpp"

namespace kiln {

struct Size {
    int width = 0, height = 0;
};

/// What is unset comes from the flame.
struct FlameOptions {
    std::optional<Size> size;
    std::optional<double> quality;
    std::optional<int> supersample;
    std::optional<Look> look;
    std::optional<Randomness> randomness;
    SampleOptions sampling;
    bool ignore_unknown = false;
    bool settles_precision = true; ///< False leaves an automatic precision as it is, for each frame to settle.
};

/// A flame as it will be rendered.
struct Job {
    Flame flame;
    RenderSettings settings;
    std::vector<std::string> warnings;
};

/// Names what Kiln leaves out of a flame that has something in `unsupported`, with the file and line.
std::string unsupported_warning(const Flame& flame);

/// Throws InputError if the flame cannot be rendered, or not faithfully and the options do not allow that.
Job make_job(Flame flame, const FlameOptions& options);

/// Adds the advice on a preview's size or quality, unless the options have replaced them.
void add_advice(Job& job, const FlameOptions& options);

} // namespace kiln
