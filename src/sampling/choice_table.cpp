#include "sampling/choice_table.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

constexpr u32 choice_units = 1U << choice_bits;

/// How many of the 2^14 draws pick each xform. Of a look's n draws, draw k takes the first xform whose cumulative share
/// exceeds k / n.
std::vector<u32> units_of(const std::vector<double>& weights, u32 columns, Look look) {
    const auto draws = u32(values_of(look).choice_units);
    std::vector<u32> units(columns);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (!(total > 0)) {
        // An xaos row that leaves no successor leads to xform 0, as in Fractorium.
        units[0] = choice_units;
        return units;
    }
    double cumulative = 0;
    u32 taken = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        cumulative += weights[i];
        units[i] = u32(std::ceil(cumulative / total * draws)) * (choice_units / draws) - taken;
        taken += units[i];
    }
    return units;
}

/// Every column holds the same number of draws: a light xform's own, topped up from a heavy one's.
void append_row(ChoiceTable& table, const std::vector<double>& weights, Look look) {
    const u32 columns = 1U << table.column_bits, height = choice_units / columns;
    std::vector<u32> units = units_of(weights, columns, look), light, heavy;
    const std::size_t start = table.entries.size();
    for (u32 column = 0; column < columns; ++column) {
        table.entries.push_back(column);
        if (units[column] != height) (units[column] < height ? light : heavy).push_back(column);
    }
    while (!light.empty()) {
        const u32 column = light.back(), donor = heavy.back();
        light.pop_back();
        table.entries[start + column] = (column * height + units[column]) << (32 - choice_bits) | donor;
        units[donor] -= height - units[column];
        if (units[donor] <= height) heavy.pop_back();
        if (units[donor] < height) light.push_back(donor);
    }
}

} // namespace

ChoiceTable make_choice_table(std::span<const Xform> xforms, Look look) {
    ChoiceTable table;
    table.column_bits = std::max(1U, u32(std::bit_width(xforms.size() - 1)));
    table.has_xaos = std::ranges::any_of(xforms, [](const Xform& xform) {
        return std::ranges::any_of(xform.xaos, [](double factor) { return factor != 1; });
    });
    // Without xaos, the warm-up all but forgets the first xform, unless no other step can take it.
    const bool starts_with_xform_0 = values_of(look).starts_with_xform_0;
    table.has_xaos = table.has_xaos || (starts_with_xform_0 && xforms.front().weight == 0);

    std::vector<double> weights;
    for (const Xform& xform : xforms) weights.push_back(xform.weight);
    if (!table.has_xaos && xforms.size() <= max_compared_xforms) {
        table.column_bits = 0;
        const std::vector<u32> units = units_of(weights, max_compared_xforms, look);
        std::partial_sum(units.begin(), units.end(), std::back_inserter(table.entries));
        return table;
    }
    append_row(table, table.has_xaos && starts_with_xform_0 ? std::vector{1.0} : weights, look);
    if (!table.has_xaos) return table;
    for (const Xform& previous : xforms) {
        std::vector<double> row = weights;
        for (std::size_t i = 0; i < std::min(row.size(), previous.xaos.size()); ++i) row[i] *= previous.xaos[i];
        append_row(table, row, look);
    }
    return table;
}

} // namespace kiln
