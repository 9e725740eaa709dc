#pragma once
// Ending this program, and running others.

#include <filesystem>
#include <string>
#include <vector>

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

struct Command {
    std::vector<std::string> arguments;   ///< The first is the program, which is looked for on PATH.
    std::vector<std::string> environment; ///< NAME=VALUE, ahead of this program's own.
};

struct Outcome {
    bool found = false;
    int status = 0;     ///< 128 and the signal's number, if one ended it.
    std::string output; ///< Both stdout and stderr.
};

/// Waits for it to end. No shell is involved.
Outcome run_command(Command command);

/// Replaces this program. Throws Error if it cannot.
[[noreturn]] void become(std::vector<std::string> arguments);

} // namespace kiln::cli
