#include "variations/table_cache.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <list>
#include <mutex>

namespace kiln {
namespace {

class TableCache {
public:
    SharedTable find(const std::string& key) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(entries_, key, &Entry::key);
        if (found == entries_.end()) return nullptr;
        entries_.splice(entries_.begin(), entries_, found);
        return found->table;
    }

    void add(const std::string& key, SharedTable table) {
        // This is as much as one flame may have, so that none of its tables pushes out another.
        constexpr std::size_t max_entries = 1024, max_numbers = 8 * max_table_size;
        const std::scoped_lock lock(mutex_);
        numbers_ += table->size();
        entries_.push_front({key, std::move(table)});
        for (; entries_.size() > max_entries || numbers_ > max_numbers; entries_.pop_back())
            numbers_ -= entries_.back().table->size();
    }

private:
    struct Entry {
        std::string key;
        SharedTable table;
    };

    std::mutex mutex_;
    std::list<Entry> entries_; ///< The most recently used come first.
    std::size_t numbers_ = 0;
};

} // namespace

SharedTable cached_table(const std::string& key, const std::function<std::vector<float>()>& make) {
    static TableCache cache;
    if (SharedTable found = cache.find(key)) return found;
    // No lock is held here, because a sub-flame's table needs those of its own variations.
    auto made = std::make_shared<const std::vector<float>>(make());
    if (made->size() > max_table_size) throw make_error("its table has more than {} numbers", max_table_size);
    cache.add(key, made);
    return made;
}

} // namespace kiln
