#pragma once

#include "lab/lab.hpp"

#include <mutex>
#include <optional>
#include <thread>

namespace kiln::lab {

/// Runs experiments on a thread of its own, for a window that must not wait. An experiment is identified by its index
/// in experiments().
class BackgroundLab {
public:
    struct State {
        std::optional<std::size_t> running;
        double progress = 0;  ///< The fraction done of the running experiment.
        std::string hardware; ///< A description of the device; empty until the first run.
        std::string error;    ///< Why the lab could not be opened.
        /// Each experiment's latest result, or null if it has not run.
        std::vector<std::shared_ptr<const Result>> results{experiments().size()};
    };

    explicit BackgroundLab(Device& device) : device_(device) {}

    /// Starts the experiments from `first` to before `end`. It does nothing while busy().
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
