#include "apps/common/process.hpp"

#include "util/stopwatch.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>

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
    std::signal(SIGPIPE, SIG_IGN);
    // A reader that has seen enough, such as head, needs no remark.
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), number == SIGPIPE ? 0 : message.size());
    std::signal(number, SIG_DFL);
    raise(number);
}

/// One request to stop often arrives twice, when timeout or a launcher signals both a process and its group.
void on_interrupt(int number) {
    const double now = since_start.seconds();
    const bool is_first = pending_signal == 0;
    // A hang-up and a closed pipe follow from other events, so they never mean that the user has lost patience.
    if (!is_first && (number == SIGHUP || number == SIGPIPE)) return;
    if (is_first) first_interrupt = now;
    pending_signal = number;
    if (keepers == 0 || now - first_interrupt >= 1) end_if_interrupted();
}

/// Each is opened the wrong way round, so that using it still fails.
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
    // These stay ignored if the caller asked for that, as nohup does.
    for (const int number : {SIGHUP, SIGPIPE})
        if (struct sigaction given{}; sigaction(number, nullptr, &given) == 0 && given.sa_handler != SIG_IGN)
            sigaction(number, &action, nullptr);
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

StopOnInterrupt::StopOnInterrupt()
    : watcher_([this](const std::stop_token& finished) {
          // A signal handler may not call request_stop(), which takes locks.
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any nap;
          while (!finished.stop_requested())
              if (nap.wait_for(lock, finished, std::chrono::milliseconds(20), interrupt_is_pending)) {
                  stop_.request_stop();
                  return;
              }
      }) {}

void exit_at_once(int status) {
    std::fflush(nullptr);
    std::_Exit(status);
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

} // namespace kiln::cli
