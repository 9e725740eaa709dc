#pragma once

#include "apps/viewer/rendering/camera.hpp"
#include "apps/viewer/state/settings.hpp"
#include "apps/viewer/window/frame_requests.hpp"

#include <deque>
#include <functional>

struct GLFWwindow;

namespace kiln::viewer {

/// A key and its modifiers, as GLFW's codes.
struct KeyPress {
    int key = 0, modifiers = 0;
};

/// The input of one frame that the viewer handles itself, besides handing it to ImGui.
struct FrameInput {
    std::optional<KeyPress> pressed;
    std::optional<std::filesystem::path> dropped;
};

/// The window, its GL context and ImGui. Positions and sizes are in the framebuffer's pixels unless noted.
class Window {
public:
    /// Throws Error if there is no display or no OpenGL 3.3.
    explicit Window(const Settings& settings);
    ~Window();

    /// Returns when something has happened, wake() has been called, or the time is up.
    void wait(double seconds);
    /// Ends a wait() and asks for a redraw. Any thread may call it.
    static void wake();

    FrameInput begin_frame(double ui_scale);
    /// Draws ImGui's panels over whatever has been drawn, and presents the frame.
    void end_frame(const std::function<void()>& before_present);

    bool visible() const;
    /// False while a Wayland compositor has yet to show the last frame.
    bool can_draw() const { return frame_requests_.frame_is_wanted(); }
    /// Whether the window has been exposed, resized or woken, or has had input, since the last frame.
    bool needs_frame() const;
    /// Returns true once for each time that the user asks the window manager to close the window.
    bool take_close_request();
    void restore();
    void set_title(const std::string& title);
    void toggle_full_screen();
    void wait_for_vertical_blank(bool wait);
    void remember_geometry(Settings& settings) const;

    /// The on_ functions queue an input event, from GLFW or from the benchmark.
    void on_key(int key, int scancode, int action, int modifiers);
    void on_text(unsigned character);
    void on_button(int button, bool down);
    /// `pixel` is empty when the pointer leaves the window.
    void on_pointer(std::optional<Position> pixel);
    void on_wheel(double notches);
    /// Whether any event is still waiting for its frame.
    bool has_input() const;
    /// How often a mouse button has been released.
    u64 clicks() const { return clicks_; }

private:
    /// Starts GLFW and ends it, which also destroys the window.
    struct Library {
        Library();
        ~Library();
    };

    enum class EventKind { key, text, button, pointer, wheel };
    struct Event {
        EventKind kind;
        std::function<void()> send;
    };

    void send_next_events();
    void listen();

    Library library_;
    GLFWwindow* window_ = nullptr;
    FrameRequests frame_requests_;
    bool is_paced_ = false;
    std::deque<Event> events_;
    u64 clicks_ = 0;
    FrameInput input_;
    float scale_ = 0;
    std::string title_;
    Settings windowed_; ///< The geometry from before going full screen.
};

} // namespace kiln::viewer
