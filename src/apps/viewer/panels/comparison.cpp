// What is drawn over the picture while two modes are compared: their labels, the legend, and a pixel's counts.

#include "apps/viewer/model/wording.hpp"
#include "apps/viewer/panels/ui.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float mode_label_width = 160, legend_width = 520;

void draw_mode_label(Ui& ui, int side, Position anchor) {
    Session& session = ui.session;
    const Mode mode = side ? session.settings.rival : session.settings.mode;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 10));
    begin_floating_card(side ? "rival" : "chosen", anchor, {side ? 0.0F : 1.0F, 0});
    ImGui::SetNextItemWidth(px(mode_label_width));
    push_font(font(Font::strong));
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(mode));
    const bool listing = ImGui::BeginCombo("##mode", can_lose(mode) ? "racy  (+=)" : name_of(mode).data());
    ImGui::PopStyleColor();
    if (listing) {
        for (const ModeChoice& choice : mode_choices) {
            if (!ImGui::Selectable(name_of(choice.mode).data(), choice.mode == mode)) continue;
            if (side)
                session.settings.rival = choice.mode;
            else
                session.set_mode(choice.mode);
        }
        ImGui::EndCombo();
    }
    ImGui::PopFont();

    const auto& record = session.status().figures.of(mode);
    const Tally total = record ? Tally::of(record->total) : Tally{};
    text(!record      ? "…"
         : total.lost ? percentage(total.lost_share()) + " lost"
                      : "Nothing lost",
         Font::figure, total.lost ? colour::danger : colour::text);
    text(abbreviated(record ? record->pace.iteration_rate() : 0) + " iterations/s", Font::small, colour::muted);
    ImGui::End();
    ImGui::PopStyleVar();
}

void draw_loss_scale(float width) {
    constexpr int bands = 32;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    for (int band = 0; band < bands; ++band) {
        const float from = float(band) / bands, to = float(band + 1) / bands;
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
    Session& session = ui.session;
    const float width = std::clamp(float(ui.stage.width) - px(40), px(120), px(legend_width));
    begin_floating_card("legend", {ui.stage.centre().x, ui.stage.bottom() - px(ui.bare ? 10 : 0)}, {0.5F, 1});
    if (session.view() == View::loss) {
        const Mode mapped = mapped_side(session.scene()) ? rival : mode;
        paragraph(fmt::format("Share of each pixel's updates that {} lost; grey lost none", name_of(mapped)),
                  Font::strong, colour::text, width);
        draw_loss_scale(width);
    } else if (session.view() == View::difference) {
        paragraph(fmt::format("Difference between {} and {}; black is none", name_of(mode), name_of(rival)),
                  Font::strong, colour::text, width);
        slider("Amplified", session.difference_gain, 1, 255, "%.0f×",
               ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    } else {
        paragraph("The same samples on both sides", Font::strong, colour::text, width);
    }
    const Figures& figures = session.status().figures;
    const auto &of_mode = figures.of(mode), &of_rival = figures.of(rival);
    if (of_mode && of_rival && mode != rival)
        paragraph(verdict(mode, *of_mode, rival, *of_rival), Font::body, colour::text, width);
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
    const Session& session = ui.session;
    if (session.view() == View::picture || session.measuring()) return;

    const double reach = std::min(double(px(mode_label_width + 28)), ui.stage.width / 2);
    const double across = session.view() == View::split ? session.divider : 0.5;
    const double middle = ui.stage.left + std::clamp(across * ui.stage.width, reach, ui.stage.width - reach);
    draw_mode_label(ui, 0, {middle - px(8), top});
    draw_mode_label(ui, 1, {middle + px(8), top});
    draw_legend(ui, session.settings.mode, session.settings.rival);

    const Status& status = session.status();
    if (session.hovered && status.probed && status.scene.rival)
        draw_pixel_counts(*status.probed, {status.scene.mode, *status.scene.rival});
}

} // namespace kiln::viewer
