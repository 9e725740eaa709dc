#pragma once

#include "apps/viewer/rendering/modes.hpp"
#include "apps/viewer/window/imgui_compat.hpp"

namespace kiln::viewer {

namespace colour {
inline constexpr ImU32 text = IM_COL32(232, 233, 238, 255), muted = IM_COL32(146, 151, 165, 255),
                       faint = IM_COL32(98, 103, 117, 255);
inline constexpr ImU32 panel = IM_COL32(20, 21, 26, 245), inset = IM_COL32(255, 255, 255, 11),
                       line = IM_COL32(255, 255, 255, 24);
inline constexpr ImU32 accent = IM_COL32(255, 148, 66, 255), danger = IM_COL32(255, 104, 112, 255),
                       warning = IM_COL32(250, 204, 84, 255), good = IM_COL32(98, 212, 156, 255);
} // namespace colour

ImU32 colour_of(Mode mode);

constexpr ImU32 faded(ImU32 opaque, int alpha) {
    return (opaque & ~IM_COL32_A_MASK) | ImU32(alpha) << IM_COL32_A_SHIFT;
}

enum class Font { body, small, strong, large };

ImFont* font(Font which);

/// Builds ImGui's style and fonts for `scale` pixels to a point.
void apply_theme(float scale);

/// Converts points, in which all of the layout is given, to whole pixels.
float px(float points);
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }

} // namespace kiln::viewer
