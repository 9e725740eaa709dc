#pragma once

#include "util/warning.hpp"

#include <functional>
#include <mutex>
#include <set>
#include <string>

namespace kiln::cuda {

/// Passes each distinct warning on once, however many pictures meet its cause. Any thread may call it.
class WarningLog {
public:
    using Listener = std::function<void(const Warning&)>;

    void set_listener(const Listener& listener) {
        const std::scoped_lock lock(mutex_);
        listener_ = listener;
    }

    void report(const std::string& message) {
        const std::scoped_lock lock(mutex_);
        if (listener_ && reported_.insert(message).second)
            listener_({.kind = Warning::Kind::device, .message = message});
    }

private:
    std::mutex mutex_;
    Listener listener_;
    std::set<std::string> reported_;
};

} // namespace kiln::cuda
