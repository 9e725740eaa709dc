#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"
#include "flame/advice.hpp"
#include "flame/look.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

void draw_tone(ViewerState& state) {
    const Tone tone = state.flame().tone;
    const Look look = state.look();
    const auto control = [&](const char* label, auto Tone::*setting, double value, double minimum, double maximum,
                             const char* help, ImGuiSliderFlags flags = 0) {
        if (slider(label, value, minimum, maximum, "%.3f", flags | ImGuiSliderFlags_AlwaysClamp, help))
            state.edit(label, [&](Flame& flame) { flame.tone.*setting = value; });
    };
    control("Brightness", &Tone::brightness, tone.brightness, 0.05, 1000, "", ImGuiSliderFlags_Logarithmic);
    control("Gamma", &Tone::gamma, tone.gamma, 0.1, 10, "Higher values bring out the faint parts.");
    control("Gamma threshold", &Tone::gamma_threshold, gamma_threshold_of(tone, look), 0, 0.2,
            "Below this density gamma eases off, which hides stray samples.");
    control("Vibrancy", &Tone::vibrancy, tone.vibrancy, 0, 2,
            "At 1, gamma leaves saturation alone. At 0 it washes it out.");
    if (values_of(look).has_radial_filter) {
        control("Contrast", &Tone::contrast, tone.contrast, 0.05, 10, "", ImGuiSliderFlags_Logarithmic);
        control("Saturation", &Tone::saturation, tone.saturation, 0, 2, "");
        control("White level", &Tone::white_level, tone.white_level, 20, 500, "Lower values make colours stronger.");
    } else {
        control("Highlight power", &Tone::highlight_power, highlight_power_of(tone, look), -1, 2,
                "How the brightest parts fade to white. At -1 each channel just clips.");
    }

    if (Rgb background = tone.background; colour_field("Background", background))
        state.edit("Background", [&](Flame& flame) {
            flame.tone.background = background;
            flame.tone.gradient.reset();
        });
    if (tone.gradient) paragraph("The background is a gradient. Choosing a colour replaces it.");

    if (button("Reset tone", ImGui::GetContentRegionAvail().x)) {
        // This panel has no control for the curves, so it leaves them alone.
        Tone saved = state.editor().origin().tone;
        saved.curves = tone.curves;
        state.edit("Reset tone", [&](Flame& flame) { flame.tone = saved; });
    }
}

void draw_frame_controls(ViewerState& state) {
    double degrees = std::remainder(state.flame().camera.rotate, 360.0);
    if (slider("Rotation", degrees, -180, 180, "%.1f°", ImGuiSliderFlags_AlwaysClamp))
        state.edit("Rotate the frame", [&](Flame& flame) { flame.camera.rotate = degrees; });
    const auto clicked =
        button_row({{"Fit the flame", "Brings the whole of the flame into view."},
                    {"Set the frame", "Makes what is in view the flame's frame.", !state.views_frame()}});
    if (clicked == 0) state.fit();
    if (clicked == 1) state.set_frame_to_view();
}

void draw_picture_panel(Ui& ui) {
    ViewerState& state = ui.state;
    draw_curve_note(state, state.flame().animation.motion_curves);
    heading("Tone");
    draw_tone(state);

    heading("Frame");
    draw_frame_controls(state);

    heading("Refining");
    slider("Quality", state.quality(), min_quality, max_quality, "%.0f",
           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp, "Samples per pixel at which rendering stops.");

    heading("Flame");
    std::string name = state.flame().info.name;
    if (ImGui::InputText(field("Name").c_str(), &name))
        state.edit("Rename", [&](Flame& flame) { flame.info.name = name; });
    name_item("Name");
    paragraph(fmt::format("{} · saved at {} × {} · {} look", summary_of_xforms(state.flame()),
                          state.flame().camera.width, state.flame().camera.height, name_of(state.look())));
    const std::vector<std::string> looks{"The flame's own", "flam3", "Apophysis", "Fractorium", "JWildfire"};
    if (const auto chosen = drop_down("Look", looks, std::size_t(state.options.look), "Whose picture to draw.")) {
        state.options.look = Look(*chosen);
        state.thumbnails.clear();
    }
}

const AddPanel picture_tab{SidebarTab{"Picture", 1, 1, draw_picture_panel}};

} // namespace
} // namespace kiln::viewer
