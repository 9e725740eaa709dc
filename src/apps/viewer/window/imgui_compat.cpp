#include "apps/viewer/window/imgui_compat.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#if IMGUI_VERSION_NUM < 19200 && __has_include(<imgui_freetype.h>)
#include <imgui_freetype.h>
#define KILN_HINTED_FONTS
#endif

#include <algorithm>
#include <array>
#include <cstdint>

namespace kiln::viewer {
namespace {

void add_font(const FontSource& source) {
    // The glyphs to load: Latin, Greek, Cyrillic, punctuation, arrows and minus.
    static constexpr ImWchar ranges[] = {0x20,   0x24f,  0x370,  0x52f,  0x1e00, 0x1eff, 0x2010, 0x2026,
                                         0x2190, 0x2195, 0x21ba, 0x21bb, 0x2212, 0x2212, 0};
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
#ifdef KILN_HINTED_FONTS
    atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    config.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
    atlas.AddFontFromMemoryTTF(const_cast<char*>(source.bytes.data()), int(source.bytes.size()), source.pixels, &config,
                               ranges);
}

} // namespace

// ImTextureID is a pointer before 1.91.4 and an integer from then on, and only this cast makes both.
ImTextureID imgui_texture(unsigned gl_texture) { return ImTextureID(std::uintptr_t(gl_texture)); } // NOLINT

#if IMGUI_VERSION_NUM >= 19200 // A font is drawn at any size on demand.

void load_fonts(std::span<const FontSource> sources) {
    ImVector<ImFont*>& fonts = ImGui::GetIO().Fonts->Fonts;
    if (fonts.empty()) std::ranges::for_each(sources, add_font);
    for (int index = 0; index < fonts.Size; ++index) fonts[index]->LegacySize = sources[index].pixels;
    ImGui::GetStyle().FontSizeBase = sources[0].pixels;
}

float size_of(const ImFont& font) { return font.LegacySize; }

void push_font(ImFont* font) { ImGui::PushFont(font, size_of(*font)); }

#else

void load_fonts(std::span<const FontSource> sources) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const bool has_texture = atlas.IsBuilt();
    atlas.Clear();
    std::ranges::for_each(sources, add_font);
    if (!has_texture) return;
    // Only the texture is made again. Version 1.86 draws nothing into new vertex buffers, as it keeps the old ones'
    // sizes.
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}

float size_of(const ImFont& font) { return font.FontSize; }

void push_font(ImFont* font) { ImGui::PushFont(font); }

#endif

#if IMGUI_VERSION_NUM >= 19000 // The back end turns each callback into an event.

namespace {

std::array<bool, GLFW_KEY_LAST + 1> keys_down{};

} // namespace

bool key_pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key, false); }

void start_glfw_back_end(GLFWwindow* window) {
    ImGui::GetIO().ConfigInputTrickleEventQueue = false;
    ImGui_ImplGlfw_InitForOpenGL(window, false);
    // While the back end believes that the pointer is outside, it polls a position that is not in the window's pixels.
    ImGui_ImplGlfw_CursorEnterCallback(window, GLFW_TRUE);
}

void begin_glfw_frame() {
    ImGui_ImplGlfw_NewFrame();
    // The back end polls the modifier keys, whose state may be ahead of the events that have been sent so far.
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(ImGuiMod_Ctrl, keys_down[GLFW_KEY_LEFT_CONTROL] || keys_down[GLFW_KEY_RIGHT_CONTROL]);
    io.AddKeyEvent(ImGuiMod_Shift, keys_down[GLFW_KEY_LEFT_SHIFT] || keys_down[GLFW_KEY_RIGHT_SHIFT]);
    io.AddKeyEvent(ImGuiMod_Alt, keys_down[GLFW_KEY_LEFT_ALT] || keys_down[GLFW_KEY_RIGHT_ALT]);
    io.AddKeyEvent(ImGuiMod_Super, keys_down[GLFW_KEY_LEFT_SUPER] || keys_down[GLFW_KEY_RIGHT_SUPER]);
}

void send_key(GLFWwindow* window, int key, int, int scancode, bool down) {
    if (key != GLFW_KEY_UNKNOWN) keys_down.at(key) = down;
    ImGui_ImplGlfw_KeyCallback(window, key, scancode, down ? GLFW_PRESS : GLFW_RELEASE, 0);
}

void send_pointer(GLFWwindow* window, ImVec2 position) {
    ImGui_ImplGlfw_CursorPosCallback(window, position.x, position.y);
}

void send_button(GLFWwindow* window, int button, bool down) {
    ImGui_ImplGlfw_MouseButtonCallback(window, button, down ? GLFW_PRESS : GLFW_RELEASE, 0);
}

#elif IMGUI_VERSION_NUM < 18700 // The back end polls the mouse, and so runs ahead of the window's queue.

namespace {

ImVec2 pointer_position;
std::array<bool, ImGuiMouseButton_COUNT> buttons_down{};

} // namespace

bool key_pressed(ImGuiKey key) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false); }

void start_glfw_back_end(GLFWwindow* window) { ImGui_ImplGlfw_InitForOpenGL(window, false); }

void begin_glfw_frame() {
    ImGui_ImplGlfw_NewFrame();
    ImGui::GetIO().MousePos = pointer_position;
    std::ranges::copy(buttons_down, ImGui::GetIO().MouseDown);
}

void send_key(GLFWwindow* window, int, int printed, int scancode, bool down) {
    ImGui_ImplGlfw_KeyCallback(window, printed, scancode, down ? GLFW_PRESS : GLFW_RELEASE, 0);
}

void send_pointer(GLFWwindow*, ImVec2 position) { pointer_position = position; }

void send_button(GLFWwindow*, int button, bool down) {
    if (button < ImGuiMouseButton_COUNT) buttons_down.at(button) = down;
}

#else
#error "The viewer needs Dear ImGui 1.86, or else 1.90 or later"
#endif

} // namespace kiln::viewer
