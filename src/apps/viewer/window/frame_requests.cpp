#include "apps/viewer/window/frame_requests.hpp"

#ifdef KILN_HAS_WAYLAND
#define GLFW_EXPOSE_NATIVE_WAYLAND
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#endif

#include <utility>

namespace kiln::viewer {

#ifdef KILN_HAS_WAYLAND

FrameRequests::~FrameRequests() {
    if (awaited_) wl_callback_destroy(awaited_);
}

bool FrameRequests::are_available() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }

void FrameRequests::await_next(GLFWwindow* window) {
    if (awaited_ || !are_available()) return;
    // GLFW dispatches this callback among its own events, so it also ends a wait for events.
    static constexpr wl_callback_listener listener{[](void* requests, wl_callback*, uint32_t) {
        wl_callback_destroy(std::exchange(static_cast<FrameRequests*>(requests)->awaited_, nullptr));
    }};
    awaited_ = wl_surface_frame(glfwGetWaylandWindow(window));
    wl_callback_add_listener(awaited_, &listener, this);
    since_swap_ = {};
}

#else

FrameRequests::~FrameRequests() = default;

bool FrameRequests::are_available() { return false; }

void FrameRequests::await_next(GLFWwindow*) {}

#endif

} // namespace kiln::viewer
