#pragma once

#include "apps/viewer/rendering/live_picture.hpp"
#include "apps/viewer/rendering/mode_statistics.hpp"
#include "apps/viewer/rendering/render_device.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace kiln::viewer {

/// What the window wants of the render thread.
struct Request {
    ViewSpec spec;
    bool paused = false;
    std::optional<std::array<double, 2>> probe; ///< A point of the plane whose pixel's counts are wanted.

    bool operator==(const Request&) const = default;
};

/// How the render is going.
struct LiveStatus {
    ViewSpec spec;         ///< The one that this describes, which may be behind the one requested.
    Statistics statistics; ///< Of its chosen mode.
    double progress = 0, samples_per_pixel = 0;
    bool draft = false;
    bool working = false; ///< False once the quality is reached, and while paused or failed.
    u64 restarts = 0;     ///< How often accumulation has started again for a change of scene.
    ModeStatistics mode_statistics;
    std::optional<PixelCounts> probed;
    std::vector<std::string> warnings; ///< About the flame's xforms and its precision.
    std::string why_blank;             ///< The likeliest cause, if no sample has fallen in view.
    std::string error;
};

/// The render thread, which refines the latest scene. No call here waits for it.
class LiveRender {
public:
    /// `wake` is called, from that thread, when there is something new to show.
    LiveRender(RenderDevice& device, std::function<void()> wake);
    ~LiveRender();

    void request(const Request& request);
    LiveStatus status() const;

    /// If there is a newer frame, exchanges it for `shown`, whose memory is then used again.
    bool take_picture(std::unique_ptr<LivePicture>& shown);

private:
    class Loop;

    mutable std::mutex mutex_;
    std::condition_variable requested_;
    Request request_;
    bool request_is_new_ = false;
    std::stop_source stop_;
    LiveStatus status_;
    std::unique_ptr<LivePicture> ready_;
    bool ready_is_new_ = false;
    std::function<void()> wake_;
    std::thread thread_;
};

} // namespace kiln::viewer
