#pragma once
// What `kiln render` is asked for.

#include "apps/cli/options.hpp"
#include "render/press.hpp"

namespace kiln::cli {

/// What is unset comes from the flame.
struct ToneOptions {
    std::optional<double> brightness, gamma, gamma_threshold, vibrancy, highlight_power;
    std::optional<std::array<double, 3>> background;

    Flame applied_to(Flame flame) const;
};

struct RenderOptions {
    std::string file; ///< Once settled, empty if the flame is the checkpoint's.
    std::string output, stats, resume;
    std::optional<std::string> which; ///< An index, a name or "all".
    FlameOptions flame;
    ReadAs reading = ReadAs::written;
    ToneOptions tone;
    DeviceOptions device{.kernel = Specialise::when_it_pays};
    PressOptions press;
    Mode mode = Mode::automatic;
    std::optional<int> depth;
    Depth remembered_depth = Depth::eight; ///< That of the picture or checkpoint that is rendered again.
    bool transparent = false, opaque = false, force = false, no_metadata = false;
};

void add_render_options(CLI::App& command, RenderOptions& options);

/// Opens the checkpoint to resume or to draw, and takes from it what was not given. Throws UsageError for options that
/// do not go together.
void settle_options(RenderOptions& options, const CLI::App& command);

/// The flames to render. From a picture's recipe, it also takes the options that were not given.
FlameFile open_flames(RenderOptions& options, const CLI::App& command);

} // namespace kiln::cli
