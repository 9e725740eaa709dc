#include "apps/viewer/window/frame_requests.hpp"

#ifdef KILN_HAS_WAYLAND

#define GLFW_EXPOSE_NATIVE_WAYLAND
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

#include <utility>

namespace kiln::viewer {

FrameRequests::~FrameRequests() {
    if (awaited_) wl_callback_destroy(awaited_);
}

bool FrameRequests::are_available() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }

void FrameRequests::await_next(GLFWwindow* window) {
    if (awaited_ || !are_available()) return;
    // GLFW calls this among its own events, which also ends a wait for them.
    static constexpr wl_callback_listener listener{[](void* requests, wl_callback*, uint32_t) {
        wl_callback_destroy(std::exchange(static_cast<FrameRequests*>(requests)->awaited_, nullptr));
    }};
    awaited_ = wl_surface_frame(glfwGetWaylandWindow(window));
    wl_callback_add_listener(awaited_, &listener, this);
    since_swap_ = {};
}

} // namespace kiln::viewer

#else

namespace kiln::viewer {

FrameRequests::~FrameRequests() = default;

bool FrameRequests::are_available() { return false; }

void FrameRequests::await_next(GLFWwindow*) {}

} // namespace kiln::viewer

#endif
