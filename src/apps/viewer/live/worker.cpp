#include "apps/viewer/live/worker.hpp"

#include <sys/resource.h>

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

void Worker::run(Job job, Failure failed) {
    ++undelivered_;
    const std::lock_guard lock(mutex_);
    jobs_.emplace_back(std::move(job), std::move(failed));
    queued_.notify_one();
}

void Worker::deliver() {
    std::vector<Outcome> outcomes;
    {
        const std::lock_guard lock(mutex_);
        outcomes.swap(outcomes_);
    }
    for (const Outcome& outcome : outcomes) {
        --undelivered_;
        outcome();
    }
}

void Worker::work() {
    yield_to_window();
    std::unique_lock lock(mutex_);
    while (true) {
        queued_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
        if (stopping_) return;
        const auto next = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();

        Outcome outcome;
        try {
            outcome = next.first();
        } catch (const std::exception& error) {
            outcome = [failed = next.second, message = message_of(error)] { failed(message); };
        }
        lock.lock();
        outcomes_.push_back(std::move(outcome));
        wake_();
    }
}

void yield_to_window() {
    // On Linux a nice value belongs to one thread.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
}

std::string message_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) ? "there is not enough memory" : error.what();
}

} // namespace kiln::viewer
