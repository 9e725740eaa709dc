#include "backends/cuda/disk_cache.hpp"

#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/user_folders.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <vector>

namespace kiln::cuda {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t checksum_digits = 8;

/// The key comes first and as it is, so that the generated source can be read there.
std::string entry_of(const std::string& key, std::string_view value) {
    return fmt::format("{}{:0{}x}{}", key, libdeflate_crc32(0, value.data(), value.size()), checksum_digits, value);
}

} // namespace

fs::path DiskCache::default_folder() { return user_cache.path_of("kernels"); }

fs::path DiskCache::path_of(const std::string& key) const {
    return folder_ / fmt::format("{:016x}.kernel", std::hash<std::string>{}(key));
}

std::optional<std::string> DiskCache::find(const std::string& key) const {
    std::error_code failure;
    if (folder_.empty() || !fs::is_regular_file(path_of(key), failure)) return std::nullopt;
    std::string entry;
    try {
        entry = read_file(path_of(key), max_bytes_);
    } catch (const Error&) {
        // Another process may have evicted it.
        return std::nullopt;
    }
    if (entry.size() <= key.size() + checksum_digits) return std::nullopt;
    std::string value = entry.substr(key.size() + checksum_digits);
    if (entry != entry_of(key, value)) return std::nullopt;
    fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), failure);
    return value;
}

void DiskCache::store(const std::string& key, const std::string& value) const {
    if (folder_.empty()) return;
    try {
        fs::create_directories(folder_);
        write_file(path_of(key), entry_of(key, value));
        evict();
    } catch (const std::runtime_error&) {
        // A full disk, or another process evicting at the same moment, costs a later compile at most.
    }
}

void DiskCache::evict() const {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
        if (entry.path().extension() == ".kernel") entries.emplace_back(entry.last_write_time(), entry.path());
    std::ranges::sort(entries, std::greater{});
    std::uintmax_t kept = 0;
    for (const auto& [used, path] : entries)
        if ((kept += fs::file_size(path)) > max_bytes_) fs::remove(path);
}

} // namespace kiln::cuda
