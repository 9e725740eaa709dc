#pragma once
// Running other programs. No shell is involved.

#include "util/platform/open_file.hpp"

#include <stop_token>
#include <string>
#include <vector>

namespace kiln {

struct Command {
    std::vector<std::string> arguments;   ///< The first is the program, which is looked for on PATH.
    std::vector<std::string> environment; ///< NAME=VALUE entries, which override those of this process.
    const OpenFile* output = nullptr;     ///< A file that the program can open as /dev/fd/3.
};

struct ProcessResult {
    bool found = false; ///< Whether the program exists.
    int status = 0;     ///< The exit status, or 128 plus the number of the signal that ended the program.
    std::string output; ///< What the program wrote to stdout and stderr, up to 1 MiB.
};

/// A running program. The destructor kills it unless it has been waited for.
class Subprocess {
public:
    /// Throws Error if the program exists and cannot be run.
    explicit Subprocess(Command command);
    ~Subprocess();

    /// Writes to the program's stdin, and returns early on a stop. Returns false if the program no longer reads.
    bool write(std::span<const std::byte> bytes, const std::stop_token& stop);

    /// Closes the program's stdin and waits for it to end. A stop kills it.
    ProcessResult wait(const std::stop_token& stop = {});

private:
    int reap();

    std::optional<OpenFile> input_, output_;
    int process_ = 0;
    bool found_ = false;
};

inline ProcessResult run_command(Command command, const std::stop_token& stop = {}) {
    return Subprocess(std::move(command)).wait(stop);
}

/// Replaces this process with another program. Throws Error if that cannot be run.
[[noreturn]] void exec(std::vector<std::string> arguments);

} // namespace kiln
