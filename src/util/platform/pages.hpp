#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace kiln {

inline constexpr std::size_t huge_page_bytes = std::size_t(2) << 20;

/// Resizes the bytes as std::vector does, but spares a large array thousands of page faults.
void resize_in_huge_pages(std::vector<unsigned char>& bytes, std::size_t size);

/// Memory mapped from the system, in huge pages if it has them. A page is allocated when it is first touched.
class Pages {
public:
    Pages() = default;
    ~Pages() { release(); }
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    /// Makes room for `bytes`, keeping the present pages if they suffice. Linux grants more memory than it has and
    /// later kills the process, so this checks available_memory() first, and throws an Error that names `purpose`.
    void reserve(std::size_t bytes, std::string_view purpose);

    /// Zeroes a range that has not been written since reserve(), and takes its page faults.
    void clear(std::size_t first, std::size_t end) const;

    std::byte* data() const { return data_; }

private:
    void release() noexcept;

    void* mapping_ = nullptr;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    bool fresh_ = false; ///< Whether reserve() mapped new pages, which are zero already.
};

} // namespace kiln
