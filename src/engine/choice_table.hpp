#pragma once

#include "engine/choice.hpp"
#include "flame/flame.hpp"

#include <span>
#include <vector>

namespace kiln {

/// What choose_xform() reads.
struct ChoiceTable {
    u32 column_bits = 1;
    bool has_xaos = false;
    std::vector<u32> entries;
};

ChoiceTable make_choice_table(std::span<const Xform> xforms);

} // namespace kiln
