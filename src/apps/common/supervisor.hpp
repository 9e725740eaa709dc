#pragma once

#include "apps/common/console.hpp"
#include "apps/common/process.hpp"

namespace kiln::cli {

/// Shows the progress, and turns Ctrl-C into a stop. The program ends when this does, with no temporary file left.
class Supervisor {
public:
    Supervisor(std::string label, bool speaks) : progress_(std::move(label)), speaks_(speaks) {}

    void operator()(double share) {
        if (speaks_) progress_(share);
    }
    std::stop_token stop() const { return stop_.token(); }

private:
    KeepRunning keep_running_;
    Progress progress_;
    bool speaks_;
    StopOnInterrupt stop_;
};

} // namespace kiln::cli
