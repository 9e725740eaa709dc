#include "cli/process.hpp"

#include "base/error.hpp"
#include "base/stopwatch.hpp"

#include <fcntl.h>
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

} // namespace kiln::cli
