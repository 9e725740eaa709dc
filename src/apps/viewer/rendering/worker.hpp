#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace kiln::viewer {

/// A thread that runs jobs in order, and hands what each found back to the window's thread.
class Worker {
public:
    using Completion = std::function<void()>;
    using Task = std::function<Completion()>;
    using ErrorHandler = std::function<void(const std::string& message)>;

    /// `wake` is called, from that thread, when a job ends.
    explicit Worker(std::function<void()> wake);
    /// Waits for the job under way, and drops the rest.
    ~Worker();

    /// What `job` returns, or `failed` if it throws, is called by a later deliver().
    void run(Task task, ErrorHandler failed);
    void deliver();

    /// Whether any job is still to be delivered.
    bool busy() const { return undelivered_ > 0; }

private:
    void work();

    std::mutex mutex_;
    std::condition_variable queued_;
    std::deque<std::pair<Task, ErrorHandler>> tasks_;
    std::vector<Completion> completions_;
    bool stopping_ = false;
    int undelivered_ = 0;
    std::function<void()> wake_;
    std::thread thread_;
};

/// What to tell the user.
std::string message_of(const std::exception& error);

} // namespace kiln::viewer
