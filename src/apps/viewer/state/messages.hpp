#pragma once

#include "util/stopwatch.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace kiln::viewer {

/// What the window is telling the user. Only the window's thread may use it.
struct Messages {
    std::string error;               ///< The latest error, which stays until it is dismissed or mended.
    std::vector<std::string> alerts; ///< Warnings about the device or an export, which stay until dismissed.
    std::string notice;              ///< A confirmation, which ViewerState clears after a few seconds.
    Stopwatch since_notice;

    void alert(const std::string& message) {
        if (std::ranges::count(alerts, message) == 0) alerts.push_back(message);
    }
    void notify(const std::string& message) {
        notice = message;
        since_notice = {};
    }
    /// A function for a Worker that shows its argument as the error.
    std::function<void(const std::string&)> error_handler() {
        return [this](const std::string& message) { error = message; };
    }
};

} // namespace kiln::viewer
