#pragma once
// Work on background threads, whose results come back to the window's thread.

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace kiln::viewer {

/// Carries calls from any thread to the window's thread.
class UiQueue {
public:
    explicit UiQueue(std::function<void()> wake_window) : wake(std::move(wake_window)) {}

    void post(std::function<void()> call);
    /// Makes the calls that have been posted. Only the window's thread may call this.
    void run_pending();

    /// Asks the window for another frame. Any thread may call it.
    const std::function<void()> wake;

private:
    std::mutex mutex_;
    std::vector<std::function<void()>> calls_;
};

/// A thread that runs tasks in order. Each task returns a completion, which then runs on the window's thread.
class Worker {
public:
    using Completion = std::function<void()>;
    using Task = std::function<Completion()>;
    using ErrorHandler = std::function<void(const std::string& message)>;

    explicit Worker(UiQueue& queue) : queue_(queue), thread_(std::bind_front(&Worker::work, this)) {}

    /// If the task throws, `on_error` runs in place of its completion.
    void run(Task task, ErrorHandler on_error);
    /// Waits for the running task and drops the others, as the destructor does.
    void stop() { thread_ = {}; }
    /// Whether the completion of any task has yet to run.
    bool busy() const { return unfinished_ > 0; }

private:
    void work(const std::stop_token& stop);

    UiQueue& queue_;
    std::mutex mutex_;
    std::condition_variable_any queued_;
    std::deque<std::pair<Task, ErrorHandler>> tasks_;
    int unfinished_ = 0;
    std::jthread thread_;
};

/// The exception's message, or a readable one for std::bad_alloc.
std::string message_of(const std::exception& error);

} // namespace kiln::viewer
