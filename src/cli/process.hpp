#pragma once
// Signals, the standard streams, and ending this program.

#include <filesystem>

namespace kiln::cli {

/// From here on Ctrl-C and SIGTERM end the program at once, wherever it is, unless a KeepRunning exists.
void end_on_interrupt();

/// Puts off an interrupt until it is destroyed, so that no temporary file is left behind. Another, a second or more
/// later, is not put off.
class KeepRunning {
public:
    KeepRunning();
    ~KeepRunning();
    KeepRunning(const KeepRunning&) = delete;
    KeepRunning& operator=(const KeepRunning&) = delete;
};

/// Whether a KeepRunning is putting one off, so that long work can wind up.
bool interrupt_is_pending();

/// Exits without taking the GPU's context and the histograms apart, which the system does faster.
[[noreturn]] void exit_at_once(int status);

/// The file that this program was started from.
std::filesystem::path own_program();

} // namespace kiln::cli
