// What is drawn over the picture while two modes are compared: their labels, the legend, and the magnifier.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/state/statistics_text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float mode_label_width = 160, legend_width = 640, inset_side = 150;

/// In a small viewport the labels and the legend say less, so that the picture stays in view.
bool is_cramped(const Ui& ui) { return ui.viewport.height < px(400) || ui.viewport.width < px(400); }

float label_width_in(const Ui& ui) { return is_cramped(ui) ? px(104) : px(mode_label_width); }

void draw_mode_label(Ui& ui, int side, Position anchor) {
    ViewerState& state = ui.state;
    const Mode mode = side ? state.settings.rival : state.settings.mode;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 10));
    begin_floating_panel(side ? "rival" : "chosen", anchor, {side ? 0.0F : 1.0F, 0});
    ImGui::SetNextItemWidth(label_width_in(ui));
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
         is_cramped(ui) ? Font::strong : Font::large, total.lost ? colour::danger : colour::text);
    if (!is_cramped(ui))
        text(abbreviated(record ? record->throughput.iteration_rate() : 0) + " iterations/s", Font::small,
             colour::muted);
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

/// Draws the loss map of the square in the middle of the viewport, and leaves the cursor to its right.
void draw_loss_inset(const Ui& ui, const Texture& map) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(), end = corner + px(inset_side, inset_side);
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const double half = std::min(ui.viewport.width, ui.viewport.height) / 2;
    const auto in_texture = [&](double offset) {
        const ImVec2 pixel = to_imgui(ui.viewport.centre() + Position{offset, offset});
        return ImVec2(pixel.x / window.x, pixel.y / window.y);
    };
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, IM_COL32_BLACK);
    ImGui::GetWindowDrawList()->AddImage(imgui_texture(map.id()), corner, end, in_texture(-half), in_texture(half));
    if (ImGui::InvisibleButton("loss inset", end - corner)) ui.state.set_comparison(Comparison::loss);
    name_item("loss inset");
    tooltip("The loss map. Click to enlarge it.");
    ImGui::SameLine(0, px(14));
}

void draw_legend(Ui& ui, Mode mode, Mode rival) {
    ViewerState& state = ui.state;
    float width = std::clamp(float(ui.viewport.width) - px(40), px(120), px(legend_width));
    begin_floating_panel("legend", {ui.viewport.centre().x, ui.viewport.bottom() - px(ui.picture_only ? 10 : 0)},
                         {0.5F, 1});
    const Mode mapped = mapped_side(mode, rival) ? rival : mode;
    const bool has_inset = state.comparison() == Comparison::split && can_lose(mapped) && ui.display.loss_map() &&
                           !ui.picture_only && !is_cramped(ui) && width > px(480);
    if (has_inset) {
        draw_loss_inset(ui, *ui.display.loss_map());
        width -= px(inset_side + 14);
    }
    ImGui::BeginGroup();
    if (state.comparison() == Comparison::loss || has_inset) {
        paragraph(fmt::format("Share of each pixel's updates that {} lost", name_of(mapped)), Font::strong,
                  colour::text, width);
        draw_loss_scale(width);
    } else if (state.comparison() == Comparison::difference) {
        paragraph(fmt::format("Difference between {} and {}; black is none", name_of(mode), name_of(rival)),
                  Font::strong, colour::text, width);
        slider("Amplified", state.difference_gain, 1, 255, "%.0f×",
               ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    } else if (!is_cramped(ui)) {
        paragraph("The same samples on both sides", Font::strong, colour::text, width);
    }
    const ModeStatistics& statistics = state.status().mode_statistics;
    const auto &of_mode = statistics.of(mode), &of_rival = statistics.of(rival);
    if (of_mode && of_rival && mode != rival && !(is_cramped(ui) && state.comparison() != Comparison::split))
        paragraph(comparison_summary(mode, *of_mode, rival, *of_rival), is_cramped(ui) ? Font::small : Font::body,
                  colour::text, width);
    if (can_lose(mapped) && !is_gpu(state.device()) && !is_cramped(ui))
        paragraph("This is the CPU, whose few threads seldom meet. A GPU's thousands lose far more.", Font::small,
                  colour::warning, width);
    ImGui::EndGroup();
    ImGui::End();
}

/// Draws the counts that one side holds. A pixel is lighter the more it holds, and its count is red if it has lost any.
void draw_counts(const CountsPatch& patch, int side) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(), cell = px(46, 24);
    const u64 max_made = std::ranges::max(patch.pixels, {}, &PixelCounts::made).made;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int index = 0; index < int(patch.pixels.size()); ++index) {
        const PixelCounts& counts = patch.pixels.at(index);
        const u64 held = counts.held[side];
        const int column = index % CountsPatch::side, row = index / CountsPatch::side;
        const ImVec2 at = corner + ImVec2(cell.x * float(column), cell.y * float(row)), end = at + cell - px(1, 1);
        const double share = max_made ? double(held) / double(max_made) : 0;
        list.AddRectFilled(at, end, faded(IM_COL32_WHITE, 6 + int(70 * share)));
        if (&counts == &patch.centre()) list.AddRect(at, end, colour::accent);
        const std::string count = held < 100'000 ? std::to_string(held) : abbreviated(double(held));
        text_at(at + ImVec2((cell.x - width_of(count, Font::small)) / 2, px(4)), count, Font::small,
                held < counts.made ? colour::danger : colour::text);
    }
    ImGui::Dummy({cell.x * CountsPatch::side, cell.y * CountsPatch::side});
}

void draw_magnifier(const CountsPatch& patch, const std::array<Mode, 2>& modes) {
    const u64 made = patch.centre().made;
    if (std::ranges::all_of(patch.pixels, [](const PixelCounts& counts) { return counts.made == 0; })) return;
    ImGui::BeginTooltip();
    text(with_commas(made) + " updates were sent to the middle pixel", Font::strong);
    for (int side = 0; side < int(modes.size()); ++side) {
        const u64 held = patch.centre().held[side];
        if (side > 0) ImGui::SameLine(0, px(12));
        ImGui::BeginGroup();
        text(fmt::format("{} holds {}", name_of(modes.at(side)), with_commas(held)), Font::body,
             colour_of(modes.at(side)));
        draw_counts(patch, side);
        text(held < made ? percentage(double(made - held) / double(made)) + " of them lost" : "None of them lost",
             Font::small, held < made ? colour::danger : colour::muted);
        ImGui::EndGroup();
    }
    ImGui::EndTooltip();
}

} // namespace

void draw_comparison(Ui& ui, double top) {
    const ViewerState& state = ui.state;
    if (state.comparison() == Comparison::none || state.measuring()) return;

    const double reach = std::min(double(label_width_in(ui) + px(28)), ui.viewport.width / 2);
    const double across = state.comparison() == Comparison::split ? state.divider : 0.5;
    const double middle = ui.viewport.left + std::clamp(across * ui.viewport.width, reach, ui.viewport.width - reach);
    draw_mode_label(ui, 0, {middle - px(8), top});
    draw_mode_label(ui, 1, {middle + px(8), top});
    draw_legend(ui, state.settings.mode, state.settings.rival);

    const LiveStatus& status = state.status();
    if (state.hovered && status.probed && status.spec.rival)
        draw_magnifier(*status.probed, {status.spec.options.mode, *status.spec.rival});
}

} // namespace kiln::viewer
