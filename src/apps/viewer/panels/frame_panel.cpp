// The flame's frame: its size and place, how it is shown, and the 3D camera.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/limits.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

using editing::ControlGroup;

/// A run of resizings all start from one flame, so that typing a size digit by digit leaves no rounding in the scale.
struct Resizing {
    std::shared_ptr<const Flame> before, after;
};

void resize_frame(Ui& ui, double width, double height) {
    auto& run = ui.local<Resizing>();
    if (run.after != ui.state.document().flame()) run.before = ui.state.document().flame();
    const auto side = [](double pixels) {
        return int(std::clamp<double>(std::round(pixels), 1, limits::picture_side));
    };
    ui.state.edit("Resize the frame", [&](Flame& flame) {
        flame = *run.before;
        resize(flame, {side(width), side(height)}, Fit::width);
    });
    run.after = ui.state.document().flame();
}

void draw_size(Ui& ui) {
    double width = ui.state.flame().camera.width, height = ui.state.flame().camera.height;
    field("Size", "In pixels. The frame keeps its width, and another shape shows more or less above and below.");
    if (number_pair({"Frame width", "Frame height"}, width, height, 2, 1)) resize_frame(ui, width, height);

    constexpr std::array shape_names{"16:9", "3:2", "4:3", "1:1", "4:5", "2:3", "9:16"};
    constexpr std::array shapes{9.0 / 16, 2.0 / 3, 3.0 / 4, 1.0, 5.0 / 4, 3.0 / 2, 16.0 / 9};
    const auto shape = std::ranges::find(shapes, height, [&](double ratio) { return std::round(width * ratio); });
    if (const auto clicked =
            segments(shape_names, std::size_t(shape - shapes.begin()), ImGui::GetContentRegionAvail().x))
        resize_frame(ui, width, width * shapes.at(*clicked));

    constexpr std::array size_names{"720p", "1080p", "4K", "8K", "A4", "Phone"};
    constexpr std::array<std::pair<double, double>, 6> sizes{
        {{1280, 720}, {1920, 1080}, {3840, 2160}, {7680, 4320}, {3508, 2480}, {1080, 2340}}};
    const auto size = std::ranges::find(sizes, std::pair(width, height));
    if (const auto clicked = segments(size_names, std::size_t(size - sizes.begin()), ImGui::GetContentRegionAvail().x))
        resize_frame(ui, sizes.at(*clicked).first, sizes.at(*clicked).second);
}

void choose_style(const char* label, const auto& styles, int& index, std::string_view help) {
    std::vector<std::string> names;
    names.reserve(styles.size());
    for (const auto& style : styles) names.emplace_back(style.name);
    if (const auto chosen = drop_down(label, names, std::size_t(index), help)) index = int(*chosen);
}

void draw_camera_3d(Ui& ui) {
    if (!values_of(ui.state.look()).has_3d_camera) {
        paragraph("flam3's look has no 3D camera. Fractorium's is the nearest one that has.");
        return draw_look_button(ui, "Use Fractorium's look", Look::fractorium);
    }
    bool& orbits = ui.local<CanvasOptions>().orbits;
    const auto clicked = button_row(
        {{"Orbit", "A drag on the picture sets the pitch and the yaw. Ctrl+drag does so in any tab.", true, orbits},
         {"Face on", "Takes away the pitch, the yaw and the bank."}});
    if (clicked == 0) orbits = !orbits;
    if (clicked == 1) {
        ui.state.edit("Face on", [](Flame& flame) {
            Camera3d& view = flame.camera.view3d;
            view.pitch = view.yaw = view.bank = 0;
        });
    }
    draw_controls(ui, ControlGroup::camera_3d);
}

void draw_frame_panel(Ui& ui) {
    ViewerState& state = ui.state;
    draw_curve_note(state, state.flame().animation.motion_curves);
    draw_size(ui);
    draw_controls(ui, ControlGroup::frame);
    const auto clicked =
        button_row({{"Fit the flame", "Brings the whole of the flame into view."},
                    {"Set the frame", "Makes what is in view the flame's frame.", !state.views_frame()}});
    if (clicked == 0) state.fit();
    if (clicked == 1) state.set_frame_to_view();
    choose_style("Show the frame", frame_styles, state.settings.frame_style, "This holds in every tab.");
    choose_style("Guides", guide_styles, state.settings.guides, "They appear wherever the frame is shown.");

    if (section("3D camera")) draw_camera_3d(ui);
    draw_control_section(ui, "Focus and fog", ControlGroup::focus);
}

const AddPanel frame_tab{SidebarTab{"Frame", 1, 1, draw_frame_panel}};

} // namespace
} // namespace kiln::viewer
