#include "lab/plot.hpp"
#include "lab/report.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

namespace kiln::lab {
namespace {

using Node = pugi::xml_node;
using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

constexpr const char* style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2.5em; border-bottom: 1px solid #ccc }
h3 { font-size: 1em; margin: 2em 0 0.5em }
svg { max-width: 100%; height: auto }
table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 0.2em 0.7em; text-align: right; border-bottom: 1px solid #e4e4e4 }
td { white-space: nowrap }
th:first-child { text-align: left }
.finding { padding: 0.7em 1em; background: #eef5fa; border-left: 4px solid #0072b2 }
.note { color: #555; font-size: 14px }
)";

Node add(Node parent, const char* name, Attributes attributes = {}, const std::string& text = {}) {
    Node node = parent.append_child(name);
    for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
    if (!text.empty()) node.text() = text.c_str();
    return node;
}

std::string place(double value) { return fmt::format("{:.1f}", value); }
std::string css_colour(int colour) {
    return colour == Plot::grid ? "#e0e0e0" : fmt::format("#{:06x}", series_colour(colour));
}

void add_line(Node svg, const Plot::Line& line) {
    std::string points;
    for (const auto [x, y] : line.points) points += fmt::format("{:.1f},{:.1f} ", x, y);
    Node node = add(svg, "polyline", {{"points", points}, {"fill", "none"}, {"stroke", css_colour(line.colour)}});
    if (line.colour != Plot::grid) node.append_attribute("stroke-width") = 2;
    if (line.is_dashed) node.append_attribute("stroke-dasharray") = "5 4";
    if (line.has_markers)
        for (const auto [x, y] : line.points)
            add(svg, "circle", {{"cx", place(x)}, {"cy", place(y)}, {"r", "3"}, {"fill", css_colour(line.colour)}});
}

void add_chart(Node parent, const std::string& id, const Table& table) {
    const Plot plot = make_plot(table, 760, 7);
    if (plot.height == 0) return;
    const std::string width = place(plot.width), height = place(plot.height);
    const Node svg = add(parent, "svg",
                         {{"xmlns", "http://www.w3.org/2000/svg"},
                          {"id", id},
                          {"width", width},
                          {"height", height},
                          {"viewBox", fmt::format("0 0 {} {}", width, height)},
                          {"role", "img"},
                          {"font-family", "Helvetica, Arial, sans-serif"},
                          {"font-size", "13"},
                          {"fill", "#222"}});
    add(svg, "title", {}, table.title);
    add(svg, "rect", {{"width", width}, {"height", height}, {"fill", "#fff"}});
    for (const Plot::Line& line : plot.lines) add_line(svg, line);
    for (const auto& [from, to, colour] : plot.boxes)
        add(svg, "rect",
            {{"x", place(from.x)},
             {"y", place(from.y)},
             {"width", place(to.x - from.x)},
             {"height", place(to.y - from.y)},
             {"fill", css_colour(colour)}});
    for (const auto& [at, align, text] : plot.labels)
        add(svg, "text",
            {{"x", place(at.x)},
             {"y", place(at.y + 4.5)},
             {"text-anchor", align == 0   ? "start"
                             : align == 1 ? "end"
                                          : "middle"}},
            text);
}

void add_table(Node parent, const Table& table) {
    const Node element = add(parent, "table"), head = add(element, "tr");
    add(head, "th", {}, table.row_heading);
    for (const Column& column : table.columns) add(head, "th", {}, heading_text(column));
    for (const Row& row : table.rows) {
        const Node line = add(element, "tr");
        add(line, "th", {}, row.label);
        for (const Figure& figure : row.figures) add(line, "td", {}, figure_text(figure));
    }
}

void add_result(Node body, const Result& result) {
    add(body, "h2", {{"id", result.name}}, fmt::format("{}: {}", result.name, result.question));
    add(body, "p", {{"class", "finding"}}, conclusion_text(result));
    for (const std::string& note : result.notes) add(body, "p", {{"class", "note"}}, note);
    for (const Table& table : result.tables) {
        add(body, "h3", {}, table.title);
        add_chart(body, fmt::format("{}-{}", result.name, table.key), table);
        add_table(body, table);
    }
    std::string settings;
    for (const auto& [name, value] : result.settings)
        settings += fmt::format("{}{} = {}", settings.empty() ? "Settings: " : "; ", name, number_text(value));
    if (!settings.empty()) add(body, "p", {{"class", "note"}}, settings);
}

} // namespace

std::string to_html(const Hardware& hardware, std::span<const Result> results) {
    pugi::xml_document document;
    const Node body = add(document, "body");
    add(body, "h1", {}, "Kiln's atomics lab");
    add(body, "p", {}, hardware_text(hardware));
    add(body, "p", {{"class", "note"}},
        "Figures are means ± the standard deviation of repeated runs. Dashed lines are predictions.");
    const Node contents = add(body, "ul");
    for (const Result& result : results) {
        add(add(contents, "li"), "a", {{"href", "#" + result.name}}, result.question);
        add_result(body, result);
    }

    std::ostringstream page;
    page << R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>Kiln's atomics lab</title>
<style>)" << style
         << "</style>\n</head>\n";
    body.print(page, "", pugi::format_indent | pugi::format_no_empty_element_tags);
    page << "</html>\n";
    return page.str();
}

} // namespace kiln::lab
