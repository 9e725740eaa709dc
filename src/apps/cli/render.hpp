#pragma once

#include "apps/cli/render_options.hpp"

namespace kiln::cli {

/// One picture that was written.
struct RenderRecord {
    std::size_t index = 0;
    std::string name;
    std::filesystem::path path; ///< Empty if there was only a checkpoint to write.
    PressReport report;
    double encode_seconds = 0;
};

} // namespace kiln::cli
