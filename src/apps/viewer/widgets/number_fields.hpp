#pragma once
// The fields that hold a number. Each takes typed arithmetic, and Tab goes from one to the next. Each returns whether
// it has changed the value.

#include <imgui.h>

#include <string>
#include <string_view>

namespace kiln::viewer {

/// A number to drag, by `speed` a pixel, or to click and type. `name` is its landmark and is not drawn.
bool number(const std::string& name, double& value, double speed, double minimum = -DBL_MAX,
            const char* format = "%.6g");

/// A labelled row with a slider, which Ctrl+click types into. A logarithmic one must start above 0.
bool slider(const char* label, double& value, double minimum, double maximum, const char* format,
            ImGuiSliderFlags flags = 0, std::string_view help = {});
/// A labelled row with a slider over `count` steps. It shows `shown` in place of a number, and cannot be typed into.
bool step_slider(const char* label, int& step, int count, const std::string& shown, std::string_view help);

/// Whether a field of any kind has the keyboard, or is about to get it.
bool is_typing();

} // namespace kiln::viewer
