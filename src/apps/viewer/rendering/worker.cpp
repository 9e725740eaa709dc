#include "apps/viewer/rendering/worker.hpp"

#include "util/platform/cores.hpp"

namespace kiln::viewer {

Worker::Worker(std::function<void()> wake) : wake_(std::move(wake)), thread_([this] { work(); }) {}

Worker::~Worker() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    queued_.notify_one();
    thread_.join();
}

void Worker::run(Task task, ErrorHandler failed) {
    ++undelivered_;
    const std::lock_guard lock(mutex_);
    tasks_.emplace_back(std::move(task), std::move(failed));
    queued_.notify_one();
}

void Worker::deliver() {
    std::vector<Completion> completions;
    {
        const std::lock_guard lock(mutex_);
        completions.swap(completions_);
    }
    for (const Completion& completion : completions) {
        --undelivered_;
        completion();
    }
}

void Worker::work() {
    lower_thread_priority();
    std::unique_lock lock(mutex_);
    while (true) {
        queued_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
        if (stopping_) return;
        const auto next = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();

        Completion completion;
        try {
            completion = next.first();
        } catch (const std::exception& error) {
            completion = [failed = next.second, message = message_of(error)] { failed(message); };
        }
        lock.lock();
        completions_.push_back(std::move(completion));
        wake_();
    }
}

std::string message_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) ? "there is not enough memory" : error.what();
}

} // namespace kiln::viewer
