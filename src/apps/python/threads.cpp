#include "apps/python/threads.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <shared_mutex>
#include <thread>

namespace kiln::python {
namespace {

/// It is never destroyed, because daemon threads outlive static objects.
struct AllWork {
    std::shared_mutex running;
    std::stop_source exiting;
    pid_t process = getpid();
};
AllWork& all_work = *new AllWork;

void release_gil_during(const std::function<void()>& wait) {
    PyThreadState* const state = PyEval_SaveThread();
    wait();
    try {
        PyEval_RestoreThread(state);
    } catch (const abi::__forced_unwind&) {
        // At its exit, Python ends a daemon thread here by unwinding it, which nanobind's frames would abort on.
        while (true) pause();
    }
}

} // namespace

void stop_work_at_exit() {
    Py_AtExit([] {
        // A forked child has the lock as its parent's threads held it, but not those threads.
        if (getpid() != all_work.process) return;
        all_work.exiting.request_stop();
        all_work.running.lock();
    });
}

void run_without_gil(const std::function<void()>& work) {
    release_gil_during([&] {
        const std::shared_lock lock(all_work.running);
        work();
    });
}

void run_stoppably(const std::function<void(const ProgressCallback&, const std::stop_token&)>& work,
                   nb::handle progress) {
    std::atomic<double> fraction = 0;
    std::stop_source stop;
    const std::future<void> done = std::async(std::launch::async, [&] {
        const std::shared_lock lock(all_work.running);
        const std::stop_callback on_exit(all_work.exiting.get_token(), [&] { stop.request_stop(); });
        work([&](double part) { fraction = part; }, stop.get_token());
    });
    try {
        for (auto status = std::future_status::timeout;;) {
            release_gil_during([&] { status = done.wait_for(std::chrono::milliseconds(100)); });
            if (status == std::future_status::ready) return;
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
            if (!progress.is_none()) progress(fraction.load());
        }
    } catch (const std::exception&) {
        stop.request_stop();
        release_gil_during([&] { done.wait(); });
        throw;
    } catch (const abi::__forced_unwind&) {
        while (true) pause();
    }
}

} // namespace kiln::python
