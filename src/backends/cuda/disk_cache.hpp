#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kiln::cuda {

/// Compiled kernels on disk. An entry holds its whole key and a checksum and is published by renaming, so a damaged
/// or half-written one is a miss, and any number of processes can share the folder.
class DiskCache {
public:
    /// $XDG_CACHE_HOME/kiln/kernels, or the same under ~/.cache. Empty, which turns the cache off, without either.
    static std::filesystem::path default_folder();

    explicit DiskCache(std::filesystem::path folder, std::uintmax_t max_bytes = 256 << 20)
        : folder_(std::move(folder)), max_bytes_(max_bytes) {}

    std::optional<std::string> find(const std::string& key) const;

    /// Does nothing if the folder cannot be written. Removes the least recently used entries to stay within its size.
    void store(const std::string& key, const std::string& value) const;

private:
    std::filesystem::path path_of(const std::string& key) const;
    void evict() const;

    std::filesystem::path folder_;
    std::uintmax_t max_bytes_;
};

} // namespace kiln::cuda
