#include "backends/cuda/rare_choice_table.hpp"

#include "sampling/choice_table.hpp"

#include <algorithm>
#include <numeric>

namespace kiln::cuda {

std::vector<u32> with_rare_choices(const std::vector<u32>& row) {
    constexpr u32 all_draws = 1U << choice_bits;
    // Together the rare xforms take no more than this, so that orbits soon part again.
    constexpr u32 max_rare_draws = all_draws / 8;
    const auto columns = u32(row.size()), height = all_draws / columns;
    std::vector<u32> draws(columns), order(columns);
    for (u32 column = 0; column < columns; ++column) {
        const u32 own = std::max(row[column] >> (32 - choice_bits), column * height) - column * height;
        draws[column] += own;
        draws[row[column] & alias_mask] += height - own;
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](u32 xform) { return draws[xform]; });

    std::vector<Xform> rare(columns);
    u32 bits = 0, taken = 0;
    for (const u32 xform : order) {
        if ((taken += draws[xform]) > max_rare_draws) break;
        rare[xform].weight = draws[xform];
        bits |= u32(draws[xform] != 0) << xform;
    }
    std::vector<u32> table = row;
    std::ranges::copy(make_choice_table(rare).entries, std::back_inserter(table));
    table.push_back(bits);
    return table;
}

} // namespace kiln::cuda
