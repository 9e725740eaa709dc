#include "util/platform/process.hpp"

#include "util/platform/open_file.hpp"
#include "util/stopwatch.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace kiln {
namespace {

std::atomic<int> deferrals = 0, pending_signal = 0;
std::atomic<double> first_interrupt = 0;
const Stopwatch since_start;

/// Ends the process by the pending signal itself, if there is one, so that a calling shell stops its loop too.
void end_if_interrupted() {
    const int number = pending_signal;
    if (number == 0) return;
    constexpr std::string_view message = "\nkiln: interrupted\n";
    std::signal(SIGPIPE, SIG_IGN);
    // SIGPIPE gets no message: it only means that a reader such as `head` has seen enough.
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), number == SIGPIPE ? 0 : message.size());
    std::signal(number, SIG_DFL);
    raise(number);
}

/// The signal handler. Signals within a second count as one, since `timeout` signals both a process and its group.
void on_interrupt(int number) {
    const double now = since_start.seconds();
    const bool is_first = pending_signal == 0;
    // A hang-up and a closed pipe follow from other events, so they never count as a second request to stop.
    if (!is_first && (number == SIGHUP || number == SIGPIPE)) return;
    if (is_first) first_interrupt = now;
    pending_signal = number;
    if (deferrals == 0 || now - first_interrupt >= 1) end_if_interrupted();
}

/// Opens /dev/null for each closed standard stream, in the wrong direction so that using the stream still fails.
void fill_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

} // namespace

void start_process() {
    fill_closed_streams();
    struct sigaction action {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_NODEFER | SA_RESTART;
    // mpirun passes SIGUSR1 on to its ranks, whereas it follows the other two with SIGKILL.
    for (const int number : {SIGINT, SIGTERM, SIGUSR1}) sigaction(number, &action, nullptr);
    // These two signals stay ignored if the caller asked for that, as nohup does.
    for (const int number : {SIGHUP, SIGPIPE})
        if (struct sigaction given{}; sigaction(number, nullptr, &given) == 0 && given.sa_handler != SIG_IGN)
            sigaction(number, &action, nullptr);
    // With SIGXFSZ ignored, a write past the file size limit throws, and the temporary file is removed.
    std::signal(SIGXFSZ, SIG_IGN);
}

DeferInterrupt::DeferInterrupt() {
    if (deferrals++ == 0) end_if_interrupted();
}

DeferInterrupt::~DeferInterrupt() {
    if (--deferrals == 0) end_if_interrupted();
}

bool interrupt_is_pending() { return pending_signal != 0; }

StopOnInterrupt::StopOnInterrupt()
    : watcher_([this](const std::stop_token& finished) {
          // A signal handler may not call request_stop(), which takes locks.
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any pause;
          while (!finished.stop_requested())
              if (pause.wait_for(lock, finished, std::chrono::milliseconds(20), interrupt_is_pending)) {
                  stop_.request_stop();
                  return;
              }
      }) {}

void write_stderr(std::string_view text) {
    // SIGPIPE is blocked during the write, and consumed if the write raised it.
    sigset_t pipe_signal, before;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
    if (const timespec now{}; std::fwrite(text.data(), 1, text.size(), stderr) < text.size() && errno == EPIPE)
        sigtimedwait(&pipe_signal, nullptr, &now);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

bool is_stderr(const std::filesystem::path& path) {
    return is_same_file(STDERR_FILENO, path) && !std::filesystem::is_character_file(path);
}

void exit_at_once(int status) {
    std::fflush(nullptr);
    std::_Exit(status);
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

} // namespace kiln
