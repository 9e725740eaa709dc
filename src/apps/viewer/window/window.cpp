#include "apps/viewer/window/window.hpp"

#include "apps/viewer/window/theme.hpp"
#include "util/error.hpp"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace kiln::viewer {
namespace {

std::atomic<bool> needs_redraw = true;

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description ? description : "no reason was given";
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

/// GLFW names keys by their places on a US keyboard, but shortcuts go by the letters printed on them.
int as_printed(int key, int scancode) {
    const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
    return name && name[0] >= 'a' && name[0] <= 'z' && !name[1] ? GLFW_KEY_A + (name[0] - 'a') : key;
}

/// The framebuffer's pixels per screen coordinate.
double pixel_ratio(GLFWwindow* window) {
    int width = 0, pixels = 0;
    glfwGetWindowSize(window, &width, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    return width > 0 ? double(pixels) / width : 1;
}

/// The monitor that shows a point of the screen; null if there is none.
GLFWmonitor* monitor_at(const std::array<int, 2>& position) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (int index = 0; index < count; ++index) {
        int x = 0, y = 0, width = 0, height = 0;
        glfwGetMonitorWorkarea(monitors[index], &x, &y, &width, &height);
        if (position[0] >= x && position[0] < x + width && position[1] >= y && position[1] < y + height)
            return monitors[index];
    }
    return nullptr;
}

/// The window's position; empty on Wayland, which does not tell a window where it is.
std::optional<std::array<int, 2>> position_of(GLFWwindow* window) {
    int x = 0, y = 0;
    glfwGetError(nullptr);
    glfwGetWindowPos(window, &x, &y);
    return glfwGetError(nullptr) == GLFW_NO_ERROR ? std::optional(std::array{x, y}) : std::nullopt;
}

/// The monitor under the middle of the window or, if that is not known, the primary one.
GLFWmonitor* monitor_of(GLFWwindow* window) {
    int width = 0, height = 0;
    glfwGetWindowSize(window, &width, &height);
    const auto corner = position_of(window);
    GLFWmonitor* monitor = corner ? monitor_at({(*corner)[0] + width / 2, (*corner)[1] + height / 2}) : nullptr;
    return monitor ? monitor : glfwGetPrimaryMonitor();
}

} // namespace

Window::Library::Library() {
    if (!glfwInit()) throw make_error("cannot open a window ({}); kiln render needs no display", last_glfw_error());
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(const Settings& settings) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_MAXIMIZED, settings.maximised);
    // A window with a remembered position has a remembered size, which is scaled already.
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !settings.window_position);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Kiln");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "kiln");
#ifdef GLFW_WAYLAND_APP_ID
    // The desktop uses this id to find the window's icon and name in kiln.desktop.
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "kiln");
#endif
    window_ = glfwCreateWindow(settings.window_width, settings.window_height, "Kiln", nullptr, nullptr);
    if (!window_) throw make_error("cannot open a window with OpenGL 3.3 ({})", last_glfw_error());
    glfwMakeContextCurrent(window_);
    if (!gladLoadGL(glfwGetProcAddress)) throw make_error("cannot load OpenGL");
    wait_for_vertical_blank(true);

    glfwSetWindowSizeLimits(window_, min_window_width, min_window_height, GLFW_DONT_CARE, GLFW_DONT_CARE);
    if (const auto& position = settings.window_position; position && monitor_at(*position))
        glfwSetWindowPos(window_, (*position)[0], (*position)[1]);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    start_glfw_back_end(window_);
    on_pointer({});
    ImGui_ImplOpenGL3_Init("#version 330 core");
    listen();
    glfwShowWindow(window_);
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        owner_of(window).on_key(key, scancode, action, modifiers);
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) { owner_of(window).on_text(character); });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
        owner_of(window).on_button(button, action == GLFW_PRESS);
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        owner_of(window).on_pointer(pixel_ratio(window) * Position{x, y});
    });
    glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
        if (!entered && !ImGui::IsAnyMouseDown()) owner_of(window).on_pointer({});
    });
    glfwSetScrollCallback(window_,
                          [](GLFWwindow* window, double, double notches) { owner_of(window).on_wheel(notches); });
    glfwSetWindowFocusCallback(window_, ImGui_ImplGlfw_WindowFocusCallback);
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        if (count > 0) owner_of(window).input_.dropped = paths[0];
    });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow*) { needs_redraw = true; });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow*, int, int) { needs_redraw = true; });
    glfwSetWindowContentScaleCallback(window_, [](GLFWwindow*, float, float) { needs_redraw = true; });
}

void Window::on_key(int key, int scancode, int action, int modifiers) {
    constexpr std::array repeating{GLFW_KEY_UP, GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_DOWN, GLFW_KEY_Y, GLFW_KEY_Z};
    const int printed = as_printed(key, scancode);
    const bool down = action != GLFW_RELEASE;
    const bool is_shortcut = action == GLFW_PRESS || (down && std::ranges::count(repeating, printed) != 0);
    const auto send = [=, this] {
        send_key(window_, key, printed, scancode, down);
        if (is_shortcut) input_.pressed = {printed, modifiers};
    };
    // ImGui repeats a held key by its own clock, so a repeat only has to cause a frame.
    if (action == GLFW_REPEAT && !is_shortcut)
        needs_redraw = true;
    else
        events_.push_back({EventKind::key, send});
}

void Window::on_text(unsigned character) {
    events_.push_back({EventKind::text, [=, this] { ImGui_ImplGlfw_CharCallback(window_, character); }});
}

void Window::on_button(int button, bool down) {
    events_.push_back({EventKind::button, [=, this] { send_button(window_, button, down); }});
    clicks_ += down ? 0 : 1;
}

void Window::on_pointer(std::optional<Position> pixel) {
    const ImVec2 position = pixel ? ImVec2(float(pixel->x), float(pixel->y)) : ImVec2(-FLT_MAX, -FLT_MAX);
    events_.push_back({EventKind::pointer, [=, this] { send_pointer(window_, position); }});
}

void Window::on_wheel(double notches) {
    events_.push_back({EventKind::wheel, [=, this] { ImGui_ImplGlfw_ScrollCallback(window_, 0, notches); }});
}

bool Window::has_input() const { return !events_.empty() || input_.dropped; }

/// Hands ImGui's GLFW back end the events for this frame. Given events as they arrive, ImGui loses input that piles up
/// during a slow frame: 1.86, which has no queue, loses a key that is pressed and released, and the start of a drag;
/// later versions lose the character after a Tab. So each key or button event gets a frame to itself.
void Window::send_next_events() {
    for (bool more = !events_.empty(); more;) {
        const EventKind kind = events_.front().kind;
        events_.front().send();
        events_.pop_front();
        more = kind != EventKind::key && kind != EventKind::button && !events_.empty() && events_.front().kind == kind;
    }
}

void Window::wait(double seconds) {
    if (seconds > 0 && !(needs_frame() && visible() && can_draw()))
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
}

void Window::wake() {
    if (!needs_redraw.exchange(true)) glfwPostEmptyEvent();
}

bool Window::needs_frame() const { return needs_redraw || has_input(); }

FrameInput Window::begin_frame(double ui_scale) {
    needs_redraw = false;
    float monitor_scale = 1;
    glfwGetWindowContentScale(window_, &monitor_scale, nullptr);
    if (const float scale = monitor_scale * float(ui_scale); scale != scale_) {
        scale_ = scale;
        apply_theme(scale);
    }
    ImGui_ImplOpenGL3_NewFrame();
    send_next_events();
    begin_glfw_frame();

    ImGuiIO& io = ImGui::GetIO();
    int width = 0, height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    io.DisplaySize = {float(std::max(width, 1)), float(std::max(height, 1))};
    io.DisplayFramebufferScale = {1, 1};
    ImGui::NewFrame();
    return std::exchange(input_, {});
}

void Window::end_frame(const std::function<void()>& before_present) {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (before_present) before_present();
    if (is_paced_) frame_requests_.await_next(window_);
    glfwSwapBuffers(window_);
    // Frames that the driver queued would each add to the lag behind the mouse.
    glFinish();
}

bool Window::visible() const {
    return glfwGetWindowAttrib(window_, GLFW_VISIBLE) && !glfwGetWindowAttrib(window_, GLFW_ICONIFIED) &&
           !frame_requests_.have_stopped();
}

bool Window::take_close_request() {
    const bool asked = glfwWindowShouldClose(window_);
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return asked;
}

void Window::restore() {
    if (!visible()) glfwRestoreWindow(window_);
    needs_redraw = true;
}

void Window::set_title(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    glfwSetWindowTitle(window_, title.c_str());
}

void Window::toggle_full_screen() {
    if (glfwGetWindowMonitor(window_)) {
        const auto [x, y] = windowed_.window_position.value_or(std::array{0, 0});
        glfwSetWindowMonitor(window_, nullptr, x, y, windowed_.window_width, windowed_.window_height, 0);
    } else if (GLFWmonitor* monitor = monitor_of(window_)) {
        remember_geometry(windowed_);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    }
}

void Window::wait_for_vertical_blank(bool wait) {
    is_paced_ = wait;
    // On Wayland, a swap that waited would not return while the window is hidden.
    glfwSwapInterval(wait && !FrameRequests::are_available());
}

void Window::remember_geometry(Settings& settings) const {
    if (glfwGetWindowMonitor(window_)) return;
    settings.maximised = glfwGetWindowAttrib(window_, GLFW_MAXIMIZED);
    if (settings.maximised) return;
    if (const auto position = position_of(window_)) settings.window_position = position;
    glfwGetWindowSize(window_, &settings.window_width, &settings.window_height);
}

} // namespace kiln::viewer
