#include "apps/viewer/document/file_watch.hpp"

#include <utility>

namespace kiln::viewer {

FileWatch::Stamp FileWatch::stamp() const {
    std::error_code no_time, no_size;
    const std::pair found{std::filesystem::last_write_time(path_, no_time), std::filesystem::file_size(path_, no_size)};
    return no_time || no_size ? Stamp() : found;
}

bool FileWatch::changed() {
    const Stamp now = stamp();
    if (std::exchange(seen_, now) != now || !now) return false;
    return std::exchange(reported_, now) != now;
}

} // namespace kiln::viewer
