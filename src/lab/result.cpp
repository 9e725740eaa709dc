#include "lab/result.hpp"

#include "util/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace kiln::lab {
namespace {

bool is_tiny(double value) { return value != 0 && std::abs(value) < 1e-4; }

int decimals_for(double value) {
    return value == 0 ? 0 : std::clamp(2 - int(std::floor(std::log10(std::abs(value) * 1.0005))), 0, 15);
}

std::string table_text(const Table& table) {
    std::vector<std::vector<std::string>> lines{{table.row_heading}, {""}};
    for (const Column& column : table.columns) {
        lines[0].push_back(column.name);
        lines[1].push_back(column.unit);
    }
    for (const Row& row : table.rows) {
        lines.push_back({row.label});
        for (const Figure& figure : row.figures) lines.back().push_back(figure_text(figure));
    }
    return table.title + '\n' + format_table(lines, 1, "  ");
}

} // namespace

void Table::add(double x, std::vector<Figure> figures, std::string label) {
    rows.push_back({label.empty() ? number_text(x) : std::move(label), std::move(figures), x});
}

std::string_view name_of(Status status) {
    return std::array<std::string_view, 4>{"done", "skipped", "failed", "cancelled"}[int(status)];
}

std::string number_text(double value) {
    if (!std::isfinite(value)) return "-";
    if (is_tiny(value)) return fmt::format("{:.2e}", value);
    std::string text = fmt::format("{:.{}f}", value, value == std::round(value) ? 0 : decimals_for(value));
    const int first_digit = text[0] == '-' ? 1 : 0;
    for (int at = int(std::min(text.find('.'), text.size())) - 3; at > first_digit; at -= 3) text.insert(at, ",");
    return text;
}

std::string bytes_text(double bytes) {
    if (bytes >= 0x1p20) return number_text(bytes / 0x1p20) + " MiB";
    return bytes >= 1024 ? number_text(bytes / 1024) + " KiB" : number_text(bytes) + " B";
}

std::string figure_text(const Figure& figure) {
    if (!figure.exists() || std::isnan(figure.spread)) return number_text(figure.value);
    if (is_tiny(figure.value)) return fmt::format("{} ± {:.1e}", number_text(figure.value), figure.spread);
    return fmt::format("{} ± {:.{}f}", number_text(figure.value), figure.spread, decimals_for(figure.value));
}

std::string heading_text(const Column& column) {
    return column.unit.empty() ? column.name : fmt::format("{} ({})", column.name, column.unit);
}

std::string hardware_text(const Hardware& hardware) {
    if (!hardware.is_gpu) return hardware.name;
    return fmt::format("{}: sm_{}, {} multiprocessors at {:.2f} GHz, {} of L2, driver {}, runtime {}", hardware.name,
                       hardware.architecture, hardware.processors, hardware.clock_hertz / 1e9,
                       bytes_text(double(hardware.l2_bytes)), hardware.driver, hardware.runtime);
}

std::string conclusion_text(const Result& result) {
    constexpr std::array leads{"Finding", "Skipped", "Failed", "Cancelled"};
    return fmt::format("{}: {}", leads[int(result.status)], result.finding);
}

std::string to_text(const Result& result) {
    std::string text = fmt::format("== {}: {}\n\n", result.name, result.question);
    for (const Table& table : result.tables) text += table_text(table) + '\n';
    for (const std::string& note : result.notes) text += fmt::format("Note: {}\n", note);
    return text + conclusion_text(result) + '\n';
}

} // namespace kiln::lab
