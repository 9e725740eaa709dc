#include "apps/common/console.hpp"

#include "render/job.hpp"
#include "util/platform/output_guard.hpp"
#include "util/platform/process.hpp"
#include "util/table.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

namespace kiln::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::atomic<bool> shows_only_errors = false, progress_holds_line = false;
std::string_view force_option = "--force";

/// Writes to stderr, erasing the progress line first if one is showing.
void to_stderr(std::string text) {
    if (progress_holds_line.exchange(false)) text.insert(0, erase_line);
    write_stderr(text);
}

std::string duration(double seconds) {
    const long whole = std::lround(std::ceil(std::min(seconds, 1e9)));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

} // namespace

void say(std::string_view message) {
    if (!shows_only_errors) to_stderr(fmt::format("kiln: {}\n", printable(message)));
}

std::string with_remedy(const Warning& warning) {
    switch (warning.kind) {
    case Warning::Kind::preview_size: return warning.text() + "; try --size " + warning.suggestion;
    case Warning::Kind::preview_quality: return warning.text() + "; try --quality " + warning.suggestion;
    case Warning::Kind::camera_3d_ignored: return warning.text() + "; --look apophysis or --look fractorium uses it";
    default: return warning.text();
    }
}

void warn(const Warning& warning) { say("warning: " + with_remedy(warning)); }

void warn(std::span<const Warning> warnings) {
    for (const Warning& warning : warnings) warn(warning);
}

void report(const std::exception& error) { to_stderr(fmt::format("kiln: error: {}\n", printable(message_of(error)))); }

std::string message_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error)) return "out of memory";
    if (dynamic_cast<const WouldReplace*>(&error)) return fmt::format("{}; {} allows that", error.what(), force_option);
    if (dynamic_cast<const UnsupportedError*>(&error))
        return fmt::format("{}; --ignore-unknown renders the rest of the flame", error.what());
    return error.what();
}

void set_force_option(std::string_view spelling) { force_option = spelling; }

void keep_messages_out_of(const std::filesystem::path& output) {
    if (is_stderr(output)) shows_only_errors = true;
}

void write_stdout(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0)
        throw make_error("cannot write to stdout: {}", std::strerror(errno));
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Progress::~Progress() { to_stderr(""); }

void Progress::operator()(double fraction) {
    constexpr double terminal_interval = 0.2, log_interval = 5;
    const double seconds = stopwatch_.seconds();
    // The speed is measured from the first report on, so that the time to compile kernels does not count.
    if (first_seconds_ < 0) {
        first_seconds_ = seconds;
        first_fraction_ = fraction;
    }
    if (shows_only_errors || seconds < next_seconds_ || fraction <= first_fraction_ || fraction >= 1) return;

    const double left = (seconds - first_seconds_) * (1 - fraction) / (fraction - first_fraction_);
    const std::string line = fmt::format("{}: {}%, {} left", label_, int(100 * fraction), duration(left));
    const bool is_terminal = stderr_is_terminal();
    to_stderr(is_terminal ? line : line + '\n');
    progress_holds_line = is_terminal;
    next_seconds_ = seconds + (is_terminal ? terminal_interval : log_interval);
}

void print_table(std::span<const Row> rows, std::size_t text_columns) {
    print_result("{}", format_table(rows, text_columns));
}

} // namespace kiln::cli
