#pragma once

#include "apps/common/console.hpp"
#include "util/platform/process.hpp"

namespace kiln::cli {

/// Shows progress, and turns Ctrl-C into a stop. The deferred interrupt ends the program when this object is destroyed.
class InterruptibleProgress {
public:
    InterruptibleProgress(std::string label, bool is_shown) : progress_(std::move(label)), is_shown_(is_shown) {}

    void operator()(double fraction) {
        if (is_shown_) progress_(fraction);
    }
    std::stop_token stop() const { return stop_.token(); }

private:
    DeferInterrupt defer_interrupt_;
    Progress progress_;
    bool is_shown_;
    StopOnInterrupt stop_;
};

} // namespace kiln::cli
