#include "cpu/pages.hpp"

#include "base/error.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace kiln::cpu {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
constexpr std::size_t smallest_page_bytes = 4096;

/// The number after the word `key` in one of the kernel's files, or its first word if there is no key.
std::optional<std::size_t> number_in(const std::filesystem::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

std::size_t room_in_control_groups() {
    std::ifstream groups("/proc/self/cgroup");
    std::size_t room = unlimited;
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::/")) continue;
        for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
            const std::filesystem::path folder = "/sys/fs/cgroup" / group;
            if (const auto limit = number_in(folder / "memory.max"))
                room = std::min(room, *limit - std::min(*limit, number_in(folder / "memory.stat", "anon").value_or(0)));
            if (!group.has_relative_path()) break;
        }
    }
    return room;
}

double gibibytes(std::size_t bytes) { return double(bytes) * 0x1p-30; }

} // namespace

std::size_t available_memory() {
    const auto kibibytes = number_in("/proc/meminfo", "MemAvailable:");
    return std::min(kibibytes ? *kibibytes * 1024 : unlimited, room_in_control_groups());
}

void Pages::reserve(std::size_t bytes, std::string_view purpose) {
    fresh_ = bytes > size_;
    if (!fresh_) return;
    release();
    if (const std::size_t available = available_memory(); bytes > available)
        throw Error("{} does not fit in memory: it needs {:.1f} GiB, and {:.1f} GiB is free", purpose, gibibytes(bytes),
                    gibibytes(available));
    void* mapping = mmap(nullptr, bytes + huge_page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        throw Error("{} does not fit in memory: the system refused {:.1f} GiB", purpose, gibibytes(bytes));
    mapping_ = mapping;
    size_ = bytes;
    data_ = static_cast<std::byte*>(mapping) + -reinterpret_cast<std::uintptr_t>(mapping) % huge_page_bytes;
    madvise(data_, bytes, MADV_HUGEPAGE);
}

void Pages::clear(std::size_t first, std::size_t end) const {
    if (fresh_)
        for (std::size_t at = first; at < end; at += smallest_page_bytes) data_[at] = std::byte{};
    else
        std::memset(data_ + first, 0, end - first);
}

void Pages::release() noexcept {
    if (mapping_ != nullptr) munmap(mapping_, size_ + huge_page_bytes);
    mapping_ = data_ = nullptr;
    size_ = 0;
}

} // namespace kiln::cpu
