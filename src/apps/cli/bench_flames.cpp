#include "apps/cli/bench_flames.hpp"

#include "flame/io/read.hpp"
#include "render/examples.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <sstream>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// Adds the flame that `which` names, or all of the file's flames if it is empty.
void add_flames(BenchFlames& flames, const FlameFile& file, const std::string& label, std::string_view which) {
    const std::size_t first = which.empty() ? 0 : file.find(which), end = which.empty() ? file.size() : first + 1;
    for (std::size_t index = first; index < end; ++index)
        flames.entries.push_back({end - first > 1 ? fmt::format("{}:{}", label, index) : label, file.flame(index)});
}

void add_file(BenchFlames& flames, const fs::path& path, std::string_view which, std::string label = {}) {
    if (label.empty()) label = fmt::format("{}{}{}", path.stem().native(), which.empty() ? "" : ":", which);
    flames.files.push_back(path);
    add_flames(flames, FlameFile::open(path), label, which);
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(std::move(part));
    return parts;
}

void add_table(BenchFlames& flames, const fs::path& path) {
    constexpr std::size_t max_bytes = 1 << 24;
    flames.files.push_back(path);
    const std::size_t before = flames.entries.size();
    std::vector<std::string> columns;
    Location where{path.string()};
    for (const std::string& line : split(to_utf8(read_file(path, max_bytes)), '\n')) {
        ++where.line;
        if (trimmed(line).empty()) continue;
        std::vector<std::string> cells = split(line, '\t');
        for (std::string& cell : cells) cell = std::string(trimmed(cell, " \r\""));
        if (columns.empty()) {
            for (const std::string& cell : cells) columns.push_back(lower_case(cell));
            continue;
        }
        const auto cell = [&](std::string_view name) {
            const auto column = std::size_t(std::ranges::find(columns, name) - columns.begin());
            return column < std::min(columns.size(), cells.size()) ? cells[column] : std::string();
        };
        if (cell("file").empty())
            throw InputError(where, "nothing under \"file\"; the table needs a header line, and tabs between columns");
        add_file(flames, path.parent_path() / cell("file"), cell("index"), cell("name"));
    }
    if (flames.entries.size() == before) throw InputError({path.string()}, "the table lists no flame");
}

} // namespace

BenchFlames read_bench_flames(std::span<const std::string> sources) {
    BenchFlames flames;
    if (sources.empty())
        for (const auto& [name, content] : example_flames())
            add_flames(flames, FlameFile::parse(content, std::string(name)), fs::path(name).stem(), {});
    for (const std::string& source : sources) {
        const std::size_t colon = source.rfind(':');
        std::error_code failure;
        if (lower_case(source).ends_with(".tsv"))
            add_table(flames, source);
        else if (colon == std::string::npos || fs::exists(source, failure))
            add_file(flames, source, {});
        else
            add_file(flames, source.substr(0, colon), source.substr(colon + 1));
    }
    return flames;
}

} // namespace kiln::cli
