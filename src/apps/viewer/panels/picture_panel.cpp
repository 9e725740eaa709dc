#include "apps/viewer/panels/edit_widgets.hpp"
#include "apps/viewer/panels/ui.hpp"
#include "flame/looks.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

struct ToneControl {
    const char* label;
    double Flame::*value;
    double least, greatest;
    ImGuiSliderFlags flags;
    const char* help;
};

constexpr std::array tone_controls{
    ToneControl{"Brightness", &Flame::brightness, 0.05, 1000, ImGuiSliderFlags_Logarithmic, ""},
    ToneControl{"Gamma", &Flame::gamma, 0.1, 10, 0, "Higher values bring out the faint parts."},
    ToneControl{"Gamma threshold", &Flame::gamma_threshold, 0, 0.2, 0,
                "Below this density gamma eases off, which hides stray samples."},
    ToneControl{"Vibrancy", &Flame::vibrancy, 0, 2, 0, "At 1, gamma leaves saturation alone. At 0 it washes it out."},
    ToneControl{"Highlight power", &Flame::highlight_power, -1, 2, 0,
                "How the brightest parts fade to white. At -1 each channel just clips."},
};

void draw_tone(Session& session) {
    for (const ToneControl& control : tone_controls) {
        double value = *session.document().flame().*control.value;
        if (slider(control.label, value, control.least, control.greatest, "%.3f",
                   control.flags | ImGuiSliderFlags_AlwaysClamp, control.help))
            session.edit(control.label, [&](Flame& flame) {
                flame.*control.value = value;
                flame.stated.highlight_power |= control.value == &Flame::highlight_power;
                flame.stated.gamma_threshold |= control.value == &Flame::gamma_threshold;
            });
    }

    std::array<float, 3> background{};
    std::ranges::copy(session.document().flame()->background, background.begin());
    const std::array before = background;
    ImGui::ColorEdit3(field("Background").c_str(), background.data(),
                      ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
    // ImGui reports a change on every frame while the text is being typed.
    if (background != before)
        session.edit("Background", [&](Flame& flame) { std::ranges::copy(background, flame.background.begin()); });
    landmark("Background");

    if (button("Reset tone", ImGui::GetContentRegionAvail().x)) {
        const Flame& saved = session.editor().origin();
        session.edit("Reset tone", [&](Flame& flame) {
            for (const ToneControl& control : tone_controls) flame.*control.value = saved.*control.value;
            flame.background = saved.background;
            flame.stated = saved.stated;
        });
    }
}

void draw_frame_controls(Session& session) {
    double degrees = std::remainder(session.document().flame()->rotate, 360.0);
    if (slider("Rotation", degrees, -180, 180, "%.1f°", ImGuiSliderFlags_AlwaysClamp))
        session.edit("Rotate the frame", [&](Flame& flame) { flame.rotate = degrees; });
    const auto clicked =
        button_row({{"Fit the flame", "Brings the whole of the flame into view."},
                    {"Set the frame", "Makes what is in view the flame's frame.", !session.views_frame()}});
    if (clicked == 0) session.fit();
    if (clicked == 1) session.set_frame_to_view();
}

} // namespace

void draw_picture_panel(Ui& ui) {
    Session& session = ui.session;
    heading("Tone");
    draw_tone(session);

    heading("Frame");
    draw_frame_controls(session);

    heading("Refining");
    slider("Quality", session.quality(), min_quality, greatest_quality, "%.0f",
           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp, "Samples per pixel at which rendering stops.");

    heading("Flame");
    std::string name = session.document().flame()->name;
    if (ImGui::InputText(field("Name").c_str(), &name))
        session.edit("Rename", [&](Flame& flame) { flame.name = name; });
    landmark("Name");
    const Flame& flame = *session.document().flame();
    paragraph(fmt::format("{} xform{}{} · saved at {} × {} · {} look", flame.xforms.size(),
                          flame.xforms.size() == 1 ? "" : "s", flame.final_xform ? " and a final one" : "", flame.width,
                          flame.height, name_of(session.document().look())));
}

} // namespace kiln::viewer
