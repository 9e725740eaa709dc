#include "backends/cpu/thread_pool.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>

namespace kiln::cpu {

ThreadPool::ThreadPool(int size) {
    try {
        for (int worker = 1; worker < size; ++worker)
            threads_.emplace_back([this, worker](const std::stop_token& stop) { serve(stop, worker); });
    } catch (const std::system_error& error) {
        throw make_error("cannot start {} threads: {}", size, error.what());
    }
}

void ThreadPool::run(const std::function<void(int)>& work) {
    std::unique_lock lock(mutex_);
    work_ = &work;
    busy_ = size();
    ++round_;
    lock.unlock();
    started_.notify_all();
    take_part(0);
    lock.lock();
    finished_.wait(lock, [this] { return busy_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::for_each_run(std::size_t count, std::size_t grain,
                              const std::function<void(std::size_t, std::size_t)>& work) {
    if (count <= grain) return work(0, count);
    std::atomic<std::size_t> next = 0;
    run([&](int) {
        for (std::size_t first = next.fetch_add(grain); first < count; first = next.fetch_add(grain))
            work(first, std::min(first + grain, count));
    });
}

void ThreadPool::serve(const std::stop_token& stop, int worker) {
    for (std::size_t served = 0;; ++served) {
        if (std::unique_lock lock(mutex_); !started_.wait(lock, stop, [&] { return round_ != served; })) return;
        take_part(worker);
    }
}

void ThreadPool::take_part(int worker) {
    std::exception_ptr failure;
    try {
        (*work_)(worker);
    } catch (...) {
        failure = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    if (failure) failure_ = failure;
    if (--busy_ == 0) finished_.notify_one();
}

} // namespace kiln::cpu
