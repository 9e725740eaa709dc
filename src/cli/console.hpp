#pragma once
// What the program tells its user. Results go to stdout, and all else to stderr.

#include "base/stopwatch.hpp"

#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::cli {

void say(std::string_view message);
void warn(std::span<const std::string> messages);
void report(const std::exception& error);

/// "1 flame", "2 flames".
std::string counted(std::size_t count, std::string_view noun);

/// Shows the share done and the time left, once the work has lasted long enough to need it.
class Progress {
public:
    explicit Progress(std::string label) : label_(std::move(label)) {}
    ~Progress() { clear(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void operator()(double share);

    /// Frees the terminal's line for a message.
    void clear();

private:
    std::string label_;
    Stopwatch stopwatch_;
    double first_seconds_ = -1, first_share_ = 0, next_seconds_ = 1;
    bool holds_line_ = false;
};

using Row = std::vector<std::string>;

/// The first `text_columns` are aligned left and the others right.
void print_table(std::span<const Row> rows, std::size_t text_columns);

} // namespace kiln::cli
