// The flame's palette: its stops, and the sliders that adjust it.

#include "apps/viewer/panels/editing_panels.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

using editing::Editor;

constexpr float bar_inset = 7, bar_height = 40, marker_height = 20;

struct SelectedStop {
    std::size_t index = 0;
};

void set_stops(ViewerState& state, const char* what, const std::vector<Stop>& stops) {
    state.with_editor([&](Editor& editor) { editor.set_stops(what, stops); });
}

void draw_marker(ImVec2 tip, ImU32 fill, ImU32 edge) {
    const std::array outline{tip, tip + px(6, 6), tip + px(6, 18), tip + px(-6, 18), tip + px(-6, 6)};
    ImGui::GetWindowDrawList()->AddConvexPolyFilled(outline.data(), int(outline.size()), fill);
    ImGui::GetWindowDrawList()->AddPolyline(outline.data(), int(outline.size()), edge, ImDrawFlags_Closed, px(1.5F));
}

/// Marks each xform's colour index above the palette.
void draw_xform_marks(const Layer& layer, ImVec2 corner, float width) {
    const std::vector<Xform>& xforms = layer.xforms;
    for (std::size_t xform = 0; xform < xforms.size(); ++xform) {
        if (xforms[xform].colour_speed == 0) continue;
        const ImVec2 tip = corner + ImVec2(width * float(std::clamp(xforms[xform].colour, 0.0, 1.0)), -px(1));
        ImGui::GetWindowDrawList()->AddTriangleFilled(tip, tip + px(-4, -6), tip + px(4, -6),
                                                      colour_of_xform(layer, xform));
    }
}

void draw_palette_bar(ViewerState& state, std::size_t& selected) {
    std::vector<Stop> stops = state.editor().stops();
    ImGui::Dummy(px(0, 5));
    const ImVec2 corner = ImGui::GetCursorScreenPos() + px(bar_inset, 0);
    const float width = ImGui::GetContentRegionAvail().x - 2 * px(bar_inset), step = width / (gradient_entries - 1);
    const auto x_of = [&](const Stop& stop) { return corner.x + std::round(step * float(stop.entry)); };
    const float pointer = ImGui::GetMousePos().x;
    const auto entry = int(std::clamp(std::round((pointer - corner.x) / step), 0.0F, gradient_entries - 1.0F));

    ImGui::InvisibleButton("stops", {-FLT_MIN, px(bar_height + marker_height)});
    name_item("palette");
    tooltip("Drag a stop to move it, and double-click to add one. The first change makes the palette a blend of these "
            "stops. The marks above are the xforms' colours.");
    const auto nearest =
        std::ranges::min_element(stops, {}, [&](const Stop& stop) { return std::abs(x_of(stop) - pointer); });
    const bool on_stop = std::abs(x_of(*nearest) - pointer) <= px(bar_inset);
    if (ImGui::IsItemActivated()) selected = std::size_t(nearest - stops.begin());
    if (ImGui::IsItemActivated() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !on_stop) {
        selected = stops.size();
        stops.push_back({entry, sample_palette(state.layer().palette, (entry + 0.5) / gradient_entries)});
        set_stops(state, "Add stop", stops);
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
        stops.at(selected).entry = entry;
        set_stops(state, "Move stop", stops);
    }

    draw_palette(state.layer().palette, corner, {width, px(bar_height)});
    draw_xform_marks(state.layer(), corner, width);
    const auto mark = [&](const Stop& stop, ImU32 edge) {
        draw_marker({x_of(stop), corner.y + px(bar_height)}, opaque(stop.colour), edge);
    };
    for (const Stop& stop : stops) mark(stop, colour::faint);
    mark(stops.at(selected), IM_COL32_WHITE);
}

void draw_stop(ViewerState& state, std::size_t selected) {
    std::vector<Stop> stops = state.editor().stops();
    Rgba& colour = stops.at(selected).colour;
    std::array channels{float(colour.r), float(colour.g), float(colour.b)};
    const std::string id = field("Stop");
    ImGui::SetNextItemWidth(-px(22));
    ImGui::ColorEdit3(id.c_str(), channels.data(), ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
    name_item("Stop");
    if (const Rgba picked{channels[0], channels[1], channels[2], colour.a}; opaque(picked) != opaque(colour)) {
        colour = picked;
        set_stops(state, "Colour stop", stops);
    }
    ImGui::SameLine(0, 0);
    if (quiet_button("×", "Remove this stop.")) {
        stops.erase(stops.begin() + long(selected));
        set_stops(state, "Remove stop", stops);
    }
}

void draw_adjustment(ViewerState& state) {
    PaletteAdjustment by = state.editor().colouring().adjustment;
    const auto apply = [&](const char* what) {
        state.with_editor([&](Editor& editor) { editor.adjust_palette(what, by); });
    };
    const auto control = [&](const char* label, double& value, double scale, double reach, const char* format) {
        double shown = value * scale;
        if (!slider(label, shown, -reach, reach, format, ImGuiSliderFlags_AlwaysClamp)) return false;
        value = shown / scale;
        return true;
    };
    if (double rotation = by.rotation; control("Rotate", rotation, 1, gradient_entries / 2.0, "%.0f")) {
        by.rotation = int(std::lround(rotation));
        apply("Rotate palette");
    }
    if (control("Hue", by.hue, 360, 180, "%.0f°")) apply("Hue");
    if (control("Saturation", by.saturation, 100, 100, "%.0f%%")) apply("Saturation");
    if (control("Lightness", by.brightness, 100, 100, "%.0f%%")) apply("Lightness");
    if (control("Contrast", by.contrast, 100, 100, "%.0f%%")) apply("Contrast");
}

void draw_colour_panel(Ui& ui) {
    ViewerState& state = ui.state;
    draw_layer_chooser(state);
    std::size_t& selected = ui.local<SelectedStop>().index;
    selected = std::min(selected, state.editor().colouring().stops.size() - 1);
    draw_palette_bar(state, selected);
    draw_stop(state, std::min(selected, state.editor().colouring().stops.size() - 1));
    draw_adjustment(state);
    draw_controls(ui, editing::ControlGroup::palette);

    const bool is_adjusted = state.editor().colouring().adjustment != PaletteAdjustment{};
    const auto clicked = button_row({{"Reset", "Puts the five sliders back.", is_adjusted},
                                     {"Reverse", ""},
                                     {"From a picture…", "Takes the main colours of a PNG or a JPEG."},
                                     {"Save…", "Adds the palette to a pack of your own."}});
    if (clicked == 0) state.with_editor([](Editor& editor) { editor.adjust_palette("Reset sliders", {}); });
    if (clicked == 1) state.edit_layer("Reverse palette", [](Layer& layer) { std::ranges::reverse(layer.palette); });
    if (clicked == 2) ui.dialog = &open_picture_dialog;
    if (clicked == 3) ui.dialog = &save_palettes_dialog;
    draw_palette_browser(ui);
}

const AddPanel colour_tab{SidebarTab{"Colour", 0, 2, draw_colour_panel}};

} // namespace
} // namespace kiln::viewer
