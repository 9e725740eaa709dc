#pragma once

#include "apps/viewer/rendering/device_failover.hpp"
#include "apps/viewer/rendering/live_picture.hpp"
#include "apps/viewer/rendering/mode_statistics.hpp"
#include "apps/viewer/rendering/worker.hpp"

namespace kiln::viewer {

/// What the window asks of the render thread.
struct LiveRequest {
    ViewSpec spec;
    bool paused = false;
    std::optional<std::array<double, 2>> probe; ///< A point of the plane whose pixel's counts are wanted.

    bool operator==(const LiveRequest&) const = default;
};

/// How the live render is going.
struct LiveStatus {
    ViewSpec spec;         ///< The spec that is being rendered, which may lag behind the requested one.
    Statistics statistics; ///< The chosen mode's figures.
    double progress = 0, samples_per_pixel = 0;
    bool draft = false;
    bool working = false; ///< False once the quality is reached, while paused, and after a failure.
    u64 restarts = 0;     ///< How often a changed spec has restarted accumulation.
    ModeStatistics mode_statistics;
    std::optional<CountsPatch> probed;
    std::vector<Warning> warnings;
    std::string why_blank; ///< The likeliest cause, if no sample has fallen in view.
    std::string error;
};

/// The render thread, which refines the picture of the latest request. Only wait_for_picture() waits for it.
class LiveRender {
public:
    LiveRender(DeviceFailover& devices, UiQueue& queue);

    void request(const LiveRequest& request);
    LiveStatus status() const;

    /// Returns true as soon as take_picture() would give a picture of the latest request, or false after `seconds`.
    bool wait_for_picture(double seconds);
    /// If there is a newer picture, swaps it with `shown`, whose memory is then reused, and returns true.
    bool take_picture(std::unique_ptr<LivePicture>& shown);

private:
    class Loop;

    UiQueue& queue_;
    mutable std::mutex mutex_;
    std::condition_variable_any requested_, published_;
    LiveRequest request_;
    LiveStatus status_;
    std::unique_ptr<LivePicture> ready_;
    bool request_is_new_ = false, ready_is_new_ = false;
    std::jthread thread_;
};

} // namespace kiln::viewer
