#include "apps/viewer/rendering/worker.hpp"

#include "util/platform/cores.hpp"

#include <utility>

namespace kiln::viewer {

void UiQueue::post(std::function<void()> call) {
    const std::lock_guard lock(mutex_);
    calls_.push_back(std::move(call));
    wake();
}

void UiQueue::run_pending() {
    std::unique_lock lock(mutex_);
    const auto calls = std::exchange(calls_, {});
    lock.unlock();
    for (const auto& call : calls) call();
}

void Worker::run(Task task, ErrorHandler on_error) {
    ++unfinished_;
    const std::lock_guard lock(mutex_);
    tasks_.emplace_back(std::move(task), std::move(on_error));
    queued_.notify_one();
}

void Worker::work(const std::stop_token& stop) {
    // A lower priority keeps the window quick on few cores.
    lower_thread_priority();
    while (true) {
        std::unique_lock lock(mutex_);
        queued_.wait(lock, stop, [this] { return !tasks_.empty(); });
        if (stop.stop_requested()) return;
        const auto [task, on_error] = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();

        Completion completion;
        try {
            completion = task();
        } catch (const std::exception& error) {
            completion = std::bind_front(on_error, message_of(error));
        }
        queue_.post([this, completion = std::move(completion)] {
            --unfinished_;
            completion();
        });
    }
}

std::string message_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) ? "there is not enough memory" : error.what();
}

} // namespace kiln::viewer
