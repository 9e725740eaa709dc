#include "apps/viewer/panels/edit_widgets.hpp"
#include "apps/viewer/panels/ui.hpp"
#include "flame/look.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

void draw_tone(Session& session) {
    const Tone tone = session.document().flame()->tone;
    const Look look = session.document().look();
    const auto control = [&](const char* label, auto Tone::*setting, double value, double minimum, double maximum,
                             const char* help, ImGuiSliderFlags flags = 0) {
        if (slider(label, value, minimum, maximum, "%.3f", flags | ImGuiSliderFlags_AlwaysClamp, help))
            session.edit(label, [&](Flame& flame) { flame.tone.*setting = value; });
    };
    control("Brightness", &Tone::brightness, tone.brightness, 0.05, 1000, "", ImGuiSliderFlags_Logarithmic);
    control("Gamma", &Tone::gamma, tone.gamma, 0.1, 10, "Higher values bring out the faint parts.");
    control("Gamma threshold", &Tone::gamma_threshold, gamma_threshold_of(tone, look), 0, 0.2,
            "Below this density gamma eases off, which hides stray samples.");
    control("Vibrancy", &Tone::vibrancy, tone.vibrancy, 0, 2,
            "At 1, gamma leaves saturation alone. At 0 it washes it out.");
    control("Highlight power", &Tone::highlight_power, highlight_power_of(tone, look), -1, 2,
            "How the brightest parts fade to white. At -1 each channel just clips.");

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
        // The curves have their own panel.
        Tone saved = session.editor().origin().tone;
        saved.curves = tone.curves;
        session.edit("Reset tone", [&](Flame& flame) { flame.tone = saved; });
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
