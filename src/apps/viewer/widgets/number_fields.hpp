#pragma once
// Fields that hold a number. They accept typed arithmetic, and return whether they have changed the value.

#include <imgui.h>

#include <string>
#include <string_view>

namespace kiln::viewer {

/// Draws a number to drag, by `speed` a pixel, or to click and type. `name` is for name_item() and is not drawn.
bool number(const std::string& name, double& value, double speed, double minimum = -DBL_MAX,
            const char* format = "%.6g");

/// Draws a labelled slider, which Ctrl+click types into. A logarithmic slider must start above 0.
bool slider(const char* label, double& value, double minimum, double maximum, const char* format,
            ImGuiSliderFlags flags = 0, std::string_view help = {});
/// Draws a labelled slider of `count` steps. It shows `shown` in place of a number, and cannot be typed into.
bool step_slider(const char* label, int& step, int count, const std::string& shown, std::string_view help);

/// Whether a field of any kind has the keyboard, or is about to get it.
bool is_typing();

} // namespace kiln::viewer
