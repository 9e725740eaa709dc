#pragma once

#include "apps/viewer/rendering/camera.hpp"
#include "apps/viewer/state/settings.hpp"
#include "apps/viewer/window/frame_requests.hpp"
#include "image/image.hpp"

#include <deque>
#include <functional>
#include <memory>

struct GLFWwindow;

namespace kiln::viewer {

/// The key and the modifiers are GLFW's.
struct KeyPress {
    int key = 0, modifiers = 0;
};

/// The input of one frame that the viewer handles itself, besides handing it to ImGui.
struct FrameInput {
    std::optional<KeyPress> pressed;
    std::optional<std::filesystem::path> dropped;
};

/// The window, its GL context and ImGui. Positions and sizes are in the framebuffer's pixels unless they say not.
class Window {
public:
    /// Throws Error if there is no display or no OpenGL 3.3.
    explicit Window(const Settings& settings);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Returns when something has happened, wake() has been called, or the time is up.
    void wait(double seconds);
    /// Any thread may call this.
    static void wake();

    FrameInput begin_frame(double ui_scale);
    /// Draws ImGui's panels over whatever has been drawn.
    void draw_panels();
    /// What has been drawn and not yet presented.
    Image capture() const;
    void present();

    std::array<int, 2> size() const;
    bool visible() const;
    /// False while a Wayland compositor has yet to show the last frame.
    bool can_draw() const { return frame_requests_.frame_is_wanted(); }
    /// Whether it has been exposed, resized or woken since the last frame.
    bool disturbed() const;
    /// True once for each time that the user asks the window manager to close it.
    bool take_close_request();
    void bring_back();
    void set_title(const std::string& title);
    void toggle_full_screen();
    /// In screen coordinates.
    void resize(int width, int height);
    void wait_for_vertical_blank(bool wait);
    void remember_geometry(Settings& settings) const;
    /// The name of what draws OpenGL.
    std::string gl_renderer() const;

    /// These take GLFW's events, and the benchmark's.
    void on_key(int key, int scancode, int action, int modifiers);
    void on_text(unsigned character);
    void on_button(int button, bool down);
    /// `pixel` is empty when the pointer leaves the window.
    void on_pointer(std::optional<Position> pixel);
    void on_wheel(double notches);
    /// Whether any event is still waiting for its frame.
    bool has_input() const;

private:
    struct Library {
        Library();
        ~Library();
    };
    struct Destroy {
        void operator()(GLFWwindow* window) const;
    };

    enum class EventKind { key, text, button, pointer, wheel };
    struct Event {
        EventKind kind;
        std::function<void()> send;
    };

    void send_next_events();
    void listen();

    Library library_;
    std::unique_ptr<GLFWwindow, Destroy> window_;
    FrameRequests frame_requests_;
    bool is_paced_ = false;
    std::deque<Event> events_;
    FrameInput input_;
    float scale_ = 0;
    std::string title_;
    Settings windowed_; ///< The geometry from before going full screen.
};

} // namespace kiln::viewer
