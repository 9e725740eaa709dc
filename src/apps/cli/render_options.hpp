#pragma once
// The arguments of `kiln render`.

#include "apps/cli/options.hpp"
#include "render/checkpoint/manifest.hpp"

namespace kiln::cli {

struct RenderArguments : PictureArguments {
    std::vector<std::string> inputs; ///< The files and folders that were given. A lone file is also in `file`.
    bool takes_many = false;         ///< Whether the inputs' pictures go into a folder, each named by its file.
    /// Each of these that is set replaces the flame's.
    std::optional<double> brightness, gamma, gamma_threshold, vibrancy, highlight_power;
    std::optional<std::array<double, 3>> background;
    bool opaque = false;
    /// The manifest of the checkpoint to resume or to draw, once check_arguments() has read it.
    std::optional<Manifest> saved;
};

void add_render_options(CLI::App& command, RenderArguments& arguments);

/// Throws UsageError for options that do not go together, and reads the checkpoint to resume or to draw. `file` is
/// left empty if the flame is that checkpoint's.
void check_arguments(RenderArguments& arguments, const CLI::App& command);

FlameFile open_flames(const RenderArguments& arguments);

/// The job for one of the file's flames. What was not typed comes from the checkpoint, or from a picture's recipe.
RenderJob job_for(const FlameFile& file, std::size_t index, const RenderArguments& arguments, const CLI::App& command);

} // namespace kiln::cli
