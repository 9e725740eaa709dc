// The line along the bottom of both workspaces: the device, the mode, its speed and losses, and the progress.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/state/statistics_text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

std::string activity_of(const ViewerState& state) {
    if (state.documents.saving() || state.second_pack.saving()) return "Saving";
    const LiveStatus& status = state.status();
    if (!status.error.empty()) return "Stopped";
    if (status.draft) return "Draft";
    return status.progress >= 1 ? "Done" : fmt::format("{:.0f}%", std::floor(100 * status.progress));
}

void draw_status_line(Ui& ui, const Rect& place) {
    const ViewerState& state = ui.state;
    const LiveStatus& status = state.status();
    const Throughput total = Throughput::of(status.statistics);
    const bool is_lossy = can_lose(state.mode());
    std::string mode(is_lossy ? "racy (+=)" : name_of(state.mode()));
    if (state.mode() == Mode::automatic && status.spec.options.mode == Mode::automatic &&
        status.statistics.mode != Mode::automatic)
        mode += fmt::format(": {}", name_of(status.statistics.mode));

    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, ImVec2(0, 0));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, is_lossy ? IM_COL32(72, 18, 24, 245) : colour::panel);
    begin_panel("status", place, no_scrolling);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);

    // The columns have fixed widths, so that changing figures do not move their neighbours.
    ImVec2 corner = to_imgui({place.left + px(12), place.top + px(4)});
    const auto column = [&](const std::string& words, ImU32 tint, float width) {
        text_at(corner, words, Font::small, tint, width - px(8));
        corner.x += width;
    };
    const float bar_width = px(place.width > px(760) ? 120 : 50);
    const std::string device = state.device().name();
    column(device, colour::muted,
           std::min(width_of(device, Font::small) + px(24), float(place.width) - bar_width - px(400)));
    column(mode, colour_of(state.mode()), px(90));
    column(abbreviated(current_throughput(status).iteration_rate()) + " iterations/s", colour::muted, px(124));
    column(total.lost ? percentage(total.lost_fraction()) + " lost" : "No updates lost",
           total.lost ? colour::danger : colour::muted, px(110));

    const ImVec2 bar = to_imgui({place.right() - px(12) - bar_width, place.centre().y - px(2)});
    const std::string activity = activity_of(state);
    text_at({bar.x - px(8) - width_of(activity, Font::small), corner.y}, activity, Font::small, colour::muted);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(bar, bar + ImVec2(bar_width, px(4)), colour::line);
    list.AddRectFilled(bar, bar + ImVec2(bar_width * float(status.progress), px(4)),
                       status.working ? colour::accent : colour::faint);
    ImGui::End();
}

const AddPanel status_line{Dock{Dock::Side::status, [](Ui&) { return px(24); }, draw_status_line}};

} // namespace

Throughput current_throughput(const LiveStatus& status) {
    const auto& record = status.mode_statistics.of(status.spec.options.mode);
    return record && !record->stale ? record->throughput : Throughput::of(status.statistics);
}

} // namespace kiln::viewer
