// Draws the controls that flame/editing/controls lists, and says what keeps one from acting.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/transfer.hpp"
#include "flame/motion_curves.hpp"
#include "flame/settings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln::viewer {
namespace {

using editing::Control;
using editing::ControlGroup;

/// Controls refer to a flame that they can write to, so they are read from a copy, which is made once for each edit.
struct ListedFlame {
    std::shared_ptr<const Flame> original;
    Flame copy;
};

std::vector<Control> listed_controls(Ui& ui, ControlGroup group) {
    auto& [original, copy] = ui.local<ListedFlame>();
    const auto& flame = ui.state.document().flame();
    if (std::exchange(original, flame) != flame) copy = *flame;
    const editing::Editor& editor = ui.state.editor();
    return editing::controls_of(group, copy, ui.state.look(), {editor.layer_index(), editor.selected()});
}

/// Returns whether the control's value has changed.
bool draw_control(Control& control) {
    using Kind = Control::Kind;
    const auto [kind, minimum, maximum] = control.range;
    if (kind == Kind::colour) return colour_field(control.label, std::get<Rgb>(control.value));
    auto& value = std::get<double>(control.value);
    const auto slide = [&](const char* format, ImGuiSliderFlags flags) {
        return slider(control.label, value, control.range.minimum, control.range.maximum, format, flags, control.help);
    };
    constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;
    switch (kind) {
    case Kind::slider: return slide("%.3f", clamped);
    case Kind::logarithmic: return slide(value < 100 ? "%.3f" : "%.0f", clamped | ImGuiSliderFlags_Logarithmic);
    case Kind::fraction: return slide("%.3f", 0);
    case Kind::degrees: return slide("%.1f°", 0);
    case Kind::whole: return slide("%.0f", 0);
    case Kind::number:
        field(control.label, control.help);
        return number(control.label, value, 0.005 * std::max(std::abs(value), 0.4), minimum);
    case Kind::toggle: {
        bool is_on = value != 0;
        const bool changed = check_field(control.label, is_on, control.help);
        value = is_on;
        return changed;
    }
    default: {
        const auto chosen = drop_down(control.label, control.choices, std::size_t(value), control.help);
        if (chosen) value = double(*chosen);
        return chosen.has_value();
    }
    }
}

/// Shows the palette under the slider that is the last item, with a mark at a colour index.
void draw_palette_under(const Palette& palette, double index) {
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    draw_palette(palette, corner + ImVec2(0, size.y), {size.x, px(8)});
    const ImVec2 tip = corner + ImVec2(size.x * float(std::clamp(index, 0.0, 1.0)), size.y + px(3));
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip, tip + px(-5, -7), tip + px(5, -7), colour::text);
    ImGui::Dummy(px(0, 2));
}

} // namespace

void draw_controls(Ui& ui, ControlGroup group) {
    ViewerState& state = ui.state;
    ImGui::PushID(int(group));
    for (Control& control : listed_controls(ui, group)) {
        if (draw_control(control)) {
            state.edit(control.label, [&](Flame& flame) {
                for (const std::size_t xform : state.editor().selection())
                    editing::set_control(group, flame, state.look(), {state.editor().layer_index(), xform},
                                         control.label, control.value);
            });
        }
        if (control.label == std::string_view("Colour index"))
            draw_palette_under(state.layer().palette, std::get<double>(control.value));
    }
    ImGui::PopID();
}

void draw_control_section(Ui& ui, const char* title, ControlGroup group, bool starts_open) {
    if (!listed_controls(ui, group).empty() && section(title, starts_open)) draw_controls(ui, group);
}

void draw_curve_note(ViewerState& state, const std::vector<MotionCurve>& curves) {
    if (curves.empty() || !has_motion_curves(state.flame(), state.look())) return;
    std::string names;
    for (const MotionCurve& curve : curves)
        if (curve.enabled) names += (names.empty() ? "" : ", ") + excerpt(curve.name);
    paragraph("Motion curves overrule some of these controls: " + names, Font::small, colour::warning);
    if (button("Remove all curves", -FLT_MIN))
        state.edit("Remove motion curves", [&](Flame& flame) { flame = at_own_frame(flame, state.look()); });
    tooltip("Every number keeps the value that it has in this picture.");
}

void draw_look_button(Ui& ui, const char* label, Look look) {
    ViewerState& state = ui.state;
    const SourceApp app = values_of(look).app;
    if (button(label, -FLT_MIN)) {
        state.edit("Change the look", [&](Flame& flame) { flame = editing::converted(flame, app); });
        if (state.flame().info.app == app) state.options.look = Look::automatic;
    }
    tooltip(fmt::format("The flame is then drawn and saved as one of {}'s, so its picture may change.", keyword(app)));
}

} // namespace kiln::viewer
