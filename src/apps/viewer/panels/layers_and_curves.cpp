// The controls that only JWildfire's flames need, which several tabs share.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"
#include "flame/motion_curves.hpp"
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

} // namespace

void draw_layer_chooser(ViewerState& state) {
    const auto flame = state.document().flame();
    if (flame->layers.size() == 1) return;
    const std::size_t selected = state.editor().layer_index();
    std::vector<std::string> labels;
    while (labels.size() < flame->layers.size()) labels.push_back(label_of_layer(*flame, labels.size()));
    if (const auto chosen = drop_down("Layer", labels, selected, "Each layer has its own xforms and palette."))
        state.with_editor([&](editing::Editor& editor) { editor.select_layer(*chosen); });

    ImGui::PushID(int(selected));
    if (double weight = state.layer().weight;
        slider("Layer weight", weight, 0, 2, "%.3f", 0, "It multiplies the layer's colours."))
        state.edit_layer("Layer weight", [&](Layer& layer) { layer.weight = weight; });
    if (bool visible = state.layer().visible; ImGui::Checkbox(field("Visible").c_str(), &visible))
        state.edit_layer("Show or hide the layer", [&](Layer& layer) { layer.visible = visible; });
    name_item("Visible");
    ImGui::PopID();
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

} // namespace kiln::viewer
