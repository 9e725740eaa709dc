#pragma once

#include "util/platform/cores.hpp"

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace kiln::cpu {

/// A fixed number of threads, the caller's among them. A task scheduler would not do: it runs no more threads than
/// there are cores, and how many threads race is what the modes are compared on.
class ThreadPool {
public:
    /// Throws Error if the system refuses that many threads.
    explicit ThreadPool(int size);

    int size() const { return int(threads_.size()) + 1; }

    /// Calls job(worker) on every thread, waits for them all, and rethrows what one of them threw.
    void run(const std::function<void(int)>& work);

    /// Calls job(first, end) for runs of at most `grain` that together cover [0, count).
    void for_each_run(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

private:
    void serve(const std::stop_token& stop, int worker);
    void take_part(int worker);

    std::mutex mutex_;
    std::condition_variable_any started_;
    std::condition_variable finished_;
    const std::function<void(int)>* work_ = nullptr;
    std::size_t round_ = 0;
    int busy_ = 0;
    std::exception_ptr failure_;
    std::vector<std::jthread> threads_;
};

} // namespace kiln::cpu
