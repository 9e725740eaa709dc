#include "util/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {

std::string format_table(std::span<const std::vector<std::string>> rows, std::size_t text_columns,
                         std::string_view indent) {
    const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    std::vector<std::ptrdiff_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], std::ranges::count_if(row[column], starts_character));
    }
    std::string text;
    for (const auto& row : rows) {
        text += indent;
        for (std::size_t column = 0; column < row.size(); ++column)
            text += column < text_columns ? fmt::format("{:<{}}  ", row[column], widths[column])
                                          : fmt::format("{:>{}}  ", row[column], widths[column]);
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

} // namespace kiln
