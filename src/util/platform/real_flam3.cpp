#include "util/platform/real_flam3.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace kiln {

std::optional<std::filesystem::path> find_real_flam3(std::string_view program) {
    namespace fs = std::filesystem;
    const char* path = std::getenv("PATH");
    std::istringstream folders(path ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        const fs::path file = fs::path(folder.empty() ? "." : folder) / program;
        // Kiln's stand-ins are links to kiln-flam3, or copies beside it.
        if (::access(file.c_str(), X_OK) == 0 && !fs::exists(fs::canonical(file).replace_filename("kiln-flam3")))
            return fs::absolute(file);
    }
    return std::nullopt;
}

} // namespace kiln
