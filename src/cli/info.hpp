#pragma once

#include <string>
#include <vector>

namespace kiln::cli {

struct InfoOptions {
    std::vector<std::string> files;
    bool variations = false;
};

/// Returns the exit status: 0 if every file could be read, whatever its flames are like.
int info(const InfoOptions& options);

} // namespace kiln::cli
