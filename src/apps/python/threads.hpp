#pragma once
// Running Kiln's work while other Python threads go on. The work must touch no Python object, and may only read C++
// values that none of them can change, so its inputs are copies.

#include "apps/python/values.hpp"

#include <future>

namespace kiln::python {

/// Makes the process's exit stop and await any work that daemon threads have started. Call it once.
void stop_work_at_exit();

void run_without_gil(const std::function<void()>& work);

/// Runs the work on a thread of its own. The calling thread passes the fraction done to `progress`, unless that is
/// None, and runs Python's signal handlers. If either throws, as on Ctrl-C, the work is stopped before this throws too.
/// Since the current GPU belongs to a thread, this also leaves PyTorch's and CuPy's as it is.
void run_stoppably(const std::function<void(const ProgressCallback&, const std::stop_token&)>& work,
                   nb::handle progress);

template <class Work> auto without_gil(const Work& work) {
    std::packaged_task<decltype(work())()> task(std::cref(work));
    run_without_gil(std::ref(task));
    return task.get_future().get();
}

template <class Work> auto stoppably(const Work& work, nb::handle progress = nb::none()) {
    using Result = decltype(work(ProgressCallback(), std::stop_token()));
    std::packaged_task<Result(const ProgressCallback&, const std::stop_token&)> task(std::cref(work));
    run_stoppably(std::ref(task), progress);
    return task.get_future().get();
}

} // namespace kiln::python
