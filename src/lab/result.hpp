#pragma once
// What an experiment found. The terminal, the JSON, the report and the viewer all draw from this.

#include <cmath>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::lab {

/// A mean and the standard deviation of the runs behind it. Either is NaN where there is none.
struct Figure {
    double value = NAN, spread = NAN;

    bool exists() const { return !std::isnan(value); }
};

struct Column {
    std::string name, unit;
    bool is_prediction = false;
};

struct Row {
    std::string label;
    std::vector<Figure> figures; ///< One for each column.
    double x = NAN;              ///< The row's place on a chart's x axis; NaN if its label is not a number.
};

enum class Chart { none, bars, lines, log_x_lines, log_log_lines };

struct Table {
    std::string key, title;
    std::string row_heading;
    Chart chart = Chart::none; ///< The chart shows the columns that have the first column's unit.
    std::vector<Column> columns;
    std::vector<Row> rows;

    /// Adds a row for a number; `label` defaults to that number.
    void add(double x, std::vector<Figure> figures, std::string label = {});
    double at(std::size_t row, std::size_t column) const { return rows.at(row).figures.at(column).value; }
    double last(std::size_t column) const { return at(rows.size() - 1, column); }
};

enum class Status { done, skipped, failed, cancelled };

struct Result {
    std::string name, question;
    Status status = Status::done;
    std::string finding; ///< The answer in one sentence or, if the experiment is not done, the reason.
    std::vector<std::string> notes;
    std::vector<std::pair<std::string, double>> settings;
    std::deque<Table> tables; ///< Tables that were made before a failure are kept.
    double seconds = 0;
};

/// What the experiments ran on. On a CPU, the members that describe only a GPU are 0.
struct Hardware {
    bool is_gpu = false;
    std::string name, driver, runtime;
    int architecture = 0; ///< 90 for sm_90.
    unsigned processors = 0, threads_per_processor = 0;
    std::size_t shared_bytes = 0, l2_bytes = 0, memory_bytes = 0;
    double clock_hertz = 0; ///< The multiprocessors' clock rate, as measured.

    unsigned threads() const { return processors * threads_per_processor; }
    bool has_vector_atomics() const { return architecture >= 90; }
};

std::string_view name_of(Status status);

/// Formats a number with three significant digits, or all of its whole digits, and with commas between thousands.
std::string number_text(double value);
std::string bytes_text(double bytes);
/// Formats a figure as "12.3 ± 0.4", or as "-" if it does not exist.
std::string figure_text(const Figure& figure);
/// Formats a column's name and unit as "name (unit)".
std::string heading_text(const Column& column);
std::string hardware_text(const Hardware& hardware);
/// Returns the finding, or the reason that there is none, after a word for the status.
std::string conclusion_text(const Result& result);

/// Formats the whole result for a terminal.
std::string to_text(const Result& result);

} // namespace kiln::lab
