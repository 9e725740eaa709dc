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
    double Tone::*value;
    double least, greatest;
    ImGuiSliderFlags flags;
    const char* help;
};

constexpr std::array tone_controls{
    ToneControl{"Brightness", &Tone::brightness, 0.05, 1000, ImGuiSliderFlags_Logarithmic, ""},
    ToneControl{"Gamma", &Tone::gamma, 0.1, 10, 0, "Higher values bring out the faint parts."},
    ToneControl{"Gamma threshold", &Tone::gamma_threshold, 0, 0.2, 0,
                "Below this density gamma eases off, which hides stray samples."},
    ToneControl{"Vibrancy", &Tone::vibrancy, 0, 2, 0, "At 1, gamma leaves saturation alone. At 0 it washes it out."},
    ToneControl{"Highlight power", &Tone::highlight_power, -1, 2, 0,
                "How the brightest parts fade to white. At -1 each channel just clips."},
};

void draw_tone(Session& session) {
    for (const ToneControl& control : tone_controls) {
        double value = session.document().flame()->tone.*control.value;
        if (slider(control.label, value, control.least, control.greatest, "%.3f",
                   control.flags | ImGuiSliderFlags_AlwaysClamp, control.help))
            session.edit(control.label, [&](Flame& flame) {
                flame.tone.*control.value = value;
                flame.stated.highlight_power |= control.value == &Tone::highlight_power;
                flame.stated.gamma_threshold |= control.value == &Tone::gamma_threshold;
            });
    }

    std::array<float, 3> background{};
    std::ranges::copy(session.document().flame()->tone.background, background.begin());
    const std::array before = background;
    ImGui::ColorEdit3(field("Background").c_str(), background.data(),
                      ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
    // ImGui reports a change on every frame while the text is being typed.
    if (background != before)
        session.edit("Background", [&](Flame& flame) { std::ranges::copy(background, flame.tone.background.begin()); });
    landmark("Background");

    if (button("Reset tone", ImGui::GetContentRegionAvail().x)) {
        const Flame& saved = session.editor().origin();
        session.edit("Reset tone", [&](Flame& flame) {
            for (const ToneControl& control : tone_controls) flame.tone.*control.value = saved.tone.*control.value;
            flame.tone.background = saved.tone.background;
            flame.stated = saved.stated;
        });
    }
}

void draw_frame_controls(Session& session) {
    double degrees = std::remainder(session.document().flame()->camera.rotate, 360.0);
    if (slider("Rotation", degrees, -180, 180, "%.1f°", ImGuiSliderFlags_AlwaysClamp))
        session.edit("Rotate the frame", [&](Flame& flame) { flame.camera.rotate = degrees; });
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
    std::string name = session.document().flame()->info.name;
    if (ImGui::InputText(field("Name").c_str(), &name))
        session.edit("Rename", [&](Flame& flame) { flame.info.name = name; });
    landmark("Name");
    const Flame& flame = *session.document().flame();
    paragraph(fmt::format("{} xform{}{} · saved at {} × {} · {} look", flame.first_layer().xforms.size(),
                          flame.first_layer().xforms.size() == 1 ? "" : "s",
                          flame.first_layer().final_xform ? " and a final one" : "", flame.camera.width,
                          flame.camera.height, name_of(session.document().look())));
}

} // namespace kiln::viewer
