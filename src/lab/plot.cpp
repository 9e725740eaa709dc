#include "lab/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace kiln::lab {
namespace {

/// Maps values from `low` to `high` onto positions from `from` to `to`.
struct Axis {
    bool is_log = false;
    double low = 0, high = 1;
    std::vector<double> ticks;
    double from = 0, to = 1;

    bool can_show(double value) const { return std::isfinite(value) && (!is_log || value > 0); }

    double place(double value) const {
        value = std::clamp(value, low, high);
        return std::lerp(from, to,
                         is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low));
    }
};

/// Chooses round limits and ticks that cover the values. The axis has no ticks if none of the values can be shown.
Axis fit_axis(std::vector<double> values, bool is_log) {
    Axis axis{is_log};
    std::erase_if(values, [&](double value) { return !axis.can_show(value); });
    if (values.empty()) return axis;
    const auto [min, max] = std::ranges::minmax(values);
    if (is_log) {
        const int first = int(std::floor(std::log10(min))), last = std::max(int(std::ceil(std::log10(max))), first + 1);
        for (int power = first; power <= last; ++power)
            for (const double digit : {1, 2, 5})
                if (digit == 1 || (last - first <= 3 && power < last))
                    axis.ticks.push_back(digit * std::pow(10.0, power));
    } else {
        const double range = std::max(max, 0.0) - std::min(min, 0.0), rough = (range > 0 ? range : 1) / 6;
        const double power = std::pow(10.0, std::floor(std::log10(rough)));
        const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
        const int first = std::min(int(std::floor(min / step)), 0), last = std::max(int(std::ceil(max / step)), 1);
        for (int i = first; i <= last; ++i) axis.ticks.push_back(i * step);
    }
    axis.low = axis.ticks.front();
    axis.high = axis.ticks.back();
    return axis;
}

std::string tick_text(double value) {
    return std::abs(value) >= 1000 ? number_text(value) : fmt::format("{:.3g}", value);
}

class Plotter {
public:
    Plotter(const Table& table, double width, double letter_width)
        : table_(table), em_(letter_width), leading_(2.6 * letter_width) {
        plot_.width = width;
        int colour = -1;
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            if (table.columns[column].unit != table.columns[0].unit) continue;
            // A prediction takes the colour of the measurement before it.
            if (!table.columns[column].is_prediction || colour < 0) ++colour;
            series_.push_back({column, colour});
        }
    }

    Plot draw() {
        std::vector<double> values;
        for (const Row& row : table_.rows)
            for (const Series& series : series_) values.push_back(row.figures.at(series.column).value);
        values_ = fit_axis(values, table_.chart == Chart::log_log_lines);
        if (values_.ticks.empty()) return {};
        const double top = draw_legend();
        table_.chart == Chart::bars ? draw_bars(top) : draw_lines(top);
        return plot_;
    }

private:
    struct Series {
        std::size_t column;
        int colour;
    };

    double width_of(const std::string& text) const { return em_ * double(text.size()); }

    /// Draws the legend, and returns the y below it.
    double draw_legend() {
        Plot::Point at{em_, leading_ / 2};
        for (const Series& series : series_) {
            const Column& column = table_.columns[series.column];
            const double length = 7 * em_ + width_of(column.name);
            if (at.x > em_ && at.x + length > plot_.width) at = {em_, at.y + leading_};
            if (table_.chart == Chart::bars)
                plot_.boxes.push_back({{at.x + em_, at.y - em_ / 2}, {at.x + 3 * em_, at.y + em_ / 2}, series.colour});
            else
                plot_.lines.push_back({{at, {at.x + 3 * em_, at.y}}, series.colour, column.is_prediction});
            plot_.labels.push_back({{at.x + 4 * em_, at.y}, 0, column.name});
            at.x += length;
        }
        return at.y + leading_;
    }

    /// Draws the x axis. Its ticks are the rows' own numbers, as many as there is room for.
    Axis draw_row_axis(double bottom) {
        const auto [min, max] = std::ranges::minmax(table_.rows, {}, &Row::x);
        Axis axis{table_.chart != Chart::lines, min.x, max.x > min.x ? max.x : 2 * min.x + 1, {}, 11 * em_,
                  plot_.width - 6 * em_};
        double free_from = 0;
        for (const Row& row : table_.rows) {
            const double x = axis.place(row.x), half = width_of(row.label) / 2;
            if (x - half < free_from) continue;
            plot_.lines.push_back({{{x, values_.to}, {x, bottom}}, Plot::grid});
            plot_.labels.push_back({{x, bottom + 0.7 * leading_}, 0.5, row.label});
            free_from = x + half + 2 * em_;
        }
        plot_.labels.push_back({{(axis.from + axis.to) / 2, bottom + 1.8 * leading_}, 0.5, table_.row_heading});
        return axis;
    }

    void draw_lines(double top) {
        plot_.labels.push_back({{em_, top + 0.2 * leading_}, 0, table_.columns[0].unit});
        values_.to = top + 1.3 * leading_;
        values_.from = values_.to + 14 * leading_;
        plot_.height = values_.from + 2.6 * leading_;
        const Axis rows = draw_row_axis(values_.from);
        for (const double tick : values_.ticks) {
            const double y = values_.place(tick);
            plot_.lines.push_back({{{rows.from, y}, {rows.to, y}}, Plot::grid});
            plot_.labels.push_back({{rows.from - em_, y}, 1, tick_text(tick)});
        }
        for (const Series& series : series_) {
            const bool is_prediction = table_.columns[series.column].is_prediction;
            Plot::Line line{{}, series.colour, is_prediction, !is_prediction};
            for (const Row& row : table_.rows) {
                const auto [value, spread] = row.figures[series.column];
                if (!values_.can_show(value)) continue;
                const double x = rows.place(row.x);
                line.points.push_back({x, values_.place(value)});
                const double above = values_.place(value + spread), below = values_.place(value - spread);
                if (below - above > em_ / 2) plot_.lines.push_back({{{x, above}, {x, below}}, series.colour});
            }
            plot_.lines.push_back(line);
        }
    }

    void draw_bars(double top) {
        for (const Row& row : table_.rows) values_.from = std::max(values_.from, width_of(row.label) + 2 * em_);
        values_.to = plot_.width - 8 * em_;
        const double thickness = 0.75 * leading_;
        double y = top + 0.3 * leading_;
        for (const Row& row : table_.rows) {
            plot_.labels.push_back({{values_.from - em_, y + thickness * double(series_.size()) / 2}, 1, row.label});
            for (const Series& series : series_) {
                if (const double value = row.figures[series.column].value; values_.can_show(value)) {
                    const double zero = values_.place(0), end = values_.place(value);
                    plot_.boxes.push_back(
                        {{std::min(zero, end), y + 1}, {std::max(zero, end), y + thickness - 1}, series.colour});
                    plot_.labels.push_back({{std::max(zero, end) + em_ / 2, y + thickness / 2}, 0, number_text(value)});
                }
                y += thickness;
            }
            y += 0.6 * leading_;
        }
        for (const double tick : values_.ticks) {
            const double x = values_.place(tick);
            plot_.lines.push_back({{{x, top}, {x, y}}, Plot::grid});
            plot_.labels.push_back({{x, y + 0.6 * leading_}, 0.5, tick_text(tick)});
        }
        plot_.labels.push_back({{(values_.from + values_.to) / 2, y + 1.7 * leading_}, 0.5, table_.columns[0].unit});
        plot_.height = y + 2.5 * leading_;
    }

    const Table& table_;
    double em_, leading_; ///< A letter's width and a line's height, which are the units of the layout.
    std::vector<Series> series_;
    Axis values_;
    Plot plot_;
};

} // namespace

unsigned series_colour(int colour) {
    constexpr std::array colours{0x0072b2U, 0xd55e00U, 0x009e73U, 0xcc79a7U, 0x888888U, 0xe69f00U, 0x56b4e9U};
    return colours[std::size_t(colour) % colours.size()];
}

Plot make_plot(const Table& table, double width, double letter_width) {
    return table.chart == Chart::none ? Plot{} : Plotter(table, width, letter_width).draw();
}

} // namespace kiln::lab
