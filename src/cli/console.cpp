#include "cli/console.hpp"

#include "base/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace kiln::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

void to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string duration(double seconds) {
    const long whole = std::lround(std::ceil(std::min(seconds, 1e9)));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

} // namespace

void say(std::string_view message) { to_stderr(fmt::format("kiln: {}\n", message)); }

void warn(std::span<const std::string> messages) {
    for (const std::string& message : messages) say("warning: " + message);
}

void report(const std::exception& error) {
    say(fmt::format("error: {}", dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what()));
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void Progress::clear() {
    if (std::exchange(holds_line_, false)) to_stderr(erase_line);
}

void Progress::operator()(double share) {
    constexpr double terminal_interval = 0.2, log_interval = 5;
    const double seconds = stopwatch_.seconds();
    // The speed is taken from the first report on, so that compiling does not count.
    if (first_seconds_ < 0) {
        first_seconds_ = seconds;
        first_share_ = share;
    }
    if (seconds < next_seconds_ || share <= first_share_ || share >= 1) return;

    const double left = (seconds - first_seconds_) * (1 - share) / (share - first_share_);
    const std::string line = fmt::format("{}: {}%, {} left", label_, int(100 * share), duration(left));
    holds_line_ = isatty(STDERR_FILENO) != 0;
    to_stderr(holds_line_ ? fmt::format("{}{}", erase_line, line) : line + '\n');
    next_seconds_ = seconds + (holds_line_ ? terminal_interval : log_interval);
}

void print_table(std::span<const Row> rows, std::size_t text_columns) {
    std::vector<std::size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column)
            line += column < text_columns ? fmt::format("{:<{}}  ", row[column], widths[column])
                                          : fmt::format("{:>{}}  ", row[column], widths[column]);
        fmt::print("{}\n", trimmed(line));
    }
    std::fflush(stdout);
}

} // namespace kiln::cli
