#pragma once

#include "lab/lab.hpp"

#include <mutex>
#include <optional>
#include <thread>

namespace kiln::lab {

/// Runs experiments on a thread of its own, for a window that must not wait. Experiments are named by their place in
/// experiments().
class BackgroundLab {
public:
    struct State {
        std::optional<std::size_t> running;
        double progress = 0;  ///< Of the one that is running.
        std::string hardware; ///< Empty until the first run.
        std::string error;    ///< Why the lab could not be opened.
        /// The latest of each experiment, or null.
        std::vector<std::shared_ptr<const Result>> results{experiments().size()};
    };

    explicit BackgroundLab(Device& device) : device_(device) {}

    /// Runs those from `first` to before `end`. Does nothing while busy.
    void start(std::size_t first, std::size_t end);
    void stop() { thread_.request_stop(); }

    State state() const;
    bool busy() const { return state().running.has_value(); }

private:
    void work(const std::stop_token& stop, std::size_t first, std::size_t end);
    void change(const std::function<void(State&)>& edit);

    Device& device_;
    mutable std::mutex mutex_;
    State state_;
    std::jthread thread_;
};

} // namespace kiln::lab
