#include "util/platform/memory_limits.hpp"

#include "util/platform/cores.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// Reads the number after the word `key` in one of the kernel's files. With no key, it reads the first number.
std::optional<std::size_t> number_in(const fs::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

std::size_t remaining(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

/// Where a version of control groups keeps its figures. `used_key` leaves out cached files, which the kernel can drop.
struct Hierarchy {
    const char *folder, *limit_file, *used_key;
};

std::size_t room_in(const fs::path& root, const Hierarchy& hierarchy, fs::path group) {
    std::size_t room = unlimited;
    // A container sees its own group at the top, so the folders below that may not exist.
    for (;; group = group.parent_path()) {
        const fs::path folder = root / hierarchy.folder / group;
        if (const auto limit = number_in(folder / hierarchy.limit_file))
            room = std::min(room, remaining(*limit, number_in(folder / "memory.stat", hierarchy.used_key).value_or(0)));
        if (!group.has_relative_path()) return room;
    }
}

/// The bytes left under `ulimit -v` and `ulimit -d`. Both count address space, whether or not it is touched.
std::size_t room_in_address_space() {
    std::size_t room = unlimited;
    for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}})
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            room = std::min(room, remaining(limit.rlim_cur, number_in("/proc/self/status", key).value_or(0) * 1024));
    return room;
}

} // namespace

std::size_t room_in_control_groups(const fs::path& root) {
    std::ifstream groups(root / "proc/self/cgroup");
    std::size_t room = unlimited;
    for (std::string number, controllers, group;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
        const fs::path relative = fs::path(group).relative_path();
        if (controllers.empty())
            room = std::min(room, room_in(root, {"sys/fs/cgroup", "memory.max", "anon"}, relative));
        else if ((',' + controllers + ',').find(",memory,") != std::string::npos)
            room =
                std::min(room, room_in(root, {"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"}, relative));
    }
    return room;
}

std::size_t available_memory() {
    const auto kibibytes = number_in("/proc/meminfo", "MemAvailable:");
    return std::min({kibibytes ? *kibibytes * 1024 : unlimited, room_in_control_groups(), room_in_address_space()});
}

std::size_t plannable_memory() {
    // A thread has a stack of 8 MiB, and malloc reserves 64 MiB for it if there is room. Each core gets a thread for
    // iterating and one for post-processing, and a few more write files.
    const std::size_t for_threads = (std::size_t(72) << 20) * (2 * usable_cores() + 2), room = room_in_address_space();
    return std::min(available_memory(), room - std::min(for_threads, room / 3 * 2));
}

} // namespace kiln
