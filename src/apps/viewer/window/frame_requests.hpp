#pragma once

#include "util/stopwatch.hpp"

struct GLFWwindow;
struct wl_callback;

namespace kiln::viewer {

/// Follows a Wayland compositor's requests for frames. Wayland does not tell a window that it is minimised or hidden,
/// but only stops asking it for frames. Elsewhere, and in a build without Wayland's headers, a frame is always wanted.
class FrameRequests {
public:
    FrameRequests() = default;
    ~FrameRequests(); // NOLINT(performance-trivially-destructible): it is trivial only without Wayland.
    FrameRequests(const FrameRequests&) = delete;
    FrameRequests& operator=(const FrameRequests&) = delete;

    /// Whether these requests pace the window, in which case swapping its buffers need not.
    static bool are_available();

    /// Call this before each swap. The next frame is not wanted until the compositor has shown this one.
    void await_next(GLFWwindow* window);
    bool frame_is_wanted() const { return !awaited_; }
    /// Whether no frame has been wanted for so long that the window must be out of sight.
    bool have_stopped() const { return awaited_ && since_swap_.seconds() > max_wait_seconds; }

private:
    static constexpr double max_wait_seconds = 0.5;

    wl_callback* awaited_ = nullptr;
    Stopwatch since_swap_;
};

} // namespace kiln::viewer
