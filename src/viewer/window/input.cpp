#include "viewer/window/input.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

namespace kiln::viewer {
namespace {

void set_modifiers(ImGuiIO& io, int modifiers) {
    io.KeyCtrl = modifiers & GLFW_MOD_CONTROL;
    io.KeyShift = modifiers & GLFW_MOD_SHIFT;
    io.KeyAlt = modifiers & GLFW_MOD_ALT;
}

/// An event's modifiers are those from before it.
int modifiers_after(const KeyEvent& event) {
    int own = 0;
    if (event.key == GLFW_KEY_LEFT_CONTROL || event.key == GLFW_KEY_RIGHT_CONTROL) own = GLFW_MOD_CONTROL;
    if (event.key == GLFW_KEY_LEFT_SHIFT || event.key == GLFW_KEY_RIGHT_SHIFT) own = GLFW_MOD_SHIFT;
    if (event.key == GLFW_KEY_LEFT_ALT || event.key == GLFW_KEY_RIGHT_ALT) own = GLFW_MOD_ALT;
    return event.down ? event.modifiers | own : event.modifiers & ~own;
}

} // namespace

FrameInput InputQueue::deal() {
    ImGuiIO& io = ImGui::GetIO();
    FrameInput input;
    const std::size_t kind = empty() ? 0 : events_.front().index();
    // Moves, notches and characters add up. A key or button has a frame to itself.
    for (bool more = true; more && !empty() && events_.front().index() == kind; events_.pop_front()) {
        const Event& event = events_.front();
        if (const auto* move = std::get_if<MoveEvent>(&event)) {
            pointer_ = move->pixel;
        } else if (const auto* wheel = std::get_if<WheelEvent>(&event)) {
            io.MouseWheel += float(wheel->notches);
        } else if (const auto* text = std::get_if<TextEvent>(&event)) {
            io.AddInputCharacter(text->character);
        } else if (const auto* drop = std::get_if<DropEvent>(&event)) {
            input.dropped = drop->path;
        } else if (const auto* button = std::get_if<ButtonEvent>(&event)) {
            if (std::size_t(button->button) < buttons_.size()) buttons_.at(button->button) = button->down;
            set_modifiers(io, button->modifiers);
            more = false;
        } else if (const auto* key = std::get_if<KeyEvent>(&event)) {
            if (key->key >= 0) io.KeysDown[key->key] = key->down;
            set_modifiers(io, modifiers_after(*key));
            if (key->down) input.pressed = *key;
            more = false;
        }
    }
    io.MousePos = pointer_ ? ImVec2(float(pointer_->x), float(pointer_->y)) : ImVec2(-FLT_MAX, -FLT_MAX);
    std::ranges::copy(buttons_, io.MouseDown);
    return input;
}

} // namespace kiln::viewer
