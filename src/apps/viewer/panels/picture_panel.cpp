// How the flame's samples become its final picture.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/advice.hpp"

namespace kiln::viewer {
namespace {

using editing::ControlGroup;

void draw_look(Ui& ui) {
    ViewerState& state = ui.state;
    const std::vector<std::string> looks{"The flame's own", "flam3", "Apophysis", "Fractorium", "JWildfire"};
    if (const auto chosen = drop_down("Look", looks, std::size_t(state.options.look),
                                      "Whose picture to draw. It holds for every flame, and is not saved.")) {
        state.options.look = Look(*chosen);
        state.thumbnails.clear();
    }
    if (state.look() != look_of(state.flame())) draw_look_button(ui, "Save this look in the flame", state.look());
}

void draw_tone(Ui& ui) {
    ViewerState& state = ui.state;
    draw_controls(ui, ControlGroup::tone);
    if (button("Reset tone", -FLT_MIN))
        state.edit("Reset tone", [&](Flame& flame) { flame.tone = state.editor().origin().tone; });
    tooltip("The tone, the background and the curves go back to how they were opened or last saved.");
}

void draw_picture_panel(Ui& ui) {
    ViewerState& state = ui.state;
    if (std::string name = state.flame().info.name; text_field("Name", name))
        state.edit("Rename", [&](Flame& flame) { flame.info.name = name; });
    draw_look(ui);
    paragraph(fmt::format("{} · {} look", summary_of_xforms(state.flame()), name_of(state.look())));
    draw_curve_note(state, state.flame().animation.motion_curves);
    if (section("Tone")) draw_tone(ui);
    if (section("Background")) {
        check_field("Transparent", state.options.transparent,
                    "Shows the picture over a chequerboard, and Export offers it so. It is not saved in the flame.");
        draw_controls(ui, ControlGroup::background);
    }
    if (section("Curves", false)) draw_tone_curves(ui);
    draw_control_section(ui, "Filter", ControlGroup::filter);
    if (section("Samples", false)) {
        slider("Live quality", state.quality(), min_quality, max_quality, "%.0f",
               ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp,
               "Samples per pixel at which the live picture stops.");
        draw_controls(ui, ControlGroup::sampling);
    }
    draw_control_section(ui, "Post symmetry", ControlGroup::post_symmetry);
    draw_control_section(ui, "Post blur", ControlGroup::post_blur);
}

const AddPanel picture_tab{SidebarTab{"Picture", 1, 2, draw_picture_panel}};

} // namespace
} // namespace kiln::viewer
