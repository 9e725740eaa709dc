#pragma once

#include "cli/console.hpp"
#include "cli/process.hpp"

#include <stop_token>

namespace kiln::cli {

/// Shows the progress, and turns Ctrl-C into a stop. The program ends when this does, with no temporary file left.
class Supervisor {
public:
    Supervisor(std::string label, bool speaks) : progress_(std::move(label)), speaks_(speaks) {}

    void operator()(double share) {
        if (interrupt_is_pending()) stop_.request_stop();
        if (speaks_) progress_(share);
    }
    std::stop_token stop() const { return stop_.get_token(); }

private:
    KeepRunning keep_running_;
    Progress progress_;
    bool speaks_;
    std::stop_source stop_;
};

} // namespace kiln::cli
