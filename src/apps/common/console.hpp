#pragma once
// What a program tells its user. Results go to stdout, and all else to stderr. Control characters, which a flame's name
// might hold, are replaced in both.

#include "util/stopwatch.hpp"
#include "util/text.hpp"
#include "util/warning.hpp"

#include <fmt/format.h>

#include <exception>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::cli {

// Any thread may call say(), warn() and report(). They write to stderr, and do not fail if it is closed.
void say(std::string_view message);
void warn(const Warning& warning);
void warn(std::span<const Warning> warnings);
void report(const std::exception& error);

/// Returns the warning's text, followed by any options of `kiln` that would remove its cause.
std::string with_remedy(const Warning& warning);

/// Returns the message to show for an error. For a WouldReplace, it adds the option that allows the replacement.
std::string message_of(const std::exception& error);
/// Sets the option that message_of() names, for a program that has no --force.
void set_force_option(std::string_view spelling);

/// If `output` is the same pipe or file as stderr, hides later messages, since they would corrupt it. Errors still
/// show.
void keep_messages_out_of(const std::filesystem::path& output);

/// Writes the text to stdout unchanged, and flushes. Throws Error if that fails.
void write_stdout(std::string_view text);
/// Formats a result and writes it to stdout, without control characters.
template <class... Args> void print_result(fmt::format_string<Args...> format, Args&&... args) {
    write_stdout(printable(fmt::format(format, std::forward<Args>(args)...)));
}

/// Returns a count with its noun, such as "1 flame" or "2 flames".
std::string counted(std::size_t count, std::string_view noun);

/// Shows the fraction done and the time left, once the work has lasted long enough to need it.
class Progress {
public:
    explicit Progress(std::string label) : label_(std::move(label)) {}
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void operator()(double fraction);

private:
    std::string label_;
    Stopwatch stopwatch_;
    double first_seconds_ = -1, first_fraction_ = 0, next_seconds_ = 1;
};

using Row = std::vector<std::string>;

/// Prints a table to stdout. The first `text_columns` columns are aligned left, and the others right.
void print_table(std::span<const Row> rows, std::size_t text_columns);

} // namespace kiln::cli
