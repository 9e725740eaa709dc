#pragma once

#include "render/report.hpp"

namespace kiln::cli {

/// One picture that was written.
struct RenderRecord {
    std::size_t index = 0;
    std::string name;
    std::filesystem::path path; ///< Empty if there was only a checkpoint to write.
    RenderReport report;
};

} // namespace kiln::cli
