// The progress of the exports, and the list of those that wait.

#include "apps/viewer/panels/panels.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

void draw_pause_button(Exporter& exporter) {
    if (button(exporter.paused() ? "Resume" : "Pause export", px(104))) exporter.set_paused(!exporter.paused());
}

void draw_export_queue(Ui& ui) {
    Exporter& exporter = ui.state.exporter;
    const std::vector<const Exporter::Entry*> entries = exporter.entries();
    const float row = ImGui::GetFrameHeightWithSpacing();
    ImGui::BeginChild("entries", {0, std::clamp(ImGui::GetIO().DisplaySize.y - px(170), row, row * 8)});
    draw_visible_rows(entries.size(), row, [&](std::size_t index) {
        const Exporter::Entry& entry = *entries[index];
        ImGui::PushID(&entry);
        const float name_width = ImGui::GetContentRegionAvail().x - px(200);
        text_at(ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetStyle().FramePadding.y),
                entry.path.filename().string(), Font::body, colour::text, name_width);
        ImGui::Dummy({name_width, ImGui::GetFrameHeight()});
        tooltip(entry.path.string());
        ImGui::SameLine();
        ImGui::ProgressBar(float(entry.progress), {px(100), 0}, index > 0 ? "Waiting" : nullptr);
        ImGui::SameLine();
        if (button("Remove", -FLT_MIN)) exporter.cancel(entry);
        ImGui::PopID();
    });
    ImGui::EndChild();
    draw_pause_button(exporter);
    ImGui::SameLine();
    if (button("Cancel all")) exporter.cancel_all();
    ImGui::SameLine(ImGui::GetContentRegionMax().x - px(96));
    if (primary_button("Close", px(96)) || entries.empty()) ui.dialog = nullptr;
}

const Dialog export_queue_dialog{"Export queue", 520, draw_export_queue};

} // namespace

std::string rough_duration(double seconds) {
    if (seconds < 5) return "a few seconds";
    if (seconds < 90) return fmt::format("about {:.0f} s", 5 * std::round(seconds / 5));
    if (seconds < 90 * 60) return fmt::format("about {:.0f} min", seconds / 60);
    return seconds < 48 * 3600 ? fmt::format("about {:.1f} h", seconds / 3600)
                               : fmt::format("about {:.0f} days", seconds / 86'400);
}

std::string export_status(const Exporter& exporter) {
    const std::vector<const Exporter::Entry*> entries = exporter.entries();
    if (entries.empty()) return "";
    const double seconds = entries[0]->seconds_left;
    return fmt::format("{} {}\nTime left: {}{}", exporter.paused() ? "Paused:" : "Exporting",
                       excerpt(entries[0]->path.filename().string()),
                       seconds > 0 ? rough_duration(seconds) : "not known yet",
                       entries.size() > 1 ? fmt::format("; {} more queued", entries.size() - 1) : "");
}

void draw_export_controls(Ui& ui) {
    Exporter& exporter = ui.state.exporter;
    const std::vector<const Exporter::Entry*> entries = exporter.entries();
    if (entries.empty()) return;
    ImGui::ProgressBar(float(entries[0]->progress), {px(104), 0});
    if (ui.viewport.width > px(380)) ImGui::SameLine();
    draw_pause_button(exporter);
    ImGui::SameLine();
    if (entries.size() == 1 && button("Cancel export")) exporter.cancel_all();
    if (entries.size() > 1 && button("Queue…")) ui.dialog = &export_queue_dialog;
}

} // namespace kiln::viewer
