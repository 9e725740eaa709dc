#include "apps/common/console.hpp"

#include "util/platform/output_guard.hpp"
#include "util/text.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

namespace kiln::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::atomic<bool> shows_only_errors = false, progress_holds_line = false;
std::string_view force_option = "--force";

/// Takes the place of a progress line. The SIGPIPE that a closed pipe would send is dropped.
void to_stderr(std::string text) {
    if (progress_holds_line.exchange(false)) text.insert(0, erase_line);
    sigset_t pipe_signal, before;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
    if (const timespec now{}; std::fwrite(text.data(), 1, text.size(), stderr) < text.size() && errno == EPIPE)
        sigtimedwait(&pipe_signal, nullptr, &now);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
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

void warn(std::span<const std::string> messages) {
    for (const std::string& message : messages) say("warning: " + message);
}

void report(const std::exception& error) { to_stderr(fmt::format("kiln: error: {}\n", printable(message_of(error)))); }

std::string message_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error)) return "out of memory";
    if (dynamic_cast<const WouldReplace*>(&error)) return fmt::format("{}; {} allows that", error.what(), force_option);
    return error.what();
}

void set_force_option(std::string_view spelling) { force_option = spelling; }

void keep_messages_out_of(const std::filesystem::path& output) {
    struct stat file {
    }, messages{};
    if (stat(output.c_str(), &file) == 0 && fstat(STDERR_FILENO, &messages) == 0 && !S_ISCHR(file.st_mode) &&
        file.st_dev == messages.st_dev && file.st_ino == messages.st_ino)
        shows_only_errors = true;
}

void print_text(std::string_view text) {
    const std::string safe = printable(text);
    if (std::fwrite(safe.data(), 1, safe.size(), stdout) < safe.size() || std::fflush(stdout) != 0)
        throw make_error("cannot write to stdout: {}", std::strerror(errno));
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Progress::~Progress() { to_stderr(""); }

void Progress::operator()(double share) {
    constexpr double terminal_interval = 0.2, log_interval = 5;
    const double seconds = stopwatch_.seconds();
    // The speed is taken from the first report on, so that compiling does not count.
    if (first_seconds_ < 0) {
        first_seconds_ = seconds;
        first_share_ = share;
    }
    if (shows_only_errors || seconds < next_seconds_ || share <= first_share_ || share >= 1) return;

    const double left = (seconds - first_seconds_) * (1 - share) / (share - first_share_);
    const std::string line = fmt::format("{}: {}%, {} left", label_, int(100 * share), duration(left));
    const bool is_terminal = isatty(STDERR_FILENO) != 0;
    to_stderr(is_terminal ? line : line + '\n');
    progress_holds_line = is_terminal;
    next_seconds_ = seconds + (is_terminal ? terminal_interval : log_interval);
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
        print_result("{}\n", trimmed(line));
    }
}

} // namespace kiln::cli
