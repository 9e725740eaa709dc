#include "util/platform/pages.hpp"

#include "util/error.hpp"
#include "util/platform/memory_limits.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>

namespace kiln {
namespace {

constexpr std::size_t smallest_page_bytes = 4096;

double gibibytes(std::size_t bytes) { return double(bytes) * 0x1p-30; }

} // namespace

void resize_in_huge_pages(std::vector<unsigned char>& bytes, std::size_t size) {
    if (size > bytes.capacity() && size >= 2 * huge_page_bytes) {
        bytes.reserve(size);
        const std::size_t unaligned = -reinterpret_cast<std::uintptr_t>(bytes.data()) % smallest_page_bytes;
        madvise(bytes.data() + unaligned, (size - unaligned) / smallest_page_bytes * smallest_page_bytes,
                MADV_HUGEPAGE);
    }
    bytes.resize(size);
}

void Pages::reserve(std::size_t bytes, std::string_view purpose) {
    fresh_ = bytes > size_;
    if (!fresh_) return;
    release();
    if (const std::size_t available = available_memory(); bytes > available)
        throw make_error("{} does not fit in memory: it needs {:.1f} GiB, and {:.1f} GiB is free", purpose,
                         gibibytes(bytes), gibibytes(available));
    void* mapping = mmap(nullptr, bytes + huge_page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        throw make_error("{} does not fit in memory: the system refused {:.1f} GiB", purpose, gibibytes(bytes));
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

} // namespace kiln
