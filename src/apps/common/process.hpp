#pragma once
// Signals, the standard streams, and ending this program.

#include <filesystem>
#include <stop_token>
#include <thread>

namespace kiln::cli {

/// Call this first. Closed standard streams are filled, so that no file takes their place. Ctrl-C, SIGTERM, a hang-up
/// and a closed stdout become interrupts, which end the program at once, wherever it is, unless a KeepRunning exists.
void start_process();

/// Puts off an interrupt until it is destroyed, so that no temporary file is left behind. Another Ctrl-C or SIGTERM,
/// a second or more later, is not put off.
class KeepRunning {
public:
    KeepRunning();
    ~KeepRunning();
    KeepRunning(const KeepRunning&) = delete;
    KeepRunning& operator=(const KeepRunning&) = delete;
};

/// Whether a KeepRunning is putting one off, so that long work can wind up.
bool interrupt_is_pending();

/// Requests a stop soon after an interrupt has been put off, even while the work is waiting for something.
class StopOnInterrupt {
public:
    StopOnInterrupt();
    std::stop_token token() const { return stop_.get_token(); }

private:
    std::stop_source stop_;
    std::jthread watcher_;
};

/// Exits without taking the GPU's context and the histograms apart, which the system does faster.
[[noreturn]] void exit_at_once(int status);

/// The file that this program was started from.
std::filesystem::path own_program();

} // namespace kiln::cli
