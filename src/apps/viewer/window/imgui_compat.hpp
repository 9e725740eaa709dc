#pragma once
// Everything that differs between the versions of Dear ImGui that distributions ship: 1.86, and 1.90 or later.

#include <imgui.h>

#include <span>
#include <string_view>

struct GLFWwindow;

namespace kiln::viewer {

struct FontSource {
    std::string_view bytes; ///< A font file, which must outlive ImGui.
    float pixels;
};

/// Sets ImGui's fonts, of which the first is the default. A later call may change only their sizes.
void load_fonts(std::span<const FontSource> sources);
float size_of(const ImFont& font);
void push_font(ImFont* font);

ImTextureID imgui_texture(unsigned gl_texture);
/// Whether the key went down on this frame.
bool key_pressed(ImGuiKey key);

/// Starts ImGui's GLFW back end without installing its callbacks, which the window calls when each event's turn comes.
void start_glfw_back_end(GLFWwindow* window);
void begin_glfw_frame();

/// The send functions hand one event to the back end. `key` is GLFW's code for the key's position on the keyboard, and
/// `printed` the code of the letter on it.
void send_key(GLFWwindow* window, int key, int printed, int scancode, bool down);
void send_pointer(GLFWwindow* window, ImVec2 position);
void send_button(GLFWwindow* window, int button, bool down);

} // namespace kiln::viewer
