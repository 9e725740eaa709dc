// The timeline's menus for a key and for the timing.

#include "apps/viewer/panels/timeline.hpp"
#include "apps/viewer/state/keys.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr double max_typed_frames = 1e6;

/// Draws a labelled number whose change is applied when the drag or the typing ends.
void draw_pending_number(Ui& ui, const char* label, double current, double minimum, double maximum, const char* format,
                         std::string_view help, const PendingEdit::Apply& apply) {
    auto& pending = ui.local<PendingEdit>();
    field(label, help);
    if (double value = pending.value_or(label, current); number(label, value, 0.25, minimum, format)) {
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) value = std::round(value);
        pending.set(ui.state, label, std::clamp(value, minimum, maximum), apply);
    }
}

void draw_length(Ui& ui) {
    Player& player = ui.state.player;
    const MovieKind kind = player.timing.kind;
    if (bool loops = player.keys_loop(); kind == MovieKind::keyframes) {
        field("", {});
        if (ImGui::Checkbox("Loop to the first key", &loops))
            set_loop_length(ui.state,
                            loops ? std::optional(double(player.frame_count()) + usual_key_spacing) : std::nullopt);
        name_item("Loop to the first key");
        if (!player.keys_loop()) return;
    }
    constexpr int usual_length = 160;
    const bool is_sequence = kind == MovieKind::sequence;
    draw_pending_number(
        ui, "Length", is_sequence ? player.timing.length.value_or(usual_length) : double(player.frame_count()), 2,
        max_typed_frames, "%.0f frames",
        is_sequence ? "Of each loop and each transition. Until this is set, flames keep their own timing." : "",
        [kind](ViewerState& state, double frames) {
            if (kind == MovieKind::loop || kind == MovieKind::keyframes)
                set_loop_length(state, std::round(frames));
            else
                state.player.timing.length = int(std::lround(frames));
        });
}

void draw_turning_xforms(ViewerState& state) {
    field("Xforms that turn", "A loop turns each of these xforms once.");
    const float left = ImGui::GetCursorPosX(), side = ImGui::GetFrameHeight();
    for (std::size_t index = 0; index < state.layer().xforms.size(); ++index) {
        if (index > 0) ImGui::SameLine(0, px(4));
        if (ImGui::GetContentRegionAvail().x < side) {
            ImGui::NewLine();
            ImGui::SetCursorPosX(left);
        }
        const bool turns = state.layer().xforms[index].animate != 0;
        ImGui::PushStyleColor(ImGuiCol_Button,
                              turns ? faded(colour_of_xform(state.layer(), index), 130) : colour::inset);
        ImGui::PushStyleColor(ImGuiCol_Text, turns ? colour::text : colour::faint);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, ImGui::GetStyle().FramePadding.y));
        if (ImGui::Button(std::to_string(index + 1).c_str(), {side, side}))
            state.edit_layer("Turn xform", [&](Layer& layer) { layer.xforms[index].animate = !turns; });
        ImGui::PopStyleVar();
        ImGui::PopStyleColor(2);
        name_item(fmt::format("turn {}", index + 1));
    }
}

} // namespace

void draw_key_menu(Ui& ui) {
    ViewerState& state = ui.state;
    text(fmt::format("Key {} of {}", state.document().index() + 1, state.document().size()), Font::strong);
    draw_pending_number(ui, key_frame_label, state.flame().time, -max_typed_frames, max_typed_frames, "%.6g", "",
                        move_key);

    const std::array<std::string, 4> easings{"Even", "Slow start", "Slow end", "Slow start and end"};
    if (const auto chosen = drop_down("Easing", easings, std::size_t(state.flame().loop.easing.value_or(Easing::none)),
                                      "The pace of the blend from this key to the next."))
        state.edit("Easing", [&](Flame& flame) {
            flame.loop.easing = *chosen == 0 ? std::nullopt : std::optional(Easing(*chosen));
        });
    field("Path", "A curved path to the next key also follows the keys on either side, so that it has no corners.");
    const Interpolation path = state.flame().blend.interpolation.value_or(Interpolation::linear);
    if (const auto clicked =
            segments(std::array{"Straight", "Curved"}, std::size_t(path), ImGui::GetContentRegionAvail().x))
        state.edit("Path", [&](Flame& flame) { flame.blend.interpolation = Interpolation(*clicked); });

    const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    const bool duplicates = button("Duplicate key", half);
    tooltip("Puts a copy at the playhead, or half way to the next key.");
    ImGui::SameLine();
    const bool deletes = button("Delete key", half);
    if (!duplicates && !deletes) return;
    duplicates ? duplicate_key(state) : delete_key(state);
    ImGui::CloseCurrentPopup();
}

void draw_timing_menu(Ui& ui) {
    Player& player = ui.state.player;
    const MovieKind kind = player.timing.kind;
    draw_pending_number(ui, "Frames a second", player.frames_per_second(), 1, 120, "%.4g", "", set_frame_rate);
    draw_length(ui);
    if (double stagger = player.timing.stagger.value_or(0);
        !is_of_one_flame(kind) && slider("Stagger", stagger, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp,
                                         "At 0 the xforms change together, and at 1 one after another."))
        player.timing.stagger = stagger;
    if (kind == MovieKind::loop || kind == MovieKind::sequence) draw_turning_xforms(ui.state);
}

} // namespace kiln::viewer
