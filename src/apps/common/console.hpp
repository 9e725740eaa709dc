#pragma once
// What the program tells its user. Results go to stdout, and all else to stderr. No control code in a
// file reaches either.

#include "util/stopwatch.hpp"

#include <fmt/format.h>

#include <exception>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::cli {

/// Any thread may call these. A stderr that is closed, or whose reader has gone, stops nothing.
void say(std::string_view message);
void warn(std::span<const std::string> messages);
void report(const std::exception& error);

/// The error's own text, and for a WouldReplace also how to insist.
std::string message_of(const std::exception& error);
/// Names the way to insist, for a program that has no --force.
void set_force_option(std::string_view spelling);

/// If that output is the same pipe or file as stderr, only errors are shown from here on.
void keep_messages_out_of(const std::filesystem::path& output);

/// Writes to stdout at once. Throws Error if that fails.
void print_text(std::string_view text);
template <class... Args> void print_result(fmt::format_string<Args...> format, Args&&... args) {
    print_text(fmt::format(format, std::forward<Args>(args)...));
}

/// "1 flame", "2 flames".
std::string counted(std::size_t count, std::string_view noun);

/// Shows the share done and the time left, once the work has lasted long enough to need it.
class Progress {
public:
    explicit Progress(std::string label) : label_(std::move(label)) {}
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void operator()(double share);

private:
    std::string label_;
    Stopwatch stopwatch_;
    double first_seconds_ = -1, first_share_ = 0, next_seconds_ = 1;
};

using Row = std::vector<std::string>;

/// The first `text_columns` are aligned left and the others right.
void print_table(std::span<const Row> rows, std::size_t text_columns);

} // namespace kiln::cli
