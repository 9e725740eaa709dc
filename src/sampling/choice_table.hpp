#pragma once

#include "flame/look.hpp"
#include "sampling/kernel/choice.hpp"

#include <memory>
#include <span>
#include <vector>

namespace kiln {

/// What choose_xform() reads.
struct ChoiceTable {
    u32 column_bits = 1;
    bool has_xaos = false;
    std::vector<u32> entries;
};

/// A ChoiceTable's entries, whose copies share one array: under xaos it can take megabytes.
class SharedChoices {
public:
    explicit SharedChoices(std::vector<u32> entries = {})
        : entries_(std::make_shared<const std::vector<u32>>(std::move(entries))) {}

    operator const std::vector<u32>&() const { return *entries_; } // NOLINT(google-explicit-constructor)
    const u32* data() const { return entries_->data(); }
    std::size_t size() const { return entries_->size(); }

    bool operator==(const SharedChoices& other) const {
        return entries_ == other.entries_ || *entries_ == *other.entries_;
    }

private:
    std::shared_ptr<const std::vector<u32>> entries_;
};

ChoiceTable make_choice_table(std::span<const Xform> xforms, Look look = Look::flam3);

} // namespace kiln
