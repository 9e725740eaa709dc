#include "apps/viewer/window/theme.hpp"

#include "apps/viewer/window/resources.hpp"

#include <cmath>

namespace kiln::viewer {
namespace {

float current_scale = 1;

void set_colours(ImGuiStyle& style) {
    const auto set = [&](std::initializer_list<ImGuiCol> uses, ImU32 value) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set({ImGuiCol_Text}, colour::text);
    set({ImGuiCol_TextDisabled}, colour::muted);
    set({ImGuiCol_WindowBg}, colour::panel);
    set({ImGuiCol_PopupBg}, IM_COL32(28, 29, 36, 255));
    set({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong}, colour::line);
    set({ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableHeaderBg, ImGuiCol_SliderGrab,
         ImGuiCol_SliderGrabActive},
        0);
    set({ImGuiCol_FrameBg, ImGuiCol_Button}, faded(IM_COL32_WHITE, 18));
    set({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab},
        faded(IM_COL32_WHITE, 32));
    set({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered,
         ImGuiCol_ScrollbarGrabActive},
        faded(IM_COL32_WHITE, 46));
    set({ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavHighlight, ImGuiCol_DragDropTarget}, colour::accent);
    set({ImGuiCol_Header, ImGuiCol_TextSelectedBg}, faded(colour::accent, 70));
    set({ImGuiCol_ModalWindowDimBg}, faded(IM_COL32_BLACK, 130));
}

} // namespace

ImU32 colour_of(Mode mode) {
    switch (mode) {
    case Mode::atomic: return IM_COL32(104, 170, 255, 255);
    case Mode::racy: return colour::danger;
    case Mode::packed: return IM_COL32(190, 150, 255, 255);
    case Mode::tiled: return colour::good;
    default: return colour::accent;
    }
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[int(which)]; }

float px(float points) { return std::round(points * current_scale); }

void apply_theme(float scale) {
    current_scale = scale;
    ImGuiStyle style;
    style.WindowPadding = {14, 12};
    style.FramePadding = {10, 5};
    style.ItemSpacing = {8, 6};
    style.ItemInnerSpacing = {8, 4};
    style.CellPadding = {4, 2};
    style.WindowMinSize = {8, 8};
    style.WindowRounding = style.PopupRounding = 10;
    style.FrameRounding = style.ChildRounding = style.ScrollbarRounding = 6;
    style.GrabMinSize = 1;
    style.ScrollbarSize = 10;
    set_colours(style);
    style.ScaleAllSizes(scale);
    ImGui::GetStyle() = style;

    const std::string_view regular = embedded(viewer_fonts(), "Inter-Regular.otf"),
                           bold = embedded(viewer_fonts(), "Inter-SemiBold.otf");
    load_fonts(std::array<FontSource, 4>{{{regular, px(16)}, {regular, px(15)}, {bold, px(16)}, {bold, px(21)}}});
}

} // namespace kiln::viewer
