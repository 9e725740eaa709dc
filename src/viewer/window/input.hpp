#pragma once

#include "viewer/model/camera.hpp"

#include <deque>
#include <filesystem>
#include <optional>
#include <variant>

namespace kiln::viewer {

/// Keys, modifiers and buttons are GLFW's.
struct KeyEvent {
    int key = 0, modifiers = 0;
    bool down = true;
};
struct ButtonEvent {
    int button = 0, modifiers = 0;
    bool down = true;
};
struct MoveEvent {
    std::optional<Position> pixel; ///< Empty when the pointer leaves the window.
};
struct WheelEvent {
    double notches = 0;
};
struct TextEvent {
    unsigned character = 0;
};
struct DropEvent {
    std::filesystem::path path;
};
using Event = std::variant<KeyEvent, ButtonEvent, MoveEvent, WheelEvent, TextEvent, DropEvent>;

/// What a frame's events hold besides what ImGui takes.
struct FrameInput {
    std::optional<KeyEvent> pressed;
    std::optional<std::filesystem::path> dropped;
};

/// ImGui sees only the state of keys and buttons at each frame, so a slow frame would lose a quick click or start a
/// drag where it ended. This deals events out so that no frame has two that depend on their order.
class InputQueue {
public:
    void push(Event event) { events_.push_back(std::move(event)); }
    bool empty() const { return events_.empty(); }

    /// Sets ImGui's input for the coming frame.
    FrameInput deal();

private:
    std::deque<Event> events_;
    std::optional<Position> pointer_;
    std::array<bool, 3> buttons_{};
};

} // namespace kiln::viewer
