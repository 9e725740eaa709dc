#include "apps/viewer/widgets/number_fields.hpp"

#include "apps/viewer/state/arithmetic.hpp"
#include "apps/viewer/widgets/widgets.hpp"
#include "util/error.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace kiln::viewer {
namespace {

/// The state of the number that is being typed. Only one field has the keyboard at a time.
struct TypedNumber {
    double first_value = 0;
    std::string first_text, text;
    bool is_valid = true;
    int requested_on_frame = -10; ///< The last frame on which a click asked for the keyboard.
};

TypedNumber typed_number;

/// The value follows the text as it is typed. While the text is no number, the value is what it was at first.
void draw_typed_text(const char* id, double& value, double minimum, double maximum) {
    TypedNumber& typed = typed_number;
    ImGui::PushStyleColor(ImGuiCol_Text, typed.is_valid ? colour::text : colour::danger);
    const bool edited = ImGui::InputText(id, &typed.text, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleColor();
    if (!edited) return;
    const std::optional<double> result = evaluate(typed.text);
    typed.is_valid = result.has_value();
    value = result && typed.text != typed.first_text ? std::clamp(*result, minimum, maximum) : typed.first_value;
}

/// Draws an invisible text field, to which Tab or a click can give the keyboard.
void draw_waiting_text(const char* id, double value) {
    std::string digits = fmt::format("{:.10g}", value + 0);
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 0);
    ImGui::InputText(id, &digits, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    if (ImGui::IsItemActive()) typed_number = {value, digits, digits};
}

/// ImGui's own drags and sliders read typed text with scanf, so a text field of ours lies under each. `draw_control`
/// draws the drag or slider, which gets the mouse because it comes first. What is typed is clamped to the range.
bool draw_number(const std::string& name, double& value, double minimum, double maximum, bool click_types,
                 const std::function<void(double&)>& draw_control) {
    constexpr const char* text_id = "##text";
    const double before = value;
    const float width = ImGui::CalcItemWidth();
    ImGui::PushID(name.c_str());
    ImGui::BeginGroup();
    ImGui::PushItemWidth(width);
    ImGui::SetNextItemWidth(width);
    if (ImGui::GetActiveID() == ImGui::GetID(text_id)) {
        draw_typed_text(text_id, value, minimum, maximum);
    } else {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        draw_control(value);
        const ImGuiIO& io = ImGui::GetIO();
        const bool clicked = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                             !ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left, io.MouseDragThreshold / 2);
        ImGui::SetCursorScreenPos(corner);
        if ((click_types && clicked) || (io.KeyCtrl && ImGui::IsItemActivated())) {
            value = before;
            typed_number.requested_on_frame = ImGui::GetFrameCount();
            ImGui::SetKeyboardFocusHere();
        }
        draw_waiting_text(text_id, value);
    }
    ImGui::PopItemWidth();
    ImGui::EndGroup();
    ImGui::PopID();
    name_item(name);
    return value != before;
}

/// Fills a slider between two fractions of its width, in place of a knob that would cover its number.
void fill_slider(double fraction, double start = 0) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(), size{ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
    const auto across = [&](double part) { return std::round(size.x * float(std::clamp(part, 0.0, 1.0))); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(corner + ImVec2(across(std::min(fraction, start)), 0),
                      corner + ImVec2(across(std::max(fraction, start)), size.y), true);
    list.AddRectFilled(corner, corner + size, faded(colour::accent, 84), ImGui::GetStyle().FrameRounding);
    list.PopClipRect();
}

} // namespace

bool number(const std::string& name, double& value, double speed, double minimum, const char* format) {
    const double maximum = DBL_MAX;
    return draw_number(name, value, minimum, maximum, true, [&](double& dragged) {
        // A drag adds up floats, whose error would show in the last digits.
        if (ImGui::DragScalar("##drag", ImGuiDataType_Double, &dragged, float(speed), &minimum, &maximum, format,
                              ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
            dragged = std::round(dragged * 1e6) / 1e6 + 0;
        if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    });
}

bool slider(const char* label, double& value, double minimum, double maximum, const char* format,
            ImGuiSliderFlags flags, std::string_view help) {
    field(label, help);
    const bool clamps = flags & ImGuiSliderFlags_AlwaysClamp;
    return draw_number(label, value, clamps ? minimum : -DBL_MAX, clamps ? maximum : DBL_MAX, false, [&](double& slid) {
        fill_slider(flags & ImGuiSliderFlags_Logarithmic
                        ? std::log(std::max(slid, minimum) / minimum) / std::log(maximum / minimum)
                        : (slid - minimum) / (maximum - minimum),
                    minimum == -maximum ? 0.5 : 0);
        ImGui::SliderScalar("##slider", ImGuiDataType_Double, &slid, &minimum, &maximum, format,
                            flags | ImGuiSliderFlags_NoInput);
    });
}

bool step_slider(const char* label, int& step, int count, const std::string& shown, std::string_view help) {
    const std::string id = field(label, help);
    fill_slider(double(step) / (count - 1));
    const bool changed = ImGui::SliderInt(id.c_str(), &step, 0, count - 1, "", ImGuiSliderFlags_NoInput);
    name_item(label);
    const float middle = (ImGui::GetItemRectMin().x + ImGui::GetItemRectMax().x) / 2;
    text_at({middle - width_of(shown) / 2, ImGui::GetItemRectMin().y + ImGui::GetStyle().FramePadding.y}, shown,
            Font::body, colour::text);
    return changed;
}

bool is_typing() {
    // ImGui takes a frame to move the keyboard, and another to report it.
    const bool text_is_active = ImGui::IsAnyItemActive() && ImGui::GetInputTextState(ImGui::GetActiveID());
    return ImGui::GetIO().WantTextInput || text_is_active ||
           ImGui::GetFrameCount() <= typed_number.requested_on_frame + 1;
}

} // namespace kiln::viewer
