#include "util/platform/subprocess.hpp"

#include "util/error.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <utility>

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
    // The output goes to a file in memory. A pipe could fill up and stall the program.
    const int output = ::memfd_create("output", MFD_CLOEXEC);
    if (output < 0) throw cannot_run(program, errno);
    output_.emplace(output);
    // The input is a socket, because writing to a pipe raises SIGPIPE once the program has gone.
    int ends[2] = {};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw cannot_run(program, errno);
    input_.emplace(ends[0]);
    const OpenFile child_input(ends[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, child_input.descriptor(), STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_adddup2(&actions, output_->descriptor(), stream);
    if (command.output) posix_spawn_file_actions_adddup2(&actions, command.output->descriptor(), 3);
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

bool Subprocess::write(std::span<const std::byte> bytes, const std::stop_token& stop) {
    while (input_ && !bytes.empty() && !stop.stop_requested()) {
        constexpr int stop_check_ms = 100;
        pollfd ready{input_->descriptor(), POLLOUT, 0};
        const ssize_t sent = ::send(ready.fd, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0)
            bytes = bytes.subspan(sent);
        else if (errno == EAGAIN || errno == EINTR)
            ::poll(&ready, 1, stop_check_ms);
        else
            input_.reset();
    }
    return input_.has_value();
}

ProcessResult Subprocess::wait(const std::stop_token& stop) {
    input_.reset();
    if (process_ == 0) return {.found = found_};
    {
        // The process keeps its id until it is reaped, so a late stop cannot kill another process by mistake.
        const std::stop_callback kill_on_stop(stop, [this] { ::kill(process_, SIGKILL); });
        siginfo_t ended{};
        TEMP_FAILURE_RETRY(::waitid(P_PID, process_, &ended, WEXITED | WNOWAIT));
    }
    ProcessResult result{.found = true, .status = reap()};
    constexpr std::size_t max_output = 1 << 20;
    result.output.resize(std::min(output_->size().value_or(0), max_output));
    output_->read_at(0, result.output);
    return result;
}

void exec(std::vector<std::string> arguments) {
    ::execv(arguments.front().c_str(), pointers_to(arguments).data());
    throw cannot_run(arguments.front(), errno);
}

} // namespace kiln
