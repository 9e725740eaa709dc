#include "flame/io/misspelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace kiln {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1), previous = row, before_previous = row;
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before_previous.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], before_previous[j - 2] + 1);
        }
    }
    return row.back();
}

bool is_misspelling(std::string_view word, std::string_view name) {
    if (word == name || word.size() > name.size() + 2 || name.size() > word.size() + 2) return false;
    const auto is_extra = [&](char letter) { return name.find(letter) == not_found; };
    const std::size_t extra_letters = std::ranges::count_if(word, is_extra);
    const std::size_t max_edits = name.size() >= (extra_letters == 0 ? 7 : 8) ? 2 : 1;
    // Each letter that the name lacks costs an edit, which rules out most words without the full calculation.
    return extra_letters <= max_edits && edit_distance(word, name) <= max_edits;
}

std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names) {
    std::string_view nearest;
    for (const std::string_view name : names)
        if (is_misspelling(word, name) && (nearest.empty() || edit_distance(word, name) < edit_distance(word, nearest)))
            nearest = name;
    return nearest;
}

std::string with_nearest_name(std::string_view word, const Location& where, std::string_view name) {
    return fmt::format("{} (line {}; nearest known name: {})", word, where.line, name);
}

} // namespace kiln
