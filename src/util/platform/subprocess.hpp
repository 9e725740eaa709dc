#pragma once
// Running other programs. No shell is involved.

#include "util/platform/open_file.hpp"

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace kiln {

struct Command {
    std::vector<std::string> arguments;   ///< The first is the program, which is looked for on PATH.
    std::vector<std::string> environment; ///< NAME=VALUE, ahead of this program's own.
    int input = -1;                       ///< The descriptor that becomes its stdin; -1 for an empty one.
    int third_output = -1;                ///< The descriptor that it can open as /dev/fd/3; -1 for none.
};

struct Outcome {
    bool found = false;
    int status = 0;     ///< 128 and the signal's number, if one ended it.
    std::string output; ///< Both stdout and stderr.
};

/// A running program, which is killed unless it has been waited for.
class Subprocess {
public:
    /// Throws Error if the program exists and cannot be run.
    explicit Subprocess(Command command);
    ~Subprocess();

    bool found() const { return found_; }

    /// Waits for the program to end. A stop kills it.
    Outcome wait(const std::stop_token& stop = {});

private:
    int reap();

    std::optional<OpenFile> output_;
    pid_t process_ = 0;
    bool found_ = false;
};

inline Outcome run_command(Command command, const std::stop_token& stop = {}) {
    return Subprocess(std::move(command)).wait(stop);
}

/// Replaces this program. Throws Error if it cannot.
[[noreturn]] void exec(std::vector<std::string> arguments);

} // namespace kiln
