// The Layers tab, and the choice of a layer that other tabs share.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/xforms.hpp"
#include "util/text.hpp"

namespace kiln::viewer {
namespace {

std::string label_of_layer(const Flame& flame, std::size_t index) {
    const Layer& layer = flame.layers[index];
    return fmt::format("{} of {}{}{}", index + 1, flame.layers.size(),
                       layer.name.empty() ? "" : ": " + excerpt(layer.name),
                       layer.xforms.empty() ? " (empty)"
                       : layer.visible      ? ""
                                            : " (hidden)");
}

void select_layer(ViewerState& state, std::size_t index) {
    state.with_editor([&](editing::Editor& editor) { editor.select_layer(index); });
}

void draw_layer_list(ViewerState& state) {
    constexpr std::size_t max_rows = 8;
    const auto flame = state.document().flame();
    const float row = ImGui::GetFrameHeightWithSpacing();
    ImGui::BeginChild("layers", {0, row * float(std::min(flame->layers.size(), max_rows))});
    draw_visible_rows(flame->layers.size(), row, [&](std::size_t index) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float width = ImGui::GetContentRegionAvail().x;
        ImGui::PushID(int(index));
        if (ImGui::Selectable("##layer", index == state.editor().layer_index(), 0, {0, ImGui::GetFrameHeight()}))
            select_layer(state, index);
        ImGui::PopID();
        name_item(fmt::format("layer {}", index + 1));
        const Layer& layer = flame->layers[index];
        text_at(corner + px(6, 5), label_of_layer(*flame, index), Font::body,
                layer.is_drawn() ? colour::text : colour::muted, width - px(110));
        draw_palette(layer.palette, corner + ImVec2(width - px(96), px(4)), px(90, 18));
    });
    ImGui::EndChild();
}

void draw_layers_panel(Ui& ui) {
    ViewerState& state = ui.state;
    if (state.flame().info.app != SourceApp::jwildfire) {
        paragraph(
            "A layer is a set of xforms with its own palette, whose light is added to the others'. Only JWildfire's "
            "flames have layers.");
        draw_look_button(ui, "Use JWildfire's look", Look::jwildfire);
        if (state.flame().layers.size() == 1) return;
    }
    draw_layer_list(state);
    const auto clicked = button_row({{"Add layer", "It starts as a gasket."},
                                     {"Duplicate layer", ""},
                                     {"Delete layer", "", state.flame().layers.size() > 1}});
    state.with_editor([&](editing::Editor& editor) {
        if (clicked == 0) editor.add_layer(editing::starting_flame().first_layer());
        if (clicked == 1) editor.add_layer(editor.layer());
        if (clicked == 2) editor.delete_layer();
    });
    ImGui::PushID(int(state.editor().layer_index()));
    if (std::string name = state.layer().name; text_field("Layer name", name, "None"))
        state.edit_layer("Name the layer", [&](Layer& layer) { layer.name = name; });
    draw_curve_note(state, state.layer().motion_curves);
    draw_controls(ui, editing::ControlGroup::layer);
    ImGui::PopID();
    paragraph("The Xforms, Xaos and Colour tabs edit the selected layer.");
}

const AddPanel layers_tab{SidebarTab{"Layers", 1, 0, draw_layers_panel}};

} // namespace

void draw_layer_chooser(ViewerState& state) {
    const auto flame = state.document().flame();
    if (flame->layers.size() == 1) return;
    std::vector<std::string> labels;
    while (labels.size() < flame->layers.size()) labels.push_back(label_of_layer(*flame, labels.size()));
    if (const auto chosen =
            drop_down("Layer", labels, state.editor().layer_index(), "Each layer has its own xforms and palette."))
        select_layer(state, *chosen);
}

} // namespace kiln::viewer
