#include "util/platform/subprocess.hpp"

#include "util/error.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

namespace kiln {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts, char** more = nullptr) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    while (more && *more) pointers.push_back(*more++);
    pointers.push_back(nullptr);
    return pointers;
}

Error cannot_run(const std::string& program, int cause) {
    return make_error("cannot run {}: {}", program, std::strerror(cause));
}

} // namespace

Subprocess::Subprocess(Command command) {
    const std::string& program = command.arguments.front();
    // Unlike a pipe, a file never fills up, so the program cannot stall on what it has to say.
    const int output = ::memfd_create("output", MFD_CLOEXEC);
    if (output < 0) throw cannot_run(program, errno);
    output_.emplace(output);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (command.input >= 0)
        posix_spawn_file_actions_adddup2(&actions, command.input, STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_adddup2(&actions, output_->descriptor(), stream);
    if (command.third_output >= 0) posix_spawn_file_actions_adddup2(&actions, command.third_output, 3);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, program.c_str(), &actions, nullptr, pointers_to(command.arguments).data(),
                                     pointers_to(command.environment, environ).data());
    posix_spawn_file_actions_destroy(&actions);
    if (failure == ENOENT) return;
    if (failure != 0) throw cannot_run(program, failure);
    process_ = child;
    found_ = true;
}

Subprocess::~Subprocess() {
    if (process_ == 0) return;
    ::kill(process_, SIGKILL);
    reap();
}

int Subprocess::reap() {
    int status = 0;
    const pid_t process = std::exchange(process_, 0);
    TEMP_FAILURE_RETRY(::waitpid(process, &status, 0));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Outcome Subprocess::wait(const std::stop_token& stop) {
    if (process_ == 0) return {.found = found_};
    {
        // The process keeps its number until it is reaped, so a late stop cannot hit another.
        const std::stop_callback kill_on_stop(stop, [this] { ::kill(process_, SIGKILL); });
        siginfo_t ended{};
        TEMP_FAILURE_RETRY(::waitid(P_PID, process_, &ended, WEXITED | WNOWAIT));
    }
    Outcome outcome{.found = true, .status = reap()};
    constexpr off_t max_output = 1 << 20;
    outcome.output.resize(std::min(::lseek(output_->descriptor(), 0, SEEK_END), max_output));
    const ssize_t count = ::pread(output_->descriptor(), outcome.output.data(), outcome.output.size(), 0);
    outcome.output.resize(std::max(count, ssize_t(0)));
    return outcome;
}

void exec(std::vector<std::string> arguments) {
    ::execv(arguments.front().c_str(), pointers_to(arguments).data());
    throw cannot_run(arguments.front(), errno);
}

} // namespace kiln
