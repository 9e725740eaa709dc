#include "cli/process.hpp"

#include "base/error.hpp"
#include "base/stopwatch.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace kiln::cli {
namespace {

std::atomic<int> keepers = 0, pending_signal = 0;
std::atomic<double> first_interrupt = 0;
const Stopwatch since_start;

/// Ending by the signal itself tells a calling shell to stop its loop too.
void end_if_interrupted() {
    const int number = pending_signal;
    if (number == 0) return;
    constexpr std::string_view message = "\nkiln: interrupted\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    std::signal(number, SIG_DFL);
    raise(number);
}

/// One request to stop often arrives twice, when timeout or a launcher signals both a process and its group.
void on_interrupt(int number) {
    const double now = since_start.seconds();
    if (pending_signal == 0) first_interrupt = now;
    pending_signal = number;
    if (keepers == 0 || now - first_interrupt >= 1) end_if_interrupted();
}

std::vector<char*> pointers_to(std::vector<std::string>& texts, char** more = nullptr) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    while (more && *more) pointers.push_back(*more++);
    pointers.push_back(nullptr);
    return pointers;
}

Error cannot_run(const std::string& program, int cause) {
    return Error("cannot run {}: {}", program, std::strerror(cause));
}

} // namespace

void end_on_interrupt() {
    struct sigaction action {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_NODEFER | SA_RESTART;
    // mpirun passes SIGUSR1 on to its ranks, whereas it follows the other two with SIGKILL.
    for (const int number : {SIGINT, SIGTERM, SIGUSR1}) sigaction(number, &action, nullptr);
    // A file past its size limit is then an error, which removes the temporary file.
    std::signal(SIGXFSZ, SIG_IGN);
}

KeepRunning::KeepRunning() {
    if (keepers++ == 0) end_if_interrupted();
}

KeepRunning::~KeepRunning() {
    if (--keepers == 0) end_if_interrupted();
}

bool interrupt_is_pending() { return pending_signal != 0; }

void exit_at_once(int status) {
    std::fflush(nullptr);
    std::_Exit(status);
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Outcome run_command(Command command) {
    const std::string& program = command.arguments.front();
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_run(program, errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, program.c_str(), &actions, nullptr, pointers_to(command.arguments).data(),
                                     pointers_to(command.environment, environ).data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    Outcome outcome;
    std::array<char, 4096> block{};
    for (ssize_t count = 0; (count = read(ends[0], block.data(), block.size())) > 0;)
        outcome.output.append(block.data(), count);
    close(ends[0]);
    if (failure == ENOENT) return outcome;
    if (failure != 0) throw cannot_run(program, failure);

    int status = 0;
    if (waitpid(child, &status, 0) < 0) throw cannot_run(program, errno);
    outcome.found = true;
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return outcome;
}

void become(std::vector<std::string> arguments) {
    execv(arguments.front().c_str(), pointers_to(arguments).data());
    throw cannot_run(arguments.front(), errno);
}

} // namespace kiln::cli
