// What is drawn over the picture while two modes are compared: their labels, the legend, and a pixel's counts.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/state/statistics_text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float mode_label_width = 160, legend_width = 520;

void draw_mode_label(Ui& ui, int side, Position anchor) {
    ViewerState& state = ui.state;
    const Mode mode = side ? state.settings.rival : state.settings.mode;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 10));
    begin_floating_panel(side ? "rival" : "chosen", anchor, {side ? 0.0F : 1.0F, 0});
    ImGui::SetNextItemWidth(px(mode_label_width));
    push_font(font(Font::strong));
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(mode));
    const bool listing = ImGui::BeginCombo("##mode", can_lose(mode) ? "racy  (+=)" : name_of(mode).data());
    ImGui::PopStyleColor();
    if (listing) {
        for (const ModeChoice& choice : mode_choices) {
            if (!ImGui::Selectable(name_of(choice.mode).data(), choice.mode == mode)) continue;
            if (side)
                state.settings.rival = choice.mode;
            else
                state.set_mode(choice.mode);
        }
        ImGui::EndCombo();
    }
    ImGui::PopFont();

    const auto& record = state.status().mode_statistics.of(mode);
    const Throughput total = record ? Throughput::of(record->total) : Throughput{};
    text(!record      ? "…"
         : total.lost ? percentage(total.lost_fraction()) + " lost"
                      : "Nothing lost",
         Font::large, total.lost ? colour::danger : colour::text);
    text(abbreviated(record ? record->throughput.iteration_rate() : 0) + " iterations/s", Font::small, colour::muted);
    ImGui::End();
    ImGui::PopStyleVar();
}

void draw_loss_scale(float width) {
    constexpr int steps = 32;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    for (int step = 0; step < steps; ++step) {
        const float from = float(step) / steps, to = float(step + 1) / steps;
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(corner + ImVec2(from * width, 0),
                                                            corner + ImVec2(to * width, px(10)), heat_colour(from),
                                                            heat_colour(to), heat_colour(to), heat_colour(from));
    }
    for (int decade = 0; decade <= loss_decades; ++decade) {
        const std::string label = fmt::format("{:g}%", 100 * std::pow(10.0, decade - loss_decades));
        const float along = float(decade) / loss_decades;
        text_at(corner + ImVec2(along * (width - width_of(label, Font::small)), px(14)), label, Font::small,
                colour::muted);
    }
    ImGui::Dummy({width, px(30)});
}

void draw_legend(Ui& ui, Mode mode, Mode rival) {
    ViewerState& state = ui.state;
    const float width = std::clamp(float(ui.viewport.width) - px(40), px(120), px(legend_width));
    begin_floating_panel("legend", {ui.viewport.centre().x, ui.viewport.bottom() - px(ui.picture_only ? 10 : 0)},
                         {0.5F, 1});
    if (state.comparison() == Comparison::loss) {
        const Mode mapped = mapped_side(mode, rival) ? rival : mode;
        paragraph(fmt::format("Share of each pixel's updates that {} lost; grey lost none", name_of(mapped)),
                  Font::strong, colour::text, width);
        draw_loss_scale(width);
    } else if (state.comparison() == Comparison::difference) {
        paragraph(fmt::format("Difference between {} and {}; black is none", name_of(mode), name_of(rival)),
                  Font::strong, colour::text, width);
        slider("Amplified", state.difference_gain, 1, 255, "%.0f×",
               ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    } else {
        paragraph("The same samples on both sides", Font::strong, colour::text, width);
    }
    const ModeStatistics& statistics = state.status().mode_statistics;
    const auto &of_mode = statistics.of(mode), &of_rival = statistics.of(rival);
    if (of_mode && of_rival && mode != rival)
        paragraph(comparison_summary(mode, *of_mode, rival, *of_rival), Font::body, colour::text, width);
    ImGui::End();
}

void draw_pixel_counts(const PixelCounts& counts, const std::array<Mode, 2>& modes) {
    ImGui::BeginTooltip();
    text(with_commas(counts.made) + " deposits made", Font::strong);
    for (std::size_t side = 0; side < modes.size(); ++side) {
        const u64 held = counts.held[side];
        text(name_of(modes.at(side)), Font::body, colour_of(modes.at(side)));
        ImGui::SameLine(px(76));
        text("holds " + with_commas(held));
        if (held >= counts.made) continue;
        ImGui::SameLine();
        text(percentage(double(counts.made - held) / double(counts.made)) + " lost", Font::body, colour::danger);
    }
    ImGui::EndTooltip();
}

} // namespace

void draw_comparison(Ui& ui, double top) {
    const ViewerState& state = ui.state;
    if (state.comparison() == Comparison::none || state.measuring()) return;

    const double reach = std::min(double(px(mode_label_width + 28)), ui.viewport.width / 2);
    const double across = state.comparison() == Comparison::split ? state.divider : 0.5;
    const double middle = ui.viewport.left + std::clamp(across * ui.viewport.width, reach, ui.viewport.width - reach);
    draw_mode_label(ui, 0, {middle - px(8), top});
    draw_mode_label(ui, 1, {middle + px(8), top});
    draw_legend(ui, state.settings.mode, state.settings.rival);

    const LiveStatus& status = state.status();
    if (state.hovered && status.probed && status.spec.rival)
        draw_pixel_counts(*status.probed, {status.spec.options.mode, *status.spec.rival});
}

} // namespace kiln::viewer
