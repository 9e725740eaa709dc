#pragma once

#include <cstdlib>
#include <filesystem>

namespace kiln {

/// The user's home folder; empty if HOME is not set.
inline std::filesystem::path home_folder() {
    const char* home = std::getenv("HOME");
    return home ? home : "";
}

/// A folder of the XDG base directory specification: the variable that names it, and its default under HOME.
struct UserFolder {
    const char *variable, *under_home;

    /// The path of Kiln's file or folder `name` in it; empty if neither the variable nor HOME is set.
    std::filesystem::path path_of(const char* name) const {
        if (const char* set = std::getenv(variable); set && *set) return std::filesystem::path(set) / "kiln" / name;
        return home_folder().empty() ? "" : home_folder() / under_home / "kiln" / name;
    }
};

inline constexpr UserFolder user_cache{"XDG_CACHE_HOME", ".cache"}, user_config{"XDG_CONFIG_HOME", ".config"},
    user_state{"XDG_STATE_HOME", ".local/state"};

} // namespace kiln
