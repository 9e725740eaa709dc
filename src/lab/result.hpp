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
    double x = NAN;              ///< Where rows stand for numbers.
};

enum class Chart { none, bars, lines, log_x_lines, log_log_lines };

struct Table {
    std::string key, title;
    std::string row_heading;
    Chart chart = Chart::none; ///< It shows the columns that have the first one's unit.
    std::vector<Column> columns;
    std::vector<Row> rows;

    /// Adds a row for a number; `label` defaults to that number.
    void add(double x, std::vector<Figure> figures, std::string label = {});
    double at(std::size_t row, std::size_t column) const { return rows.at(row).figures.at(column).value; }
    double last(std::size_t column) const { return at(rows.size() - 1, column); }
};

enum class Status { done, skipped, failed, cancelled };

struct Setting {
    std::string name;
    double value;
};

struct Result {
    std::string name, question;
    Status status = Status::done;
    std::string finding; ///< One sentence; unless done, the reason why not.
    std::vector<std::string> notes;
    std::vector<Setting> settings;
    std::deque<Table> tables; ///< Those made before a failure are kept.
    double seconds = 0;
};

/// What the experiments ran on. The GPU's figures are 0 on a CPU.
struct Hardware {
    bool is_gpu = false;
    std::string name, driver, runtime;
    int architecture = 0; ///< 90 for sm_90.
    unsigned processors = 0, threads_per_processor = 0;
    std::size_t shared_bytes = 0, l2_bytes = 0, memory_bytes = 0;
    double clock_hertz = 0; ///< The multiprocessors', as measured.

    unsigned threads() const { return processors * threads_per_processor; }
    bool has_vector_atomics() const { return architecture >= 90; }
};

std::string_view name_of(Status status);

/// Three significant digits, or all the whole ones, in groups of three.
std::string number_text(double value);
std::string bytes_text(double bytes);
/// "12.3 ± 0.4", or "-" for a figure that does not exist.
std::string figure_text(const Figure& figure);
/// The name and the unit.
std::string heading_text(const Column& column);
std::string hardware_text(const Hardware& hardware);
/// The finding, or why there is none.
std::string conclusion_text(const Result& result);

/// The result as a terminal shows it.
std::string to_text(const Result& result);

} // namespace kiln::lab
