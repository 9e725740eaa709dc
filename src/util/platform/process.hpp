#pragma once
// This process's signals, standard streams and exit.

#include <filesystem>
#include <stop_token>
#include <thread>

namespace kiln {

/// A program calls this first. It opens any closed standard stream, so that no file takes its number. It also turns
/// Ctrl-C, SIGTERM, a hang-up and a closed stdout into interrupts, which end the program unless they are deferred.
void start_process();

/// Defers an interrupt until this object is destroyed, so that files can be finished or removed. A second Ctrl-C or
/// SIGTERM, a second or more after the first, ends the program at once.
class DeferInterrupt {
public:
    DeferInterrupt();
    ~DeferInterrupt();
    DeferInterrupt(const DeferInterrupt&) = delete;
    DeferInterrupt& operator=(const DeferInterrupt&) = delete;
};

/// Whether an interrupt has arrived and is being deferred, so that long work should stop.
bool interrupt_is_pending();

/// Provides a stop token that is triggered soon after a deferred interrupt arrives.
class StopOnInterrupt {
public:
    StopOnInterrupt();
    std::stop_token token() const { return stop_.get_token(); }

private:
    std::stop_source stop_;
    std::jthread watcher_;
};

/// Writes to stderr. If stderr is closed or its reader has gone, the text is dropped and the program goes on.
void write_stderr(std::string_view text);
bool stderr_is_terminal();
/// Whether `path` is the file or pipe that stderr writes to. A device such as a terminal does not count.
bool is_stderr(const std::filesystem::path& path);

/// Exits without running destructors. The system frees a GPU's context and the histograms faster than they would.
[[noreturn]] void exit_at_once(int status);

/// The file that this program was started from.
std::filesystem::path own_program();

} // namespace kiln
